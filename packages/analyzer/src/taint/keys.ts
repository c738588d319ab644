import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Position } from '../models/selector.js';
import { Step, isDigit } from '../program/steps.js';
import type { Invocation } from '../resolve/call-graph.js';
import { HOLE } from '../resolve/constants.js';
import type { Edge } from '../resolve/edges.js';
import type { Resolution } from '../resolve/resolution.js';

/** What one call gives to its callee's parameters: the name for a key, and the node for a schema. */
export type Keys = ReadonlyMap<number, number>;

const MAX_HELPERS = 3;
/** A parameter that is compared with this many texts chooses what its function does. */
const CASES = 3;
const MAX_GUARDS = 200;

/** The argument of a library's call that names the field which `position` starts with. */
function keyAt({ program }: Resolution, site: number, position: Position | undefined): number {
  const [, at] = /^\[(\d)\]$/.exec(position?.steps[0] ?? '') ?? [];
  return at === undefined ? NONE : program.argument(site, Number(at));
}

/** The computed key under which an edge writes, or `NONE`. */
export function writtenKey(r: Resolution, { site, toSteps, flow }: Edge): number {
  if (r.program.op(site) === Op.StoreIndex)
    return toSteps[0] === Step.Key ? NONE : r.program.operand(site, 2);
  return toSteps[0] === Step.Element ? keyAt(r, site, flow?.to) : NONE;
}

/** The computed key under which a library's call reads, or `NONE`. */
export function readKey(r: Resolution, { site, fromSteps, flow }: Edge): number {
  return fromSteps[0] === Step.Element ? keyAt(r, site, flow?.from) : NONE;
}

/** For `copy[key] = value` in a loop over the keys and values of an object: that object, or `NONE`. */
export function copiedByPairs({ program }: Resolution, { site, from, toSteps }: Edge): number {
  if (program.op(site) !== Op.StoreIndex || toSteps[0] !== Step.Element) return NONE;
  const pairOf = (part: number, position: string): number => {
    const made = program.origin(part);
    const isPart = program.is(made, Op.Member, position);
    return isPart ? program.origin(program.operand(made, 0)) : NONE;
  };
  const pair = pairOf(from, '1');
  if (program.op(pair) !== Op.Index || pair !== pairOf(program.operand(site, 2), '0')) return NONE;
  const listing = program.origin(program.operand(pair, 0));
  if (!program.is(listing, Op.Call, /^(?:items|entries)$/)) return NONE;
  return program.operand(listing, program.arity(listing) > 2 ? 2 : 1);
}

/** Whether a write by a computed key is under a condition of its own, which may let only some keys by. */
export function isSelective({ program }: Resolution, site: number): boolean {
  if (program.op(site) !== Op.StoreIndex) return false;
  return program.guard(site) !== program.guard(program.origin(program.operand(site, 2)));
}

/** For the variable of a loop over a list that is written out and never changed: its names. */
function namesListed(r: Resolution, key: number): number[] | undefined {
  const { program, constants, edges, calls } = r;
  let list = program.isElement(key) ? program.operand(key, 0) : NONE;
  const [fed, other] = program.op(key) === Op.Parameter ? edges.into.get(key) : [];
  const isOnly = fed && !other && calls.callers.get(program.owner(key)).length === 1;
  if (isOnly && fed.fromSteps.join() === `${Step.Element}` && fed.toSteps.length === 0)
    list = fed.from;
  const made = constants.definition(list);
  if (program.op(made) !== Op.Array || edges.atPlace(made) || edges.onToken(made)) return undefined;
  const names = program.operands(made).map((element) => constants.definition(element));
  const areWritten = names.length > 0 && names.every((name) => program.op(name) === Op.String);
  return areWritten ? names.map((name) => program.name(name)) : undefined;
}

/** Whether a key may be the name `field`, going by what is written out of it. */
export function mayName(r: Resolution, key: number, field: number): boolean {
  const { program, constants } = r;
  if (key === NONE) return true;
  const made = constants.definition(key);
  const name = program.string(field);
  if (program.op(made) === Op.String) return program.text(made) === name;
  const names = namesListed(r, made);
  if (names) return names.includes(field);
  // `1 + at` may be a sum.
  if (program.op(made) !== Op.Concat || isDigit(name)) return true;
  const texts = program.operands(made).map((part) => constants.text(part) ?? HOLE);
  return name.startsWith(texts.join('').split(HOLE)[0] ?? '');
}

/** The two sides of `value === 'text'`. */
function caseOf({ program }: Resolution, test: number): [value: number, text: number] | undefined {
  if (!program.is(test, Op.Operator, '==')) return undefined;
  const [value = NONE, text = NONE] = program.operands(test).map((at) => program.origin(at));
  return program.op(text) === Op.String ? [value, program.name(text)] : undefined;
}

/** Whether a node is in a branch for another key than its function was called with. */
export function isForOtherKey(r: Resolution, node: number, keys: Keys | undefined): boolean {
  const { program } = r;
  if (!keys || node === NONE) return false;
  let guard = program.guard(node);
  for (let count = 0; guard > program.owner(node) && count < MAX_GUARDS; count++) {
    const holds = program.op(guard) === Op.Guard && program.flag(guard) === Branch.True;
    const [value = NONE, text] = (holds && caseOf(r, program.operand(guard, 0))) || [];
    if (keys.has(value) && keys.get(value) !== text) return true;
    guard = program.guard(guard);
  }
  return false;
}

/** Keeps apart the calls of a getter or a validator, by the key or the schema that they name. */
export class KeyParameters {
  private readonly known: Map<number, boolean> = new Map();

  constructor(
    private readonly r: Resolution,
    private readonly schemas: ReadonlySet<number>,
  ) {}

  /** `outer` are the keys of the function that makes the call. */
  of({ site, fn, kind }: Invocation, outer: Keys | undefined): Keys | undefined {
    const { program, calls, constants } = this.r;
    if (kind === 'callback') return undefined;
    let keys: Map<number, number> | undefined;
    for (const parameter of program.arguments(fn)) {
      const isSchema = this.schemas.has(parameter);
      if (program.op(parameter) !== Op.Parameter || !(isSchema || this.isKey(parameter, 0)))
        continue;
      const [input, other] = calls.inputsOf(site, parameter);
      if (!input || other || input.steps.length > 0) continue;
      if (isSchema) {
        (keys ??= new Map()).set(parameter, constants.definition(input.node));
        continue;
      }
      const text = constants.text(input.node);
      const name =
        text === undefined ? outer?.get(program.origin(input.node)) : program.intern(text);
      if (name !== undefined) (keys ??= new Map()).set(parameter, name);
    }
    return keys;
  }

  private isKey(parameter: number, depth: number): boolean {
    const { program, uses } = this.r;
    let isKey = this.known.get(parameter);
    if (isKey !== undefined || depth > MAX_HELPERS) return isKey ?? false;
    const reads = uses.of(parameter).filter((read) => program.origin(read) === parameter);
    const cases = reads.flatMap((read) => uses.of(read)).filter((user) => caseOf(this.r, user));
    isKey =
      cases.length >= CASES ||
      reads.some((read) => uses.of(read).some((user) => this.picks(user, read, depth)));
    // A search that was cut short says nothing about one that starts nearer.
    if (isKey || depth === 0) this.known.set(parameter, isKey);
    return isKey;
  }

  private picks(user: number, key: number, depth: number): boolean {
    const { program, edges, calls } = this.r;
    if (program.op(user) === Op.Index) return program.operand(user, 1) === key;
    if (program.op(user) !== Op.Call) return false;
    if (edges.into.get(user).some((edge) => readKey(this.r, edge) === key)) return true;
    const [target, other] = calls.targets.get(user);
    if (!target || other) return false;
    return program
      .arguments(target.fn)
      .filter((at) => program.op(at) === Op.Parameter && calls.argumentFor(user, at) === key)
      .some((at) => this.isKey(at, depth + 1));
  }
}
