import type { IrBuilder } from './ir-builder.js';
import { Flag, NONE, Op } from './module-ir.js';

/** A list is followed for this many nodes after it is made. */
const MAX_DISTANCE = 300;
const POSITION = /^-?\d{1,3}$/;

/** Changes a list as a call of its method does, and gives false if that is not known. */
type Change = (list: number[], given: readonly number[], position: number | undefined) => boolean;

const append: Change = (list, given) => list.push(...given) > 0;
const CHANGES: ReadonlyMap<string, Change> = new Map<string, Change>([
  ['push', append],
  ['append', append],
  ['unshift', (list, given) => list.unshift(...given) > 0],
  ['shift', (list) => list.shift() !== undefined],
  ['reverse', (list) => list.reverse().length > 0],
  [
    'pop',
    (list, given, position) => {
      const at = given.length === 0 ? -1 : position;
      return at !== undefined && list.splice(at, 1).length === 1;
    },
  ],
  [
    'insert',
    (list, [, value], position) => {
      if (position === undefined || value === undefined) return false;
      list.splice(position, 0, value);
      return true;
    },
  ],
]);

/** Points `list[1]` at its element, where a function fills a list of its own in a straight line. */
export function resolveKnownLists(ir: IrBuilder): void {
  const changed = new Set<number>();
  for (let node = 0; node < ir.size; node++) {
    if (ir.opOf(node) !== Op.Member || !CHANGES.has(ir.nameOf(node))) continue;
    const list = listBehind(ir, ir.operandsOf(node)[0] ?? NONE);
    if (list !== NONE) changed.add(list);
  }
  const known = [...changed].map((list) => ({ list, reads: follow(ir, list) }));
  if (known.every(({ reads }) => reads.size === 0)) return;
  const captured = new Set<number>();
  for (let node = 0; node < ir.size; node++) {
    for (const used of ir.opOf(node) === Op.Read ? ir.operandsOf(node) : [])
      if (ir.ownerOf(used) !== ir.ownerOf(node)) captured.add(listBehind(ir, used));
  }
  for (const { list, reads } of known)
    if (!captured.has(list)) for (const [read, element] of reads) ir.redirect(read, element);
}

function listBehind(ir: IrBuilder, node: number): number {
  for (let hops = 0; hops < 4 && ir.opOf(node) === Op.Read; hops++) {
    const { 0: only = NONE, length } = ir.operandsOf(node);
    if (length !== 1 || ir.flagOf(node) === Flag.Varies) return NONE;
    node = only;
  }
  return ir.opOf(node) === Op.Array ? node : NONE;
}

function positionOf(ir: IrBuilder, node: number = NONE): number | undefined {
  const isWritten = ir.opOf(node) === Op.Number && POSITION.test(ir.nameOf(node));
  return isWritten ? Number(ir.nameOf(node)) : undefined;
}

function isUnder(ir: IrBuilder, node: number, guard: number): boolean {
  let at = ir.guardOf(node);
  while (at > guard) at = ir.guardOf(at);
  return at === guard;
}

/** The element behind each read of a position, up to the first use of the list that is not understood. */
function follow(ir: IrBuilder, list: number): Map<number, number> {
  const reads = new Map<number, number>();
  const elements = [...ir.operandsOf(list)];
  const isSpread = (node: number): boolean => ir.opOf(node) === Op.Spread;
  const names = new Set([list]);
  const methods = new Set<number>();
  let lastChange = list;
  const end = elements.some(isSpread) ? 0 : Math.min(ir.size, list + MAX_DISTANCE);
  for (let node = list + 1; node < end; node++) {
    const op = ir.opOf(node);
    const operands = ir.operandsOf(node);
    const [first = NONE, second, ...given] = operands;
    if (op === Op.Region || op === Op.Function) break;
    if (op === Op.Operator && ir.nameOf(node) === 'delete') {
      reads.delete(first);
      break;
    }
    if (!operands.some((used) => names.has(used) || methods.has(used))) continue;
    if (!isUnder(ir, node, ir.guardOf(lastChange))) break;
    const name = ir.nameOf(node);
    if (op === Op.Read && names.has(first) && listBehind(ir, node) === list) names.add(node);
    else if (op === Op.Member && CHANGES.has(name)) methods.add(node);
    else if (op === Op.Member && POSITION.test(name)) {
      const element = elements[Number(name)];
      if (element !== undefined) reads.set(node, element);
    } else if (op === Op.Call && methods.has(first)) {
      const change = CHANGES.get(ir.nameOf(first));
      if (given.some((value) => isSpread(value) || names.has(value))) break;
      if (!change?.(elements, given, positionOf(ir, given[0]))) break;
      // `reverse` gives the list itself, under a name that is not followed.
      if (ir.nameOf(first) === 'reverse' && !(ir.flagOf(node) & Flag.Discarded)) break;
      lastChange = node;
    } else if (op === Op.Index && names.has(first)) {
      const element = elements.at(positionOf(ir, second) ?? Infinity);
      if (element !== undefined) reads.set(node, element);
    } else if (op !== Op.Annotate && op !== Op.Declare) break;
  }
  return reads;
}
