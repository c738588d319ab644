import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import type { Origin } from '../taint/policy.js';

const METHOD = /^(get|post|put|patch|delete|head|options)$/i;

export interface Endpoint {
  method: string | undefined;
  path: string;
}

/** The route whose handler holds `node`, as far as its registration spells it out. */
export function endpointOf(r: Resolution, node: number): Endpoint | undefined {
  const { program, library } = r;
  const handlers = library.marks.get('handler');
  for (let fn = program.owner(node); fn !== NONE; fn = program.owner(fn)) {
    const site = handlers.find((mark) => mark.node === fn)?.site;
    if (site === undefined) continue;
    const isExport = site === NONE;
    const name = isExport
      ? program.text(fn)
      : (option(r, site, 'method') ?? program.spelling(site));
    const method = METHOD.test(name) ? name.toUpperCase() : undefined;
    const path = isExport ? pathOfFile(program.moduleOf(fn).path) : pathOfMethod(r, fn, site);
    return { method, path: path.startsWith('/') ? path : `/${path}` };
  }
  return undefined;
}

/** A field of the options in `app.route({ method, url, handler })`. */
function option(
  { program, constants }: Resolution,
  site: number,
  name: string,
): string | undefined {
  const first = program.argument(site, 0);
  const [value = NONE] = first === NONE ? [] : constants.fieldValues(first, program.intern(name));
  return constants.text(value);
}

/** A decorator on the handler's class gives the start of its path. */
function pathOfMethod(r: Resolution, fn: number, site: number): string {
  const { program, pointsTo, library } = r;
  const holders = pointsTo.tokens(program.operand(fn, 0));
  const mount = library.marks
    .get('handler')
    .find(({ node }) => node !== fn && holders.includes(program.operand(node, 0)));
  const path = pathOfCall(r, site);
  return mount
    ? `${pathOfCall(r, mount.site)}/${path}`.replace(/\/+/g, '/').replace(/\/$/, '')
    : path;
}

function pathOfCall(r: Resolution, site: number): string {
  const { program, constants } = r;
  // A hook's first argument names an event, not a path.
  if (/^(on|ext|addHook|param)$/.test(program.spelling(site))) return '/';
  // `app.get('/a', handler)`, `@Get('a') handler` or `app.route({ url: '/a', handler })`.
  const first = program.argument(site, 0);
  const decorator = program.origin(program.operand(site, 0));
  const candidates = [
    first,
    program.op(decorator) === Op.Call ? program.argument(decorator, 0) : NONE,
  ];
  const written = candidates.map((at) => constants.text(at)).find((text) => text !== undefined);
  return written ?? option(r, site, 'url') ?? option(r, site, 'path') ?? '/';
}

/** File-based routers name a route by its folders, as in `app/users/[id]/route.ts`. */
function pathOfFile(file: string): string {
  return file
    .replace(/^(.*\/)?(app|pages|routes)\//, '/')
    .replace(/(\/(route|index|page|\+server))?\.\w+$/, '')
    .replace(/\/\([^/]*\)/g, '')
    .replace(/\[+\.*(\w+)\]+/g, ':$1');
}

/** A request that delivers `payload` through the source. */
export function describeTrigger(
  { row }: Origin,
  fields: readonly string[],
  endpoint: Endpoint | undefined,
  payload: string,
): string {
  const name = fields[0] ?? 'input';
  const method = endpoint?.method ?? (['body', 'upload'].includes(row.channel) ? 'POST' : 'GET');
  const pattern = endpoint?.path ?? '/';
  const isNamed = (parameter: string): boolean => row.channel === 'params' && parameter === name;
  const path = pattern.replace(/:(\w+)\??/g, (_, parameter: string) =>
    isNamed(parameter) ? encodeURIComponent(payload) : '1',
  );
  const request = `${method} ${path}`;
  switch (row.channel) {
    case 'query':
      return `${request}?${name}=${payload.replace(/[\s&#+%]/g, encodeURIComponent)}`;
    case 'params':
      return pattern.includes(`:${name}`)
        ? request
        : `${request} with the route parameter ${name} set to ${encodeURIComponent(payload)}`;
    case 'body': {
      const body = fields.reduceRight<unknown>((inner, field) => ({ [field]: inner }), payload);
      return `${request} with the body ${fields.length > 0 ? JSON.stringify(body) : payload}`;
    }
    case 'header':
      return `${request} with the header ${name}: ${payload}`;
    case 'cookie':
      return `${request} with the cookie ${name}=${encodeURIComponent(payload)}`;
    case 'url':
      return `${method} ${payload.startsWith('/') ? '' : '/'}${payload}, sent as it is`;
    case 'upload':
      return `${request} with a file named ${payload}`;
    case 'location':
      return `A link to this page whose URL holds ${payload}`;
    case 'archive':
      return `An archive with an entry named ${payload}`;
    case 'file-name':
      return `A file named ${payload}`;
    case 'page':
      return `A page on which this text or attribute is ${payload}`;
    case 'option':
      return `The plugin is called with ${fields.length > 0 ? `the option ${fields.join('.')} set to ` : ''}${payload}`;
    case 'response':
      return `A reply from the server ${fields.length > 0 ? `whose ${fields.join('.')} is` : 'that holds'} ${payload}`;
    case 'parameter':
    case 'message':
      return `A message ${fields.length > 0 ? `whose ${fields.join('.')} is` : 'that holds'} ${payload}`;
  }
}

/** A call of the exported function `api` that passes `payload` in the source's parameter. */
export function describeCall(r: Resolution, origin: Origin, api: string, payload: string): string {
  const value = origin.fields.reduceRight(
    (inner, field) => (/\D/.test(field) ? `{ ${field}: ${inner} }` : `[${inner}]`),
    JSON.stringify(payload),
  );
  const earlier = r.program
    .arguments(r.program.owner(origin.node))
    .slice(0, r.calls.position(origin.node))
    .map((parameter) => r.program.text(parameter) || '…');
  const isList = r.program.op(origin.node) === Op.Rest;
  const values = [...earlier, isList ? `...${value}` : value].join(', ');
  return api.startsWith('the ') ? `Call ${api} with (${values})` : `${api}(${values})`;
}
