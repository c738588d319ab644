import { Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';

const MAX_LISTS = 200;
const REORDERS = /^(?:shift|unshift|pop|splice|insert|remove|clear|reverse|sort)$/;
const KEEPS_LIST = /^(?:slice|concat|map|filter|__getslice__)$/;

/** What the way that a list is written says about it. */
export class Lists {
  private reordered: ReadonlySet<number> | undefined;

  constructor(private readonly r: Resolution) {}

  /** Whether a value is written as a list, cut into one, or sliced from one. */
  isList(node: number): boolean {
    const { program, edges } = this.r;
    const value = program.origin(node);
    if (program.op(value) !== Op.Call) return program.op(value) === Op.Array;
    if (edges.into.get(value).some(({ flow }) => flow?.list)) return true;
    const receiver = program.origin(program.operand(value, 1));
    return KEEPS_LIST.test(program.spelling(value)) && receiver < value && this.isList(receiver);
  }

  /** How many of the elements that a list is written with are sure to keep their places. */
  leastLength(list: number): number {
    const { program } = this.r;
    const known = new Map<number, number>();
    const measure = (node: number): number => {
      const value = program.origin(node);
      let length = known.get(value);
      if (length !== undefined || known.size > MAX_LISTS) return length ?? 0;
      // Going round a loop makes it no shorter.
      known.set(value, Infinity);
      const choices = program.choices(value);
      length = choices?.length ? Math.min(...choices.map(measure)) : 0;
      const isKept = program.op(value) === Op.Array && !this.isReordered(value);
      for (const element of isKept ? program.operands(value) : [])
        length += program.op(element) === Op.Spread ? measure(program.operand(element, 0)) : 1;
      known.set(value, length);
      return length;
    };
    const length = measure(list);
    return length === Infinity ? 0 : length;
  }

  private isReordered(list: number): boolean {
    const { program, pointsTo } = this.r;
    const changed = (node: number): number[] => {
      const first = program.operand(node, 0);
      if (program.op(node) === Op.Call)
        return REORDERS.test(program.text(first)) ? [program.operand(node, 1)] : [];
      if (program.op(node) === Op.Store) return program.text(node) === 'length' ? [first] : [];
      return program.text(node) === 'delete' ? [first, program.operand(first, 0)] : [];
    };
    this.reordered ??= new Set(
      [Op.Call, Op.Store, Op.Operator]
        .flatMap((op) => program.nodes(op).flatMap(changed))
        .flatMap((node) => pointsTo.tokens(node)),
    );
    return this.reordered.has(list);
  }
}
