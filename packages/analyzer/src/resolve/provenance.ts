import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from './resolution.js';

/** Where a value of no known identity is from: it is plain `data`, a `library` has it, or it is `open`. */
export const From = { Data: 0, Library: 1, Open: 2 } as const;
export type From = (typeof From)[keyof typeof From];

const MAX_DEPTH = 60;

/** Tells a value that the repository's own code may have made from one that a library hands out. */
export class Provenance {
  private readonly known: Map<number, From> = new Map();

  constructor(private readonly r: Resolution) {}

  of(node: number, depth: number = 0): From {
    const value = this.r.program.origin(node);
    let from = this.known.get(value);
    if (from !== undefined || value === NONE || depth > MAX_DEPTH) return from ?? From.Data;
    this.known.set(value, From.Data);
    from = this.compute(value, (nodes) =>
      nodes.reduce<From>(
        (most, at) =>
          most === From.Open ? most : (Math.max(most, this.of(at, depth + 1)) as From),
        From.Data,
      ),
    );
    this.known.set(value, from);
    return from;
  }

  private compute(value: number, most: (nodes: readonly number[]) => From): From {
    const { program, pointsTo, api, calls, edges, heap, constants } = this.r;
    if (program.spelling(value) === 'require' && program.isCall(value)) return From.Open;
    const tokens = pointsTo.tokens(value);
    const isLibrarys = tokens.some((token) => token < 0 && !api.node(token).byName);
    const first = program.operand(value, 0);
    switch (program.op(value)) {
      case Op.Member: {
        const written = constants
          .fieldValues(first, program.name(value))
          .filter((at) => program.op(program.origin(at)) !== Op.Literal);
        return most(written.length > 0 ? written : [first]);
      }
      case Op.Index:
        return most([first]);
      case Op.Call:
      case Op.New: {
        const targets = calls.targets.get(value);
        if (targets.length > 0 && !isLibrarys)
          return tokens.length > 0
            ? From.Open
            : most(targets.flatMap(({ fn }) => program.returns(fn)));
        const handedOn = edges.into.get(value).filter(({ flow }) => flow?.mode === 'same');
        if (handedOn.length > 0) return most(handedOn.map(({ from }) => from));
        return this.r.described.has(value) && !isLibrarys ? From.Data : most([first]);
      }
      case Op.Parameter:
        return isLibrarys ? From.Library : this.ofParameter(value, most);
      case Op.This:
        return heap.libraryParents(value).length > 0 || this.isHandedOut(program.owner(value))
          ? From.Library
          : From.Open;
      case Op.Import:
        return /^[.~#]|^@\//.test(program.text(value)) ? From.Open : From.Library;
      case Op.Global:
        return From.Library;
      case Op.Object:
      case Op.Function:
      case Op.Unknown:
        return From.Open;
      case Op.Literal:
        return isLibrarys ? From.Library : program.isAnnotated(value) ? From.Open : From.Data;
      default:
        return most(program.choices(value) ?? []);
    }
  }

  private ofParameter(parameter: number, most: (nodes: readonly number[]) => From): From {
    const { program, calls, edges } = this.r;
    const fn = program.owner(parameter);
    const callers = calls.callers.get(fn);
    if (callers.length === 0) return this.isHandedOut(fn) ? From.Library : From.Open;
    return most([
      ...edges.into.get(parameter).map(({ from }) => from),
      ...callers.flatMap(({ site, kind }) =>
        kind === 'callback' ? [] : calls.argumentFor(site, parameter),
      ),
    ]);
  }

  /** Whether the function is written as an argument, or as a method that overrides a library's. */
  private isHandedOut(fn: number): boolean {
    const { program, uses, heap, pointsTo } = this.r;
    const isArgument = (value: number): boolean =>
      uses.of(value).some((user) => program.isCall(user) && program.operand(user, 0) !== value);
    const holders = uses
      .of(fn)
      .filter((user) => program.op(user) === Op.Define)
      .map((user) => program.operand(user, 0));
    return (
      isArgument(fn) ||
      holders.some(
        (holder) =>
          isArgument(holder) ||
          pointsTo
            .tokens(holder)
            .some((token) => token >= 0 && heap.libraryParents(token).length > 0),
      )
    );
  }
}
