import { Op } from '@bug-hunter/code-index/internal';
import { HOLE } from '../resolve/constants.js';
import type { Entrance, Placeholder } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Origin } from '../taint/policy.js';
import type { Companions } from './companions.js';

/** Stands for a path that the code does not spell out. */
const UNKNOWN_PATH = '<route>';

/** Words for the reader at the end of a payload, which are not sent. */
const REMARK = /, (?:encoded as the code expects|in the format of the library|where .*)$/;

const FILE_PARTS: readonly (readonly [RegExp, string])[] = [
  [/fieldname$/, 'field name'],
  [/type$/, 'content type'],
];

/** An object as the `qs` parser reads one from a query. */
function nestedQuery(keys: readonly string[], value: unknown): string {
  if (typeof value === 'object' && value !== null) {
    return Object.entries(value)
      .map(([key, inner]) => nestedQuery([...keys, key], inner))
      .join('&');
  }
  const name = keys.map((key, at) => (at === 0 ? key : `[${key}]`)).join('');
  const text = typeof value === 'string' || typeof value === 'number' ? `${value}` : '';
  return `${name.replaceAll(' ', '%20')}=${encodeURIComponent(text)}`;
}

/** A request that delivers `payload` through the source. */
export function describeTrigger(
  { row }: Origin,
  fields: readonly string[],
  entrance: Entrance | undefined,
  payload: string,
  companions: Companions = new Map(),
): string {
  const name = fields[0] ?? 'input';
  const others = [...companions].filter(([other]) => fields.length > 0 && other !== name);
  const remark = REMARK.exec(payload)?.[0] ?? '';
  let value = payload.slice(0, payload.length - remark.length);
  // One segment of a path cannot hold the slashes of a URL.
  if (row.removes === '/') value = value.replace(/^https:\/\/([^/]+)\/$/, 'http:$1');
  const route = entrance?.kind === 'http' ? entrance : undefined;
  const takesBody = ['body', 'upload', 'file'].includes(row.channel);
  const method =
    route?.method === undefined || route.method === 'ALL'
      ? takesBody
        ? 'POST'
        : 'GET'
      : route.method;
  const { text = UNKNOWN_PATH, placeholders = [] } = route?.path ?? {};
  const isNamed = (parameter: string): boolean => row.channel === 'params' && parameter === name;
  const isRest = text.includes('*') && isNamed(/^\d+$/.test(name) ? name : '*');
  const filled = (rest: string, own: (at: Placeholder) => string | undefined): string =>
    placeholders.reduce(
      (path, at) => path.replace(`{${at.name}}`, () => own(at) ?? at.sample),
      text
        .replaceAll(HOLE, '')
        .replace(/^\/\/(?=[\w{*])/, '/')
        .replace('*', () => rest),
    );
  const path = filled(isRest ? encodeURIComponent(value) : '', (at) =>
    isNamed(at.name) ? encodeURIComponent(value) : undefined,
  );
  const request = `${method} ${path}`;
  const query = `${request}?${others.map(([key, text]) => `${nestedQuery([key], text)}&`).join('')}`;
  const inQuery = `${query}${name}=${value.replace(/[\s&#+%]/g, encodeURIComponent)}${remark}`;
  const isObject = /^\{".*\}$/.test(payload);
  const beside = others
    .map(([key, text]) => `,${JSON.stringify(key)}:${JSON.stringify(text)}`)
    .join('');
  const json = fields.reduceRight(
    (inner, field, at) => `{${JSON.stringify(field)}:${inner}${at === 0 ? beside : ''}}`,
    isObject ? value : JSON.stringify(value),
  );
  const called = (kind: string): string =>
    entrance && !route && entrance.path.text !== HOLE
      ? `the ${kind} ${entrance.path.text}`
      : `this ${kind}`;
  switch (row.channel) {
    case 'procedure':
      // A gateway also serves a procedure at a path.
      if (route && row.record) return `${request} with the input ${json}${remark}`;
      return `Call ${called('procedure')} with the input ${json}${remark}`;
    case 'tool':
      return `Call ${called('MCP tool')} with the arguments ${json}${remark}`;
    case 'action':
      return `Call ${called('server action')} with ${json}${remark}`;
    case 'graphql':
      return `Request ${called('GraphQL field')} with the arguments ${json}${remark}`;
    case 'query':
      return isObject ? query + nestedQuery(fields, JSON.parse(value)) : inQuery;
    case 'params':
      return isRest || placeholders.some((at) => at.name === name)
        ? request + remark
        : `${request} with the route parameter ${name} set to ${encodeURIComponent(value)}${remark}`;
    case 'body':
      if (row.form)
        return `${request} with ${fields.length > 0 ? `the form field ${name}` : 'a form field'} set to ${payload}`;
      return `${request} with the body ${fields.length > 0 ? json + remark : payload}`;
    case 'header':
      if (entrance?.kind === 'rpc' && entrance.path.text.startsWith('/'))
        return `Call ${called('procedure')} with the header ${name}: ${payload}`;
      return `${request} with the header ${name}: ${payload}`;
    case 'cookie':
      return `${request} with the cookie ${name}=${encodeURIComponent(value)}${remark}`;
    case 'url': {
      if (fields.length > 0) return inQuery;
      const rest = payload.replace(/^\//, '');
      if (!route) return `${method} /${rest}, sent as it is`;
      const open = text.includes('*')
        ? undefined
        : placeholders.findLast(({ holds }) => holds === 'anything' || typeof holds === 'object');
      const isInPath = text.includes('*') || open !== undefined;
      const url = isInPath
        ? filled(rest, (at) => (at === open ? rest : undefined))
        : `${path}?/${rest}`;
      return `${method} ${url}, sent as it is`;
    }
    case 'upload':
      return `${request} with a file named ${payload}`;
    case 'file': {
      const part = FILE_PARTS.find(([names]) => names.test(row.route))?.[1] ?? 'content';
      return `${request} with an uploaded file whose ${part} is ${payload}`;
    }
    case 'location':
      return `A link to this page whose URL holds ${payload}`;
    case 'archive':
      return `An archive with an entry named ${payload}`;
    case 'stored':
      return `A stored record ${fields.length > 0 ? `whose ${fields.join('.')} is` : 'that holds'} ${payload}`;
    case 'field':
      return `Enter ${payload} in this field`;
    case 'agent':
      return `A prompt, or a text that the model reads, has it call ${called('tool')} with ${json}${remark}`;
    case 'content':
      return `A file that holds ${payload}`;
    case 'download':
      return `A reply from that server that holds ${payload}`;
    case 'file-name':
      return `A file named ${payload}`;
    case 'authored':
      return `Content that holds ${payload}`;
    case 'shown':
    case 'page':
      return `A page on which this text or attribute is ${payload}`;
    case 'option':
      return `The plugin is called with ${fields.length > 0 ? `the option ${fields.join('.')} set to ` : ''}${payload}`;
    case 'push':
    case 'response':
      return `A reply from the server ${fields.length > 0 ? `whose ${fields.join('.')} is` : 'that holds'} ${payload}`;
    case 'parameter':
    case 'window-message':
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
