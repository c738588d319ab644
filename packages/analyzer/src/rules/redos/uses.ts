import { Op } from '@bug-hunter/code-index/internal';
import { cutsShort } from '../../checks/expressions.js';
import { MultiMap } from '../../program/multi-map.js';
import type { Reach } from '../../regex/dialect.js';
import type { Resolution } from '../../resolve/resolution.js';

/** A call that runs a regular expression on a text. */
export interface Use {
  site: number;
  subject: number;
  reach: Reach;
}

/** The uses of each of `regexes`, in the order of the source. */
export function usesOf(r: Resolution, regexes: ReadonlySet<number>): MultiMap<number, Use> {
  const { program, pointsTo, constants } = r;
  const tables = new Tables(r, regexes);
  const uses = new MultiMap<number, Use>();
  for (const site of program.nodes(Op.Call)) {
    const use = constants.regexUse(site);
    if (!use) continue;
    const { regex, subject, reach } = use;
    const held = [constants.definition(regex), ...pointsTo.tokens(regex), ...tables.at(regex)];
    for (const node of new Set(held))
      if (regexes.has(node)) uses.add(node, { site, subject, reach });
  }
  return uses;
}

/** Whether a text is one of some constants. */
export function isConstant({ program, constants }: Resolution, subject: number): boolean {
  const values = program.candidates(subject);
  return values.length > 0 && values.every((value) => constants.text(value) !== undefined);
}

/** Whether a text is cut to a fixed length just before it is used. */
export function isCut(r: Resolution, subject: number): boolean {
  const { program, constants } = r;
  let at = constants.definition(subject);
  // Trimming or a change of case may follow the cut.
  while (program.is(at, Op.Call, /^(?:trim|[lr]?strip|lower|upper|to\w+Case)/)) {
    const receiver = constants.definition(program.operand(at, 1));
    if (receiver >= at) break;
    at = receiver;
  }
  return cutsShort(r, at);
}

/** Resolution keeps few identities for one value, and loses those in large or merged tables. */
class Tables {
  private readonly byField: MultiMap<number, number> = new MultiMap();
  private readonly byList: MultiMap<number, number> = new MultiMap();

  constructor(
    private readonly r: Resolution,
    regexes: ReadonlySet<number>,
  ) {
    const { program, pointsTo } = r;
    for (const node of program.nodes(Op.Define, Op.Store, Op.Array)) {
      const op = program.op(node);
      if (op === Op.Define || op === Op.Store) {
        const value = program.origin(program.operand(node, 1));
        if (regexes.has(value)) this.byField.add(program.name(node), value);
      } else if (op === Op.Array && pointsTo.tokens(node).length > 0) {
        const values = program.operands(node).map((element) => program.origin(element));
        const module = program.moduleOf(node).base;
        for (const value of values) if (regexes.has(value)) this.byList.add(module, value);
      }
    }
  }

  /** The regular expressions that a read from a table may give beyond its known identities. */
  at(node: number): readonly number[] {
    const { program, pointsTo } = this.r;
    const read = program.origin(node);
    const isMember = program.op(read) === Op.Member;
    const isFull = pointsTo.isSaturated(read);
    if (!isMember) return isFull ? this.byList.get(program.moduleOf(read).base) : [];
    const isLost =
      isFull || pointsTo.isSaturated(program.operand(read, 0)) || !pointsTo.tokens(read).length;
    return isLost ? this.byField.get(program.name(read)) : [];
  }
}
