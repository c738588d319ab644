import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Frame } from './frame.js';
import type { Machine } from './machine.js';
import { mayBeList } from './operators.js';
import {
  MAX_ITEMS,
  NULL,
  either,
  isLacking,
  isOfCaller,
  isOpaque,
  isThing,
  lineOf,
  optionsOf,
  scalar,
  stringOf,
  unknown,
  type Thing,
  type Value,
} from './values.js';

/** The item of this turn, in the innermost loop. */
function turnOf(frame: Frame, items: readonly Value[], isPartial: boolean): Value {
  const loop = frame.loops.at(-1);
  if (!loop) return items.length > 0 && !isPartial ? either(items) : unknown();
  if (items.length === 0 && isPartial) return unknown();
  // A list that may hold more takes one further turn for those.
  loop.count = items.length + Number(isPartial);
  if (loop.count === 0) frame.skipLoop(loop.opening);
  return items[loop.turn] ?? unknown();
}

/** The members of one of Python's enumerations, which stand for their values. */
export function membersOf(m: Machine, type: Value | undefined): Thing | undefined {
  if (type?.is !== 'function' || !lineOf(type).some(({ library }) => library?.package === 'enum'))
    return undefined;
  const fields = [...(m.prototypeOf(type).fields?.values() ?? [])];
  return m.list(fields.filter(({ is }) => is !== 'function' && is !== 'getter'));
}

/** The key of this turn. */
export function nextKey(m: Machine, frame: Frame, base: Value): Value {
  if (base.is === 'list' && m.r.language.isTyped)
    return turnOf(frame, base.items?.map((_, at) => scalar(at)) ?? [], base.isPartial);
  if (base.is !== 'object') return turnOf(frame, [], !isLacking(base));
  const keys = [...(base.fields?.keys() ?? [])].map((key) => scalar(key));
  m.spend(keys.length >> 4);
  return turnOf(frame, keys, base.isPartial);
}

/** `base[key]`, or the item of this turn. */
export function element(m: Machine, frame: Frame, node: number, base: Value): Value {
  const { program } = m;
  const list = base.is === 'list' ? base : mayBeList(base) ? m.spread([base]) : membersOf(m, base);
  if (program.arity(node) === 1) {
    if (isOpaque(base) && base.mark) return unknown(base.mark);
    // None of a plain caller's roles is the one that a loop looks for.
    if (isLacking(base) && base.mark === 'privilege') return turnOf(frame, [base], false);
    if (m.r.language.isTyped && base.is === 'object')
      return turnOf(frame, [...(base.fields?.values() ?? [])], base.isPartial);
    if (m.r.language.isTyped && base === NULL) return turnOf(frame, [], false);
    return list?.items ? turnOf(frame, list.items, list.isPartial) : nextKey(m, frame, base);
  }
  const key = m.identities.valueOf(program.operand(node, 1), frame);
  if (isLacking(key) || isOfCaller(key)) return key;
  const names = optionsOf(key).map((one) =>
    one.is === 'scalar' && typeof one.value === 'number' ? `${one.value}` : stringOf(one),
  );
  if (!names.includes(undefined)) {
    const found = either(names.map((name) => m.member(base, name ?? '')));
    // `try: by_action[action]`, with a default in `except KeyError`.
    const throws =
      found === NULL &&
      base.is === 'object' &&
      m.r.language.hasPythonObjects &&
      frame.catcher() !== NONE &&
      names.every((name) => !base.fields?.has(name ?? ''));
    return throws ? m.raise(unknown()) : found;
  }
  if (isLacking(base)) return base;
  // `routes[i]` in a loop that counts.
  const isCounted =
    frame.loops.length > 0 &&
    program.origin(program.operand(node, 1)) > (frame.loops.at(-1)?.opening ?? NONE);
  if (list?.items?.length && isCounted) return turnOf(frame, list.items, list.isPartial);
  // A holder that answers for any name may tell from what the code calls the key.
  return (
    (isThing(base) && base.epoch < 0 && isThing(key) && base.lookUp?.(key.label || 'key')) ||
    unknown(base.mark)
  );
}

/** The list of the values of these nodes, some of which may be spread. */
export function listOf(m: Machine, frame: Frame, nodes: readonly number[]): Thing {
  const { program, identities } = m;
  const isSpread = (at: number): boolean => program.op(at) === Op.Spread;
  if (!nodes.some(isSpread)) return m.list(nodes.map((at) => identities.valueOf(at, frame)));
  return m.spread(
    nodes.map((at) =>
      isSpread(at)
        ? identities.valueOf(program.operand(at, 0), frame)
        : m.list([identities.valueOf(at, frame)]),
    ),
  );
}

/** The items of a comprehension are added to its list as they are made. */
export function gather(m: Machine, frame: Frame, spread: number): void {
  const { program, identities } = m;
  const made = m.r.uses.of(spread).find((at) => at < spread && program.op(at) === Op.Array);
  const list = made === undefined ? undefined : frame.get(made);
  if (made === undefined || !isThing(list) || !list.items) return;
  const more = m.spread([identities.valueOf(program.operand(spread, 0), frame)]);
  const isFull = list.items.length > MAX_ITEMS;
  if (!isFull) list.items.push(...(more.items ?? []));
  list.isPartial ||=
    isFull ||
    frame.loops.at(-1)?.count === undefined ||
    frame.reachOf(spread) < frame.reachOf(made);
}

export function copyFields(m: Machine, target: Value, source: Value): void {
  for (const from of optionsOf(source)) {
    if (!isThing(from)) continue;
    for (const [name, value] of isOpaque(from) ? [] : (from.fields ?? []))
      m.store(target, name, value, source === from);
    m.spend(from.fields?.size ?? 0);
    if (!isThing(target) || target.epoch !== m.epoch) continue;
    // A copy of a copy, as in `{ password, ...rest } = { ...user }`, answers as the first did.
    if (lineOf(from).some(({ lookUp }) => lookUp)) target.inherit([from]);
    else target.isPartial ||= from.isPartial || isOpaque(from);
  }
}
