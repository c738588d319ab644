import { Reach } from '../evaluate/frame.js';
import { some } from '../evaluate/operators.js';
import { either, flatten, isNull, isThing, option, textOf, unknown } from '../evaluate/values.js';
import type { Value } from '../evaluate/values.js';
import { HOLE } from '../resolve/constants.js';
import { methodsOf, regexOf, type Application } from './framework.js';
import { covers } from './paths.js';
import { Styles, type Link, type Style } from './router.js';

const MAX_NESTING = 6;

/** Whether one of the paths of `unless` or `except` is that of a route. */
function isNamed(
  app: Application,
  named: Value,
  method: string | undefined,
  url: string,
  isPattern: boolean,
): boolean | undefined {
  const { m } = app;
  const source = regexOf(app, named);
  if (source !== undefined) return m.r.patterns.test({ source, flags: '' }, url);
  if (named.is === 'scalar')
    return isPattern
      ? covers(m.r.patterns, { pattern: textOf(named), isPrefix: false }, url)
      : textOf(named).replace(HOLE, '') === url;
  const inner = named.is === 'object' ? named.fields?.get('url') : undefined;
  if (!inner || inner === named) return undefined;
  const methods = m.member(named, 'methods');
  const only = isNull(methods) ? m.member(named, 'method') : methods;
  if (!isNull(only) && !methodsOf(only).includes(method ?? '')) return false;
  return inner.is === 'object' && regexOf(app, inner) === undefined
    ? undefined
    : isNamed(app, inner, method, url, isPattern);
}

type Combined = Pick<Link, 'value' | 'skips'>[];

/** What a library has put together from other middleware. A list is all of them, and options are any. */
function combined(app: Application, value: Value, depth: number): Combined {
  const { name = '', call, package: from = '' } = (isThing(value) && value.library) || {};
  if (!call || depth > MAX_NESTING) return [{ value }];
  const open = (values: readonly Value[]): Combined =>
    flatten(app.m.list(values)).flatMap((one) => combined(app, one, depth + 1));
  const leaving = (inner: readonly Value[], paths: Value | undefined, isOpen: boolean): Combined =>
    open(inner).map((link) => ({
      ...link,
      skips: ({ method }, url) =>
        some(
          [
            ...flatten(paths).map((one) => isNamed(app, one, method, url, name === 'except')),
            name === 'unless' && methodsOf(option(call, 'method'), '').includes(method ?? 'ALL'),
          ],
          isOpen || (isThing(paths) && paths.isPartial),
        ),
    }));
  if (name === 'unless' && call.self)
    return leaving(
      [call.self],
      option(call, 'path'),
      option(call, 'custom') !== undefined || call.values[0]?.is !== 'object',
    );
  if (from === 'hono' && name === 'except')
    return leaving(call.values.slice(1), call.values[0], false);
  if (from === 'hono' && name === 'some') {
    const options = call.values.map((one) => app.m.list(open([one]).map((link) => link.value)));
    return [{ value: either(options) }];
  }
  const isAll =
    from === 'hono'
      ? name === 'every' || name === 'createHandlers'
      : /^(?:koa-compose|compose-middleware)$/.test(from) || name === 'sequence';
  return isAll ? open(call.values) : [{ value }];
}

/** The middleware among the values, which may be in lists. */
export function links(
  app: Application,
  values: readonly (Value | undefined)[],
  style: Style,
  site: number,
): Link[] {
  const isUnlikely = app.m.reach === Reach.Unlikely;
  return values
    .flatMap((value) => flatten(value))
    .filter(({ is }) => is !== 'scalar')
    .flatMap((value) => combined(app, value, 0))
    .map((link) => ({ ...link, style, site, isUnlikely }));
}

/** A check that a framework makes because of a declaration. */
export function declaredCheck(declares: Link['declares'], name: string, site: number): Link {
  return { value: unknown(), style: Styles.declared, site, name, declares };
}
