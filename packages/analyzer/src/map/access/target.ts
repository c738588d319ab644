import type { Machine } from '../../evaluate/machine.js';
import { NULL, either, native, scalar, unknown, type Value } from '../../evaluate/values.js';
import { samplePath } from '../paths.js';
import type { Entry, Link } from '../router.js';
import type { Target } from './request.js';

const text = (value: string): Value => scalar(value, 'route');
const ANY_METHOD = either(['GET', 'POST', 'PUT', 'PATCH', 'DELETE'].map(text));

export function methodOf({ method = 'POST' }: Entry): Value {
  return method === 'ALL' ? ANY_METHOD : text(method);
}

/** What a request for the entry point says of its route, as one link sees that. */
export function targetOf(m: Machine, entry: Entry, { base = '' }: Link): Target {
  const { kind, path, endpoint, handler, view, options } = entry;
  return (name) => {
    const whole = kind === 'http' ? samplePath(path) : (entry.url ?? path.text);
    switch (name) {
      case 'path':
      case 'url': {
        // Express gives a middleware the path below the place where it is mounted.
        const depth = base.split('/').filter(Boolean).length;
        const below = whole.split('/').slice(depth + 1);
        return text(depth === 0 ? whole : `/${below.join('/')}`);
      }
      case 'meta':
        return options ?? NULL;
      case 'baseUrl':
        return text(base);
      case 'routerPath':
        return text(path.text.replace(/\{(\w+)\}/g, ':$1'));
      case 'route':
      case 'routeOptions': {
        const pattern = text(path.text.replace(/\{(\w+)\}/g, ':$1'));
        const config = options ? m.member(options, 'config') : NULL;
        return m
          .make('object')
          .partial()
          .set('id', endpoint === undefined ? unknown('route') : text(endpoint))
          .set('url', pattern)
          .set('path', pattern)
          .set('config', config === NULL ? m.make('object') : config);
      }
      case 'endpoint':
        return endpoint === undefined ? undefined : text(endpoint);
      case 'blueprint':
        return endpoint === undefined
          ? undefined
          : text(endpoint.split('.').slice(0, -1).join('.'));
      case 'getHandler':
        return native(() => handler.value);
      case 'getClass':
        return native(() => view?.type ?? unknown());
      default:
        return text(whole);
    }
  };
}
