import { NONE, Op } from '@bug-hunter/code-index/internal';
import { all, type Knowledge } from '../checks/knowledge.js';
import type { Resolution } from '../resolve/resolution.js';
import { SAFE, UNREAD, matching, ruleNamed } from './rules-of-fields.js';
import type { SchemaReader } from './schemas.js';

/** What the `inputs` beside the `fn` of a Sails action show about one of them. */
export function declaredInput(
  { program, constants, uses }: Resolution,
  reader: SchemaReader,
  handler: number,
  [name = '']: readonly string[],
): Knowledge | undefined {
  const field = uses.of(handler).find((at) => program.is(at, Op.Define, 'fn'));
  const inputs = reader.option(program.operand(field ?? NONE, 0), 'inputs');
  if (inputs === NONE) return undefined;
  const rules = reader.option(inputs, name);
  const rule = (key: string): number => reader.option(rules, key);
  return all([
    ruleNamed(constants.text(rule('type')) ?? ''),
    rule('isIn') === NONE && rule('isUUID') === NONE ? undefined : SAFE,
    rule('regex') === NONE ? undefined : matching(constants.regex(rule('regex'))),
    rule('custom') === NONE ? undefined : UNREAD,
  ]);
}
