import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';

const MAX_DEPTH = 12;
const ONE_POSITION = /\(\d+\)$/;

type Place = Pick<Sink, 'site' | 'node'>;

/** What a list may start with. Nothing if that is not known. */
function firstOf(r: Resolution, { site, node }: Place, depth: number): Place[] | undefined {
  const { program, calls } = r;
  const list = program.origin(node);
  const among = (call: number, [item = NONE, ...more]: readonly number[]): Place[] | undefined => {
    if (item === NONE) return [];
    if (program.op(item) !== Op.Spread) return [{ site: call, node: item }];
    const inner = firstOf(r, { site: call, node: program.operand(item, 0) }, depth + 1);
    return inner?.length === 0 ? among(call, more) : inner;
  };
  if (depth > MAX_DEPTH) return undefined;
  if (program.op(list) === Op.Array) return among(site, [...program.operands(list)]);
  if (program.op(list) !== Op.Rest) return undefined;
  const fn = program.owner(list);
  const position = program.arguments(fn).indexOf(list);
  const all = calls.callers
    .get(fn)
    .map((call) => among(call.site, [...program.arguments(call.site)].slice(position)));
  return all.includes(undefined) ? undefined : all.flatMap((some) => some ?? []);
}

/** In `db.Take(&user, where...)` only the list's first element is SQL, and the others are bound. */
export function spreadTexts(r: Resolution, sink: Sink): Sink[] | undefined {
  const { program, language } = r;
  const { site, node, row, steps } = sink;
  const last = language.isTyped && program.isCall(site) ? program.arguments(site).at(-1) : NONE;
  const isSpread =
    program.op(last ?? NONE) === Op.Spread && program.operand(last ?? NONE, 0) === node;
  if (!isSpread || !(ONE_POSITION.test(row.route) || row.variety === 'statement')) return undefined;
  return firstOf(r, sink, 0)?.map((place) => ({ ...sink, ...place, steps: steps.slice(1) }));
}
