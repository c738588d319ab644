import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { attemptAt, catcherOf } from '../program/attempts.js';
import { Step } from '../program/steps.js';
import type { Invocation } from '../resolve/call-graph.js';
import type { Resolution } from '../resolve/resolution.js';
import type { ErrorObjects } from './error-objects.js';
import type { Fact, Walk } from './facts.js';

/** An error is followed through no more calls than this. */
const MAX_DEPTH = 4;
const CATCHES_ALL = /^$|\b(?:Base)?Exception\b/;

/** Steps back from a caught error to where it was thrown. */
export class ThrownErrors {
  /** By function and depth. */
  private readonly escaping: Map<string, readonly number[]> = new Map();

  constructor(
    private readonly r: Resolution,
    private readonly made: ErrorObjects,
  ) {}

  /** From the variable of a `catch` or an `except`. */
  caught(fact: Fact, walk: Walk): void {
    const { node } = fact;
    for (const exit of this.exitsBefore(node)) {
      const fits = this.errorsOf(exit, MAX_DEPTH).map((error) => this.catches(node, error));
      if (fits.every((fit) => fit === false)) continue;
      const doubt = { reason: 'guessed-call', site: exit } as const;
      walk.go({ ...this.at(exit, fact), doubt: fits.includes(true) ? undefined : doubt });
    }
  }

  /** From the parameter of `promise.catch(…)`. */
  rejected(fact: Fact, walk: Walk): void {
    const { program, uses } = this.r;
    const fn = program.owner(fact.node);
    if (program.argument(fn, 0) !== fact.node) return;
    let link = uses.of(fn).find((at) => program.isCall(at) && program.spelling(at) === 'catch');
    while (link !== undefined) {
      const earlier = program.origin(program.operand(link, 1));
      if (!program.isCall(earlier) || earlier >= link) return;
      const name = program.spelling(earlier);
      if (name === 'catch') return;
      if (this.errorsOf(earlier, MAX_DEPTH).length > 0) walk.go(this.at(earlier, fact));
      link = name === 'then' || name === 'finally' ? earlier : undefined;
    }
  }

  /** From a call, for a path that starts with `Step.Thrown`. */
  outOf({ node, path, state }: Fact, walk: Walk): void {
    for (const call of this.callsAt(node)) {
      const starts = this.exitsOf(call.fn)
        .filter((exit) => this.errorsOf(exit, MAX_DEPTH - 1).length > 0)
        .map((exit) => this.at(exit, { node, path: path.tail, state }));
      walk.enter(starts, [call]);
    }
  }

  /** Nothing when that cannot be told. */
  private catches(variable: number, error: number): boolean | undefined {
    const { program } = this.r;
    const types = program.text(variable);
    if (CATCHES_ALL.test(types)) return true;
    if (!program.isCall(error)) return undefined;
    return this.made.classesOf(error).some((name) => types.split(' ').includes(name));
  }

  private at(exit: number, { path, state }: Fact): Fact {
    const { program } = this.r;
    return program.op(exit) === Op.Throw
      ? { node: program.operand(exit, 0), path, state, move: 'throw', site: exit }
      : { node: exit, path: path.prepend(Step.Thrown), state };
  }

  /** A helper's callback is left out: what one caller's throws does not reach the others. */
  private callsAt(site: number): Invocation[] {
    const { program, calls, callers, pointsTo } = this.r;
    const callee = program.operand(site, 0);
    if (callers.parameterBehind(callee) !== NONE || pointsTo.isSaturated(callee)) return [];
    return calls.targets.get(site).filter(({ kind }) => kind !== 'guessed');
  }

  /** The throws and calls of the `try` whose handler has this variable. */
  private readonly exitsBefore = memoized((variable: number): readonly number[] => {
    const { program } = this.r;
    const guard = program.guard(variable);
    // The variable is the first node of its handler.
    const attempt = variable === guard + 1 ? attemptAt(program, variable) : NONE;
    return attempt === NONE
      ? []
      : this.exitsOf(program.owner(variable), attempt).filter((exit) => exit < variable);
  });

  /** The throws and calls of a function whose errors go to one `try`, or else leave the function. */
  private exitsOf(fn: number, attempt: number = NONE): number[] {
    const { program, bodies, calls } = this.r;
    return [...bodies.of(fn)].filter(
      (node) =>
        (program.op(node) === Op.Throw || calls.targets.has(node)) &&
        catcherOf(program, node) === attempt,
    );
  }

  /** The errors that may come out of a throw or a call, but for those whose message is fixed. */
  private errorsOf(exit: number, depth: number): readonly number[] {
    const { program } = this.r;
    if (program.op(exit) === Op.Throw) {
      const error = program.origin(program.operand(exit, 0));
      const isFixed =
        program.isCall(error) &&
        program.operands(error, 2).every((at) => program.op(program.origin(at)) === Op.String);
      return error === NONE || isFixed ? [] : [error];
    }
    return (depth > 0 ? this.callsAt(exit) : []).flatMap(({ fn }) => {
      const key = `${fn} ${depth}`;
      const errors = this.escaping.get(key) ?? [
        ...new Set(this.exitsOf(fn).flatMap((inner) => this.errorsOf(inner, depth - 1))),
      ];
      this.escaping.set(key, errors);
      return errors;
    });
  }
}
