import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../../resolve/resolution.js';

const MAX_VALUES = 200;
const LOOKS_UP = /^(?:get|getenv|pop|has|set|setdefault|delete|getItem|setItem)$/;

/** A node that does something with a value. `user` is `NONE` where the lowering has used it up, as a key. */
export interface Destination {
  user: number;
  value: number;
}

/**
 * Where a value goes, through variables and choices. `onward` gives the nodes in which it lives on
 * after a user, or nothing for a destination. Gives nothing when there are too many to tell.
 */
export function destinationsOf(
  { program, uses }: Resolution,
  start: number,
  onward: (destination: Destination) => readonly number[] | undefined = () => undefined,
): Destination[] | undefined {
  const found: Destination[] = [];
  const values = new Set([start]);
  for (const value of values) {
    if (values.size > MAX_VALUES) return undefined;
    const users = uses.of(value);
    const isNamed = program.op(value) === Op.Read && program.name(value) !== NONE;
    if (users.length === 0 && isNamed) found.push({ user: NONE, value });
    for (const user of users) {
      const op = program.op(user);
      if (op === Op.Guard || op === Op.Annotate || op === Op.Declare) continue;
      const isChoice = op === Op.Read || op === Op.Import || program.choices(user) !== undefined;
      const next = isChoice ? [user] : onward({ user, value });
      if (next) for (const one of next) values.add(one);
      else found.push({ user, value });
    }
  }
  return found;
}

/** Whether the value only says which entry of a mapping is meant. */
export function isKey({ program }: Resolution, { user, value }: Destination): boolean {
  const op = program.op(user);
  if (op === Op.Index) return program.operand(user, 1) === value;
  if (op === Op.StoreIndex) return program.operand(user, 2) === value;
  if (op === Op.Operator) return program.text(user) === 'in' && program.operand(user, 0) === value;
  if (op !== Op.Call) return user === NONE;
  return LOOKS_UP.test(program.spelling(user)) && program.argument(user, 0) === value;
}
