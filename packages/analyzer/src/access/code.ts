import { Branch, Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { meaningAmong, type Meaning } from '../map/access/meanings.js';
import { Words } from '../map/access/words.js';
import { withCallers } from '../map/relevance.js';
import { MultiMap } from '../program/multi-map.js';
import { findStarts, type NamedInput } from '../reach/inputs.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Operation, Operations } from '../stores/operations.js';
import type { Parses } from '../validation/parses.js';
import { likelyOperations } from './likely-operations.js';
import { Names, isOwnerColumn } from './names.js';
import { NOTHING, SOME_CONTEXT, THE_CALLER, type Term } from './terms.js';

/** A `denial` says 401 or 403. */
type Refusal = 'denial' | 'error';

type Ambient = Term | NamedInput | 'request';

const MAX_DISTANCE = 4;
const EFFECTS: ReadonlySet<Op> = new Set([
  ...[Op.Call, Op.New, Op.Store, Op.Define, Op.StoreIndex, Op.Copy],
  ...[Op.Guard, Op.Return],
]);

/** What holds of the program for every request. */
export class Code {
  readonly operationsAt: MultiMap<number, Operation> = new MultiMap();
  readonly inputs: ReadonlyMap<number, NamedInput>;
  /** The functions that find the caller or read input, though they are given nothing. */
  readonly askers: ReadonlySet<number>;
  /** Those that use a store. */
  readonly users: ReadonlySet<number>;

  private readonly likely: ReadonlyMap<number, Operation>;
  private readonly ambient: Map<number, Ambient> = new Map();
  private readonly effectsOf: Map<number, readonly number[]> = new Map();
  private readonly methodTests: Map<number, readonly number[]> = new Map();
  private readonly refusalsOf: Map<number, ReadonlyMap<number, Refusal>> = new Map();

  constructor(
    readonly r: Resolution,
    readonly operations: Operations,
    parses: Parses,
  ) {
    const { program } = r;
    for (const one of operations.all) this.operationsAt.add(one.call, one);
    this.inputs = new Map(findStarts(r, parses).map(({ node, input }) => [node, input]));
    const askers = program.nodes(Op.Member, Op.Call).filter((node) => {
      const base = program.operand(node, 0);
      if (program.isCall(node) && Words.asksCaller.test(program.text(base))) return true;
      return this.meaningAt(base) !== undefined || Names.caller.test(program.text(base));
    });
    this.likely = likelyOperations(r, operations);
    const around = (nodes: readonly number[]): Set<number> =>
      withCallers(r, new Set(nodes.map((node) => program.owner(node))), MAX_DISTANCE);
    this.askers = around([...askers, ...this.inputs.keys()]);
    this.users = around([...this.likely.keys(), ...operations.all.map(({ call }) => call)]);
  }

  likelyOperation(call: number): Operation | undefined {
    return this.likely.get(call);
  }

  /** What a node is where no call has handed it a value. */
  ambientAt(node: number): Ambient {
    let known = this.ambient.get(node);
    if (!known) this.ambient.set(node, (known = this.findAmbient(node)));
    return known;
  }

  /** What the models say of a library's value. */
  meaningAt(node: number): Meaning | undefined {
    const { pointsTo, api } = this.r;
    const tokens = pointsTo.tokens(node);
    return tokens.length > 0 && tokens.every((token) => token < 0)
      ? meaningAmong(tokens.map((token) => api.node(token)))
      : undefined;
  }

  /** The nodes of a function that do something. The others are worked out when one needs them. */
  effects(fn: number): readonly number[] {
    const { program, bodies } = this.r;
    let nodes = this.effectsOf.get(fn);
    if (nodes) return nodes;
    const matters = (node: number): boolean =>
      EFFECTS.has(program.op(node)) &&
      !program.isDead(node) &&
      (program.op(node) !== Op.Guard || program.flag(node) !== Branch.Completed);
    this.effectsOf.set(fn, (nodes = [...bodies.of(fn)].filter(matters)));
    return nodes;
  }

  /** The guards of a function that test `request.method`, and do not hold for this method. */
  closedFor(fn: number, method: string = 'ALL'): readonly number[] {
    const { program } = this.r;
    let tests = this.methodTests.get(fn);
    if (!tests) {
      const isTest = (guard: number): boolean => {
        const test = program.operand(guard, 0);
        const [read = NONE, text = NONE] = program.operands(test);
        const member = program.origin(read);
        const isOfRequest =
          program.text(member) === 'method' &&
          Words.exchange.test(program.text(program.operand(member, 0)));
        return (
          program.op(guard) === Op.Guard &&
          /^[!=]=$/.test(program.text(test)) &&
          isOfRequest &&
          program.op(text) === Op.String
        );
      };
      this.methodTests.set(fn, (tests = this.effects(fn).filter(isTest)));
    }
    if (method === 'ALL' || tests.length === 0) return [];
    return tests.filter((guard) => {
      const test = program.operand(guard, 0);
      const isEqual = program.text(program.operand(test, 1)).toUpperCase() === method;
      return (isEqual === (program.text(test) === '==')) !== (program.flag(guard) === Branch.True);
    });
  }

  /** Whether a call's result is thrown away, awaited or not. */
  isUnused(call: number): boolean {
    const { program, uses } = this.r;
    return uses
      .of(call)
      .every((at) => program.op(at) === Op.Guard && program.flag(at) === Branch.Completed);
  }

  isAsync(fn: number): boolean {
    return (this.r.program.flag(fn) & Flag.Async) !== 0;
  }

  /** How one side of a condition turns a request away, if it does. */
  refusalAt(condition: number, fn: number): Refusal | undefined {
    let conditions = this.refusalsOf.get(fn);
    if (!conditions) this.refusalsOf.set(fn, (conditions = this.findRefusals(fn)));
    return conditions.get(condition);
  }

  /** `if (!note.owner)`. */
  testsOwner(condition: number): boolean {
    const { program } = this.r;
    const tested = program.text(condition) === 'not' ? program.operand(condition, 0) : condition;
    return (
      program.op(tested) === Op.Member &&
      /^(?:owner|author|creator)(?:_?id)?$/i.test(program.text(tested))
    );
  }

  /** Whether an expression, as it is written, names a column that says who may see a record. */
  namesOpenness(node: number, depth: number = 5): boolean {
    const { program } = this.r;
    const op = program.op(node);
    if (op === Op.Member && Names.openness.test(program.text(node))) return true;
    const isExpression = op === Op.Member || op === Op.Call || op === Op.Operator;
    return (
      depth > 0 &&
      isExpression &&
      program.operands(node).some((at) => this.namesOpenness(at, depth - 1))
    );
  }

  isDenial(node: number): boolean {
    const { program } = this.r;
    const op = program.op(node);
    const isNamed = op === Op.Number || op === Op.String || op === Op.Member || op === Op.Read;
    return (isNamed || op === Op.Global) && Words.denial.test(program.text(node).slice(0, 200));
  }

  /** The conditions of the branches around a node in its function, innermost first. */
  conditionsOver(node: number): number[] {
    const { program } = this.r;
    const conditions: number[] = [];
    const fn = program.owner(node);
    for (let at = program.guard(node); program.owner(at) === fn; at = program.guard(at)) {
      if (program.op(at) === Op.Guard && program.flag(at) !== Branch.Completed)
        conditions.push(program.operand(at, 0));
    }
    return conditions;
  }

  /** The condition that has one of two nodes of a function on each of its sides, or `NONE`. */
  splitOf(one: number, other: number): number {
    const { program } = this.r;
    let [a, b] = [program.guard(one), program.guard(other)];
    let [belowA, belowB] = [NONE, NONE];
    while (a !== b) {
      if (a > b) [belowA, a] = [a, program.guard(a)];
      else [belowB, b] = [b, program.guard(b)];
    }
    const isBranch = (at: number): boolean =>
      program.op(at) === Op.Guard && program.flag(at) !== Branch.Completed;
    const condition = program.operand(belowA, 0);
    const isSplit =
      isBranch(belowA) && isBranch(belowB) && program.flag(belowA) !== program.flag(belowB);
    return isSplit && condition === program.operand(belowB, 0) ? condition : NONE;
  }

  private findAmbient(node: number): Ambient {
    const { program, constants, language } = this.r;
    const meaning = this.meaningAt(node);
    if (meaning === 'identity' || Names.caller.test(program.text(node))) return THE_CALLER;
    if (meaning === 'request') return 'request';
    if (meaning === 'credentials' && language.hasPythonObjects) return THE_CALLER;
    const isField = program.op(node) === Op.Member;
    if (
      isField &&
      !this.inputs.has(node) &&
      isOwnerColumn(program.text(node)) &&
      program.op(program.origin(program.operand(node, 0))) === Op.This
    )
      return SOME_CONTEXT;
    const made = constants.definition(node);
    const isText = program.op(made) === Op.String;
    return this.inputs.get(node) ?? (isText ? { ...NOTHING, text: program.text(made) } : NOTHING);
  }

  private findRefusals(fn: number): Map<number, Refusal> {
    const { program, bodies } = this.r;
    const found = new Map<number, Refusal>();
    for (const node of bodies.of(fn)) {
      const ends = program.isCall(node) && Words.ends.test(program.spelling(node));
      const isDenial = this.isDenial(node);
      if (!ends && !isDenial && program.op(node) !== Op.Throw) continue;
      const [nearest = NONE, ...others] = this.conditionsOver(node);
      if (isDenial || !found.has(nearest)) found.set(nearest, isDenial ? 'denial' : 'error');
      // `if (isAdmin) return next()` may come before the test that leads to the denial.
      for (const one of isDenial ? others : []) if (!found.has(one)) found.set(one, 'error');
    }
    return found;
  }
}
