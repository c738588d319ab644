import { alias, copy, rows, same, sanitizer, signature, sink, source } from '../rows.js';

const INSERTS = 'append,prepend,before,after,replaceWith,wrap,wrapAll,wrapInner';
const TRAVERSES =
  'find,filter,closest,parent,parents,children,siblings,first,last,eq,next,prev,not,add,end,clone,' +
  'addClass,removeClass,toggleClass,css,show,hide,empty,on,off,appendTo,prependTo,insertAfter,insertBefore';

export const jquery = rows(
  alias('JQueryStatic', '{$,jQuery,Zepto}', '[jquery|zepto]', 'angular.element'),
  signature(['$|jQuery', 'JQueryStatic']),
  alias('JQuery', '#JQueryStatic()', `#JQuery.{${TRAVERSES},${INSERTS}}()`),
  sanitizer('#JQueryStatic'),
  sanitizer(`#JQuery.{${TRAVERSES},${INSERTS}}`),

  sink('html', '#JQueryStatic(0)', 'selector'),
  sink('html', '#JQueryStatic.parseHTML(0)'),
  sink('html', '*.html(0)'),
  sink('html', `#JQuery.{${INSERTS}}(*)`),
  sink('html', `*.{${INSERTS}}(0)`, 'written-markup'),
  sink('html', '#JQuery.{appendTo,prependTo,insertAfter,insertBefore}(0)', 'selector'),
  sink('html', '#JQuery.{attr,prop}?(0=href|src)(1)', 'url'),
  sink('code', '#JQueryStatic.globalEval(0)'),

  source('shown', '#JQuery.text?(!0)()'),
  source('page', '*.{text,val}?(!0)()'),
  source('page', '*.{attr,data}?(0)?(!1)()'),
  source('option', '#JQueryStatic.fn.*=<0>'),
  source('option', '#JQueryStatic.fn.extend(0).*<0>'),
  source('response', '#JQueryStatic.{get,getJSON,post}(last)<0>'),
  source('response', '#JQueryStatic.ajax(*).success<0>'),
  source('response', '#JQueryStatic.{ajax,get,getJSON,post}().{done,then}(0)<0>'),

  copy('#JQueryStatic.extend', '(*) -> ()', '(1..) -> (0)'),
  same('#JQueryStatic.each', '(0)[] -> (1)<1>', '(0){} -> (1)<0>'),
  same('#JQueryStatic.map', '(0)[] -> (1)<0>', '(1)() -> ()[]'),
  same('#JQueryStatic.{trim,proxy}', '(0) -> ()'),
);
