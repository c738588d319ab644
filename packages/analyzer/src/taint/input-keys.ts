import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import type { Origin } from './policy.js';

/** The headers that a request has a field or a method for. */
const HEADERS: ReadonlyMap<string, string> = new Map([
  ...['Host', 'Hostname', 'BaseURL'].map((name) => [name, 'Host'] as const),
  ...['RealIP', 'RemoteAddr', 'IP'].map((name) => [name, 'X-Forwarded-For'] as const),
  ['Referer', 'Referer'],
  ['UserAgent', 'User-Agent'],
  ['ContentType', 'Content-Type'],
  ['BasicAuth', 'Authorization'],
]);

/** The call that gives a source, or gives the cookie or the upload whose field the source is. */
function getterOf({ program, language }: Resolution, node: number): number {
  if (!language.isTyped) return node;
  for (let last = Infinity; program.op(node) === Op.Member && node < last;) {
    const holder = program.origin(program.operand((last = node), 0));
    if (program.isCall(holder) || program.resultPosition(holder) > 0) node = holder;
  }
  return node;
}

/** The argument that says which input a source's call gives, or `NONE`. The request may come first. */
export function keyArgument(r: Resolution, node: number): number {
  const { program, language } = r;
  const call = getterOf(r, node);
  if (!program.isCall(call)) return NONE;
  const first = program.argument(call, 0);
  const isHanded =
    language.isTyped && ['Request', 'Context', 'McpRequest'].some((type) => r.isA(first, type));
  return isHanded ? program.argument(call, 1) : first;
}

/** The name of the input that a source reads, with `key` as the argument that says it. */
export function inputKey(
  r: Resolution,
  { node, row }: Pick<Origin, 'node' | 'row'>,
  key: number = keyArgument(r, node),
): string | undefined {
  const { program, constants, language } = r;
  const text = constants.text(key);
  if (!language.isTyped) return text;
  if (row.channel === 'header')
    return (
      text ??
      HEADERS.get(program.spelling(node)) ??
      HEADERS.get(program.spelling(getterOf(r, node)))
    );
  // Some frameworks are asked for a route's parameter with the colon of its placeholder.
  return row.channel === 'params' ? text?.replace(/^:/, '') : text;
}
