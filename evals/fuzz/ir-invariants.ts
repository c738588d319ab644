import { NONE, Op, type ModuleIr } from '@bug-hunter/code-index/internal';

function brokenAt(ir: ModuleIr, node: number, length: number): string | undefined {
  const at = (column: Int32Array, index = node): number => column[index] ?? NaN;
  const isIndex = (value: number, size: number): boolean => value >= NONE && value < size;
  const [owner, guard] = [at(ir.owner), at(ir.guard)];
  const operands = ir.operands.subarray(at(ir.firstOperand), at(ir.firstOperand, node + 1));
  if (!(at(ir.firstOperand) <= at(ir.firstOperand, node + 1))) return 'its operands run backwards';
  if (!operands.every((one) => isIndex(one, ir.op.length))) return 'an operand is out of range';
  if (!isIndex(at(ir.name), ir.strings.length)) return 'its name is out of range';
  if (!(at(ir.start) >= 0 && at(ir.start) <= at(ir.end) && at(ir.end) <= length)) {
    return 'its span is not inside the text';
  }
  if (node === 0 ? owner !== NONE : owner >= node || ir.op[owner] !== Op.Function) {
    return 'its owner is no earlier function';
  }
  const isGuard = ir.op[guard] === Op.Guard || ir.op[guard] === Op.Either;
  return guard === NONE || (guard < node && isGuard) ? undefined : 'its guard is no earlier guard';
}

/** The first thing that the analyzer relies on and that does not hold. */
export function brokenInvariant(ir: ModuleIr, text: string): string | undefined {
  if (ir.op[0] !== Op.Function) return 'node 0 is no function';
  if (ir.op[ir.exports] === undefined) return 'the exports are no node';
  if (ir.faults.some(({ node }) => ir.op[node] === undefined)) return 'a fault is at no node';
  for (const [node, op] of ir.op.entries()) {
    const broken = brokenAt(ir, node, text.length);
    if (broken) return `${ir.language} ${Op[op]}: ${broken}`;
  }
  return undefined;
}
