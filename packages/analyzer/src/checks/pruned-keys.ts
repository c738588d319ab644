import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';

/** An earlier `record.pop(key)` or `del record[key]` whose key comes from a loop, or `NONE`. It may leave only allowed keys. */
export function pruningBefore({ program, uses, language }: Resolution, record: number): number {
  if (!language.hasPythonObjects || program.op(record) !== Op.Read) return NONE;
  const isOfLoop = (key: number): boolean => {
    const made = program.origin(key);
    return program.op(made) === Op.Key || program.isElement(made);
  };
  const prunes = (node: number): boolean =>
    program.op(node) === Op.Index
      ? isOfLoop(program.operand(node, 1)) &&
        uses.of(node).some((at) => program.is(at, Op.Operator, 'delete'))
      : program.is(node, Op.Call, 'pop') &&
        (program.flag(node) & Flag.Discarded) !== 0 &&
        isOfLoop(program.argument(node, 0));
  const names = new Set([program.origin(record)]);
  for (const name of names) {
    for (const user of uses.of(name)) {
      if (user >= record || program.owner(user) !== program.owner(record)) continue;
      if (program.op(user) === Op.Read) names.add(user);
      else if (prunes(user)) return user;
    }
  }
  return NONE;
}
