import { Flag, Op } from '@bug-hunter/code-index/internal';
import type { Channel } from '../models/schema.js';
import type { Resolution } from '../resolve/resolution.js';
import { fieldsAlong, sentName } from '../resolve/types/struct-fields.js';

/** Whether the value is declared as a number or the like, is an error, or is the reply. */
export function endsInput(r: Resolution, node: number): boolean {
  const { program, language, types, library } = r;
  if (!language.isTyped) return false;
  if (r.isA(node, 'ResponseWriter')) return true;
  if (program.op(node) === Op.Member) return types.isScalarField(node);
  if (program.op(node) === Op.Parameter) return program.flag(node) === Flag.Scalar;
  return program.isCall(node) && library.entries.has(node) && r.isA(node, 'Error');
}

/** The name by which the field `step` of a record of inputs is sent. */
export function nameOfInput(r: Resolution, record: number, step: number, channel: Channel): string {
  const [field] = r.language.isTyped ? fieldsAlong(r, record, [step]) : [];
  return field ? sentName(r, field.define, { channel }) : r.program.string(step);
}
