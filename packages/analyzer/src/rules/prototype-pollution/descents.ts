import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../../resolve/resolution.js';
import { Step } from '../../program/steps.js';

const MAX_NODES = 2000;
const HANDED_ON: readonly Op[] = [Op.Parameter, Op.This, Op.Member];

/** A read `object[key]` whose result a write then goes into. */
export interface Descent {
  read: number;
  /** It passes through a call, as in a recursive merge, and not only round a loop. */
  isRecursive: boolean;
}

/** The values that `node` may be, one step back. */
function earlier(r: Resolution, node: number): number[] {
  const { program, calls, edges } = r;
  const op = program.op(node);
  if (op === Op.Parameter || op === Op.This) {
    const callers = calls.callers.get(program.owner(node)).filter(({ kind }) => kind !== 'guessed');
    const given = callers.map(({ site, kind }) => {
      if (kind === 'callback')
        return op === Op.This ? boundThis(r, site, program.owner(node)) : NONE;
      return op === Op.This
        ? program.operand(site, 1)
        : (calls.input(site, calls.position(node))?.node ?? NONE);
    });
    return [...given, ...libraryValues(r, node)];
  }
  if (op === Op.Member || op === Op.Index) {
    // `arguments[0]`, or an element of a rest list.
    const list = program.origin(program.operand(node, 0));
    const isList = program.op(list) === Op.Rest || program.spelling(list) === 'slice';
    if (!isList) return [];
    const callers = calls.callers.get(program.owner(list));
    return callers.flatMap(({ site }) => program.arguments(site).slice(0, 2));
  }
  if (op !== Op.Call) return program.choices(node) ?? [];
  if (edges.into.has(node)) return libraryValues(r, node);
  const targets = calls.targets.get(node).slice(0, 2);
  const returned = targets.flatMap(({ fn }) => program.returns(fn));
  // A function that clones objects returns its argument only when that is no object.
  const clones = returned.some((value) =>
    program.candidates(value).some((at) => program.op(at) === Op.Object),
  );
  const looksUp = returned.some((value) => program.candidates(value).some((at) => isKeyed(r, at)));
  if (clones && !looksUp) return [];
  // A parameter that comes back is this call's argument, and not that of another.
  return returned.map((value) => {
    const made = program.origin(value);
    const isOwn =
      program.op(made) === Op.Parameter && targets.some(({ fn }) => fn === program.owner(made));
    const [given] = isOwn ? calls.inputsOf(node, made) : [];
    return given?.steps.length === 0 ? given.node : value;
  });
}

/** After `o[key] = {}`, that field is the new object whatever the key. */
function isJustMade({ program, places, edges }: Resolution, read: number): boolean {
  const [object = NONE, key = NONE] = program.operands(read);
  const store = edges
    .atPlace(object)
    ?.named(Step.Element)
    .findLast(({ site }) => site < read && program.owner(site) === program.owner(read))?.site;
  return (
    store !== undefined &&
    program.op(store) === Op.StoreIndex &&
    places.of(program.operand(store, 2)) === places.of(key) &&
    program.op(program.origin(program.operand(store, 1))) === Op.Object &&
    program.isUnder(read, program.guard(store))
  );
}

/** Iteration helpers take the callback's `this` as the argument after it. */
function boundThis({ program, pointsTo }: Resolution, site: number, callback: number): number {
  const at = program
    .arguments(site)
    .findIndex((value) => pointsTo.tokens(value).includes(callback));
  return at < 0 ? NONE : program.argument(site, at + 1);
}

/** What a library passes on unchanged, as `reduce` does with its accumulator. */
function libraryValues({ program, edges, pointsTo }: Resolution, node: number): number[] {
  return edges.into.get(node).flatMap(({ from, fromSteps, toSteps, flow }) => {
    if (flow?.mode !== 'same' || toSteps.length > 0) return [];
    if (fromSteps.length === 0) return [from];
    if (fromSteps[0] !== Step.Result) return [];
    return pointsTo.tokens(from).flatMap((fn) => program.returns(fn));
  });
}

function isKeyed({ program, constants }: Resolution, node: number): boolean {
  if (program.op(node) !== Op.Index || program.arity(node) < 2) return false;
  const list = program.origin(program.operand(node, 0));
  return program.op(list) !== Op.Rest && constants.text(program.operand(node, 1)) === undefined;
}

/** The reads by a computed key that may have given the object that `store` writes into. */
export function descentsTo(r: Resolution, store: number): Descent[] {
  const { program } = r;
  const base = program.operand(store, 0);
  const parents = new Map([[base, NONE]]);
  const descents: Descent[] = [];
  for (const node of parents.keys()) {
    if (isKeyed(r, node)) {
      if (isJustMade(r, node)) continue;
      let isRecursive = false;
      for (let at = node; at !== NONE; at = parents.get(at) ?? NONE)
        isRecursive ||= HANDED_ON.includes(program.op(at));
      descents.push({ read: node, isRecursive });
    } else if (parents.size < MAX_NODES) {
      for (const next of earlier(r, node))
        if (next !== NONE && !parents.has(next)) parents.set(next, node);
    }
  }
  return descents;
}
