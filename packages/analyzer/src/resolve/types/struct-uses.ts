import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { Resolution } from '../resolution.js';

/** Which structs the program hands to a validator, and to middleware that fills them. */
export class StructUses {
  constructor(private readonly r: Resolution) {}

  /** Whether middleware makes this parameter of a handler from the request. */
  isForm(node: number): boolean {
    const { program, calls, entrances, types } = this.r;
    if (program.op(node) !== Op.Parameter || this.forms().size === 0) return false;
    const fn = program.owner(node);
    const isHandler = entrances.runs(fn) || !(calls.callers.has(fn) || types.isType(fn));
    return isHandler && this.typesOf(node).some((type) => this.forms().has(type));
  }

  /** The repository's types of a value, and those of other modules by their names. */
  private typesOf(node: number): (number | string)[] {
    const { program, types } = this.r;
    const foreign = program.annotationsOf(program.origin(node)).flatMap((type) => {
      const from = program.op(type) === Op.Member ? program.origin(program.operand(type, 0)) : NONE;
      return program.op(from) === Op.Import ? [`${program.text(from)}.${program.text(type)}`] : [];
    });
    return [...types.typesOf(node), ...foreign];
  }

  isValidated(node: number): boolean {
    return this.r.pointsTo.tokens(node).some((token) => this.validated().has(token));
  }

  hasValidator(): boolean {
    return this.handedAs('Validated').length > 0;
  }

  /** The objects that a validator is given, where its verdict is heeded. */
  private readonly validated = memoized((): ReadonlySet<number> => {
    const { program, pointsTo } = this.r;
    const tokens = this.handedAs('Validated')
      .filter(([, site]) => !(program.flag(site) & Flag.Discarded))
      .flatMap(([value]) => pointsTo.tokens(value));
    return new Set(tokens.filter((token) => token >= 0 && program.op(token) !== Op.This));
  });

  private readonly forms = memoized(
    (): ReadonlySet<number | string> =>
      new Set(this.handedAs('BoundForm').flatMap(([value]) => this.typesOf(value))),
  );

  private handedAs(name: string): [value: number, site: number][] {
    const { library, api, language } = this.r;
    return language.isTyped ? [...(library.handed.get(api.type(name)) ?? [])] : [];
  }
}
