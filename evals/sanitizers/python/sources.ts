import { kindsBut, readPath, segment } from '@bug-hunter/analyzer/internal';
import type { Claim } from '../claims.js';
import type { Probe } from '../probe.js';

/** The attack as it is sent, and percent-encoded. */
const SENT = ['x', "quote(x, safe='')"];

const handed = (server: string, route: string, read: string): string[] =>
  SENT.map((sent) => `in_${server}('${route}', '/a/' + ${sent}, lambda request, values: ${read})`);

/** What a real framework hands over when the attack is sent to it. */
export const SOURCES: Probe[] = [
  // The analyzer drops these claims for middleware, and for a route that takes any path.
  {
    routes: '#FlaskRequest.{path,full_path}',
    call: handed('flask', '/a/<path:a>', 'getattr(request, name)'),
  },
  {
    routes: '#DjangoRequest.{path,path_info}',
    call: handed('django', '/a/<path:a>', 'getattr(request, name)'),
  },
  {
    routes: '#AiohttpRequest.{path,path_qs}',
    call: handed('aiohttp', '/a/{a:.*}', 'getattr(request, name)'),
  },
  {
    routes: '#StarletteRequest.url.path',
    call: handed('starlette', '/a/{a:path}', 'request.url.path'),
  },
  {
    routes: ['#DjangoViewClass().kwargs', '#DjangoViewClass().kwargs.get()'],
    call: handed('django', '/a/<a>', "values['a']"),
  },
  { routes: '#DjangoUpload.name', call: 'uploaded(x).name' },
];

const PLACEHOLDERS = {
  flask:
    '<a> <string:a> <string(maxlength=80):a> <default:a> <int:a> <float:a> <uuid:a> <any(abc,b):a>',
  django: String.raw`<a> <str:a> <int:a> <slug:a> <uuid:a> (?P<a>[^/]+)$ (?P<a>[-\w]+)$ (?P<a>\d{1,4})$`,
  starlette: '{a} {a:str} {a:int} {a:float} {a:uuid}',
  bottle: '<a> <a:int> <a:float> <a:re:[a-z]+>',
};

const SAMPLES: [placeholder: RegExp, text: string][] = [
  [/int|\\d/, '1'],
  [/float/, '1.5'],
  [/uuid/, '12345678-1234-5678-1234-567812345678'],
];

/** What the analyzer makes of each placeholder, against what the real router lets through it. */
export const ROUTE_CLAIMS: Claim[] = Object.entries(PLACEHOLDERS).flatMap(([server, texts]) =>
  texts.split(' ').map((text): Claim => {
    const route = `${server} ${text}`;
    const { cleans: kinds, removes } = segment(route);
    const isWord = readPath(text).placeholders[0]?.holds === 'word';
    const call = handed(server, `/a/${text.replaceAll('\\', '\\\\')}`, "values['a']");
    const accepts = [SAMPLES.find(([form]) => form.test(text))?.[1] ?? 'abc'];
    return {
      route,
      row: route,
      says: isWord ? { is: 'cleans', kinds: kindsBut('key') } : { is: 'cleans', kinds, removes },
      probes: [{ routes: route, call, accepts }],
      isOfSink: false,
    };
  }),
);
