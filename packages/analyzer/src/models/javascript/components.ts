import { alias, record, rows, same, sink, source } from '../rows.js';

// `$markup` is the global through which the markup of a component is lowered.
const vue = rows(
  ['[vue].', ''].flatMap((from) => [
    ...same(`${from}{ref,shallowRef}`, '(0) -> ().value'),
    ...same(`${from}computed`, '(0)() -> ().value'),
    ...same(`${from}{reactive,readonly,defineComponent,withDefaults}`, '(0) -> ()'),
  ]),
  same('[vue].{unref,toValue}', '(0) -> ()', '(0).value -> ()'),
  same('[vue].extend', '(0) -> ()'),
  alias('VueRoute', '[vue-router|#app|#imports].useRoute()', 'useRoute()', '$markup.route'),
  record('location', '#VueRoute.{query,params}'),
  source('location', '#VueRoute.hash'),
);

const svelte = rows(
  same('{$state,$derived}', '(0) -> ()'),
  same('$derived.by', '(0)() -> ()'),
  alias('SveltePage', '$page', '[$app/state].page'),
  record('location', '#SveltePage.params'),
  record('location', '#SveltePage.url.searchParams'),
);

const astro = rows(record('query', 'Astro.url.searchParams'), record('params', 'Astro.params'));

const angular = rows(
  sink('html', '*.bypassSecurityTrustHtml(0)', 'raw'),
  sink('html', '*.{bypassSecurityTrustUrl,bypassSecurityTrustResourceUrl}(0)', 'url'),
  sink('code', '*.bypassSecurityTrustScript(0)'),
  alias(
    'AngularRoute',
    '[@angular/router].ActivatedRoute()',
    '[@angular/core].inject?(0=ActivatedRoute)()',
  ),
  alias('AngularSnapshot', '#AngularRoute.snapshot', '[@angular/router].ActivatedRouteSnapshot()'),
  record('location', '#AngularSnapshot.{params,queryParams,paramMap,queryParamMap}'),
  source('location', '#AngularSnapshot.fragment'),
  alias(
    'AngularParams',
    '#AngularRoute.{params,queryParams,paramMap,queryParamMap}',
    '#AngularParams.pipe?(!*=map|switchMap|mergeMap|concatMap|exhaustMap|pluck)()',
  ),
  record('location', '#AngularParams.{subscribe,pipe}(0)<0>'),
  source('location', '#AngularRoute.fragment.subscribe(0)<0>'),
);

const views = rows(
  sink('view', '#ExpressResponse.render(1)'),
  sink('view', '#FastifyReply.view(1)'),
  sink('view', '#KoaContext.render(1)'),
  sink('html', '#Handlebars.SafeString(0)'),
  sink('html', '[hbs].SafeString(0)'),
  sink('html', '#Nunjucks.runtime.{SafeString,markSafe}(0)'),
);

export const components = rows(
  sink('html', '$markup.html(0)', 'raw'),
  sink('html', '$markup.link(0)', 'url'),
  sink('html', '[lit/directives/unsafe-html|lit-html/directives/unsafe-html].unsafeHTML(0)', 'raw'),
  vue,
  svelte,
  astro,
  angular,
  views,
);
