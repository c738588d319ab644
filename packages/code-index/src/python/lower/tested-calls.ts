import { Branch, Flag, NONE, Op } from '../../ir/module-ir.js';
import type { Lowering } from './lowering.js';

/** The nodes that hand a value on, and the first of their operands that they do it with. */
const HANDS_ON: ReadonlyMap<Op | undefined, number> = new Map([
  [Op.Call, 1],
  [Op.Array, 0],
  [Op.Return, 0],
  [Op.Store, 1],
  [Op.StoreIndex, 1],
  [Op.Define, 1],
]);

/** Flags the calls whose result is a condition, and is neither awaited nor handed on. */
export function flagTestedCalls(cx: Lowering): void {
  const { ir } = cx;
  const kept = new Set(cx.awaited.map((value) => cx.origin(value)));
  const tested = new Set<number>();
  for (let node = 0; node < ir.size; node++) {
    const op = ir.opOf(node);
    const operands = ir.operandsOf(node);
    const from = op === Op.Read && operands.length > 1 ? 0 : HANDS_ON.get(op);
    if (from !== undefined) for (const value of operands.slice(from)) kept.add(cx.origin(value));
    if (op === Op.Guard && ir.flagOf(node) !== Branch.Completed)
      tested.add(cx.origin(operands[0] ?? NONE));
  }
  for (const value of tested) {
    if (ir.opOf(value) === Op.Call && !kept.has(value)) ir.addFlag(value, Flag.Tested);
    if (ir.opOf(value) !== Op.Operator || !/^(?:not|and|or)$/.test(ir.nameOf(value))) continue;
    for (const operand of ir.operandsOf(value)) tested.add(cx.origin(operand));
  }
}
