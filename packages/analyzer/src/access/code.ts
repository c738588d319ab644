import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { meaningAmong, type Meaning } from '../map/access/meanings.js';
import { Words } from '../map/access/words.js';
import { withCallers } from '../map/relevance.js';
import { MultiMap } from '../program/multi-map.js';
import { findStarts, type NamedInput } from '../reach/inputs.js';
import type { Invocation } from '../resolve/call-graph.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Operation, Operations } from '../stores/operations.js';
import type { Parses } from '../validation/parses.js';
import { Branches } from './branches.js';
import { likelyOperations } from './likely-operations.js';
import { Names, isIdentifier, isOwnerColumn } from './names.js';
import { handsOn, targetsOf } from './targets.js';
import { NOTHING, SOME_CONTEXT, THE_CALLER, type Term } from './terms.js';
import { mayAskCaller } from './typed/context.js';
import { failedGuards } from './typed/failures.js';

/** What a call runs, as far as the program shows that. */
interface Callee {
  targets: readonly Invocation[];
  /** It lets the request go on to the handler. */
  handsOn: boolean;
  meaning: Meaning | undefined;
}

type Ambient = Term | NamedInput | 'request';

const MAX_DISTANCE = 4;
const EFFECTS: ReadonlySet<Op> = new Set([
  ...[Op.Call, Op.New, Op.Store, Op.Define, Op.StoreIndex, Op.Copy],
  ...[Op.Guard, Op.Return],
]);

/** What holds of the program for every request. */
export class Code {
  readonly branches: Branches;
  readonly operationsAt: MultiMap<number, Operation> = new MultiMap();
  readonly inputs: ReadonlyMap<number, NamedInput>;
  /** The functions that find the caller or read input, though they are given nothing. */
  readonly askers: ReadonlySet<number>;
  /** Those that use a store. */
  readonly users: ReadonlySet<number>;

  readonly likely: ReadonlyMap<number, Operation>;

  constructor(
    readonly r: Resolution,
    readonly operations: Operations,
    parses: Parses,
  ) {
    const { program } = r;
    this.branches = new Branches(r);
    for (const one of operations.all) this.operationsAt.add(one.call, one);
    this.inputs = new Map(findStarts(r, parses).map(({ node, input }) => [node, input]));
    const askers = program.nodes(Op.Member, Op.Call).filter((node) => {
      const base = program.operand(node, 0);
      if (program.isCall(node) && Words.asksCaller.test(program.text(base))) return true;
      if (r.language.isTyped && mayAskCaller(program, node)) return true;
      return this.meaningAt(base) !== undefined || Names.caller.test(program.text(base));
    });
    this.likely = likelyOperations(r, operations);
    const around = (nodes: readonly number[]): Set<number> =>
      withCallers(r, new Set(nodes.map((node) => program.owner(node))), MAX_DISTANCE);
    this.askers = around([...askers, ...this.inputs.keys()]);
    this.users = around([...this.likely.keys(), ...operations.all.map(({ call }) => call)]);
  }

  readonly calleeAt = memoized((site: number): Callee => {
    const { r } = this;
    const meaning = this.meaningAt(r.program.operand(site, 0));
    return { targets: targetsOf(r, site), handsOn: handsOn(r, site), meaning };
  });

  /** What a node is where no call has handed it a value. */
  readonly ambientAt = memoized((node: number): Ambient => {
    const { program, constants, language } = this.r;
    const meaning = this.meaningAt(node);
    if (meaning === 'identity' || Names.caller.test(program.text(node))) return THE_CALLER;
    if (meaning === 'request' || (language.isTyped && this.isExchange(node))) return 'request';
    if (meaning === 'credentials' && language.hasPythonObjects) return THE_CALLER;
    const isField = program.op(node) === Op.Member;
    if (
      isField &&
      !this.inputs.has(node) &&
      isOwnerColumn(program.text(node)) &&
      (!language.isTyped || isIdentifier(program.text(node))) &&
      program.op(program.origin(program.operand(node, 0))) === Op.This
    )
      return SOME_CONTEXT;
    const made = constants.definition(node);
    // Any other constant of a package is known by its name.
    const isNamed =
      language.isTyped &&
      program.op(node) === Op.Read &&
      program.isAtTop(node) &&
      program.text(node) !== '';
    const named = program.op(made) === Op.String ? made : isNamed ? node : NONE;
    const text = named === NONE ? NOTHING : { ...NOTHING, text: program.text(named) };
    return this.inputs.get(node) ?? text;
  });

  /** Whether its type is a framework's request, response or context, or embeds one. */
  private isExchange(node: number): boolean {
    const { pointsTo, heap, api, program } = this.r;
    const isMarked = (token: number): boolean =>
      [api.node(token), ...api.node(token).aliases].some(({ marks }) => marks.includes('exchange'));
    const tokens = pointsTo.tokens(node);
    // A value of any type may hold the request somewhere else.
    const isDeclared = program.op(node) !== Op.Parameter || program.isAnnotated(node);
    return (
      isDeclared &&
      tokens.some((token) => (token < 0 ? [token] : heap.libraryParents(token)).some(isMarked))
    );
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
  readonly effects = memoized((fn: number): readonly number[] => {
    const { program, bodies, language } = this.r;
    // What follows a failure only tells of it.
    const failed = failedGuards(program, language.returnsErrors ? bodies.of(fn) : []);
    const closesLoop = (node: number): boolean =>
      language.isTyped && program.op(node) === Op.Region && program.arity(node) > 0;
    const matters = (node: number): boolean =>
      (!failed.has(program.guard(node)) || program.op(node) === Op.Return) &&
      (EFFECTS.has(program.op(node)) || closesLoop(node)) &&
      !program.isDead(node) &&
      (program.op(node) !== Op.Guard || program.flag(node) !== Branch.Completed);
    return [...bodies.of(fn)].filter(matters);
  });

  /** Whether a call's result is thrown away, awaited or not. */
  isUnused(call: number): boolean {
    const { program, uses } = this.r;
    return uses
      .of(call)
      .every((at) => program.op(at) === Op.Guard && program.flag(at) === Branch.Completed);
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
}
