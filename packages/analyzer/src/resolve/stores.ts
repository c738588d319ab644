import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { Step } from '../program/steps.js';
import type { Resolution } from './resolution.js';

const MAX_WRAPPERS = 4;
const NO_STEPS: readonly number[] = [];

/** Indexes a node that writes to an object. True when the write is to one field. */
export function indexStore(r: Resolution, site: number): boolean {
  const { program, edges, heap } = r;
  const op = program.op(site);
  const to = program.operand(site, 0);
  const value = program.operand(site, 1);
  const add = (from: number, toSteps: readonly number[]): void =>
    edges.addWrite({ site, from, fromSteps: NO_STEPS, to, toSteps });
  if (op === Op.Store || op === Op.Define) {
    add(value, [program.name(site)]);
    const isOfType = program.is(to, Op.Member, 'prototype');
    if (op === Op.Define && program.flag(site) === Flag.Embedded && !isOfType) {
      heap.extend(to, value, false);
      add(value, NO_STEPS);
    }
    return true;
  }
  if (op === Op.StoreIndex && wrapsInPlace(r, site, value)) return false;
  const source = op === Op.StoreIndex ? copiedFrom(r, site) : value;
  if (source === NONE) {
    add(value, [Step.Element]);
    add(program.operand(site, 2), [Step.Key]);
    return true;
  }
  const mixer = op === Op.StoreIndex ? functionFilledBy(r, to) : NONE;
  // The callback of a `reduce` copies from an object of the code around it.
  if (mixer !== NONE && r.program.isInside(r.places.root(r.places.of(source)), mixer)) {
    r.calls.mixers.add(mixer);
  } else {
    heap.extend(to, source, op === Op.Inherit);
    if (op !== Op.Inherit) add(source, NO_STEPS);
  }
  return false;
}

/** `a[k] = wrap(a[k])` moves nothing from one field to another. */
function wrapsInPlace(r: Resolution, store: number, value: number, depth: number = 0): boolean {
  const { program, places } = r;
  const made = program.origin(value);
  const isSame = (at: number, of: number): boolean =>
    places.of(program.operand(made, at)) === places.of(program.operand(store, of));
  if (program.op(made) === Op.Index) return depth > 0 && isSame(0, 0) && isSame(1, 2);
  const given =
    program.op(made) === Op.Call && depth < MAX_WRAPPERS ? program.operands(made, 2) : [];
  return given.length > 0 && given.every((inner) => wrapsInPlace(r, store, inner, depth + 1));
}

/** `a[k] = b[k]` copies `b` field by field, which is more exact than mixing all its fields. */
function copiedFrom({ program, places }: Resolution, store: number): number {
  const value = program.origin(program.operand(store, 1));
  if (program.op(value) !== Op.Index || program.arity(value) < 2) return NONE;
  const sameKey = places.of(program.operand(value, 1)) === places.of(program.operand(store, 2));
  return sameKey ? program.operand(value, 0) : NONE;
}

/** The function whose first argument is `target`, when it has further ones to copy from. */
function functionFilledBy({ program }: Resolution, target: number): number {
  for (const candidate of program.candidates(target)) {
    const isFirstOfList = program.is(candidate, Op.Member, '0');
    const parameter = isFirstOfList ? program.origin(program.operand(candidate, 0)) : candidate;
    const fn = program.owner(parameter);
    if (program.operand(fn, isFirstOfList ? 1 : 2) === parameter) return fn;
  }
  return NONE;
}
