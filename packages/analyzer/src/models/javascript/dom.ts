import { alias, record, rows, sanitizer, sink, source } from '../rows.js';

const location = rows(
  alias('Location', 'location', 'document.location', '{top,parent}.location'),
  source('location', '#Location.{href,search,hash}'),
  source('location', '#Location.toString()'),
  source('location', 'document.{URL,documentURI,referrer}'),
  sink('redirect', '#Location.{assign,replace}(0)'),
  sink('redirect', '#Location.href='),
  sink('redirect', 'location='),
  sink('redirect', 'document.location='),
  sink('redirect', 'open(0)'),
);

const markup = rows(
  sink('html', '*.{innerHTML,outerHTML,srcdoc}='),
  sink('html', '*.insertAdjacentHTML(1)'),
  sink('html', '*.{createContextualFragment,setHTMLUnsafe}(0)'),
  sink('html', 'document.{write,writeln}(*)'),
  sink('html', '*.setAttribute?(0=href|src|action|formaction)(1)', 'url'),
  sink('html', 'document.createElement?(0=a)().href=', 'url'),
  sink('html', 'document.createElement?(0=iframe)().src=', 'url'),
  // Leaflet's.
  sink('html', '*.{bindPopup,bindTooltip}(0)'),
  sink('html', '[sweetalert2].fire(0).{html,title,footer}'),
  sink('code', '{setTimeout,setInterval}(0)', 'timer'),
  source('page', '*.getAttribute()'),
  source('shown', '*.{textContent,innerText}'),
  record('page', '*.dataset'),
  source('page', '*.{target,currentTarget}.value'),
  source('window-message', 'addEventListener?(0=message)(1)<0>.data'),
  source('window-message', 'onmessage=<0>.data'),
);

const responses = rows(
  source('response', '*.responseText'),
  source('response', '*.json?(!0)()'),
  source('response', 'fetch().text()'),
  source('response', '#Axios.{get,post}().data'),
  alias(
    'ClientSocket',
    'io()',
    'io.connect()',
    '[socket.io-client]()',
    '[socket.io-client].{io,connect}()',
  ),
  source('push', '#ClientSocket.{on,once}(1)<0>'),
  sanitizer('*.{querySelector,querySelectorAll,getElementById,createElement,createTextNode}'),
);

export const dom = rows(location, markup, responses);
