import { Op, laterResult } from '@bug-hunter/code-index/internal';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import { isLiteral } from './library-facts.js';

/** Whether nothing looks at the outcome of a call that gives a token even when it is forged. */
function ignoresOutcome({ program, uses, bodies }: Resolution, call: number): boolean {
  const hasError = uses.of(call).some((user) => program.is(user, Op.Member, laterResult(1)));
  const isHandedOn = uses.some(
    [call],
    [Op.Read],
    (user, used) =>
      program.op(user) === Op.Return ||
      program.operand(user, 1) === used ||
      program.arguments(user).includes(used),
  );
  const asks = (at: number): boolean => program.is(at, Op.Member, 'Valid');
  return !hasError && !isHandedOn && !bodies.within(program.owner(call)).some(asks);
}

/** Whether a call that can verify a token is used so that it only decodes one. */
export function skipsSignature(r: Resolution, { row, site }: Sink): boolean {
  const { program } = r;
  if (row.variety === 'fallible') return ignoresOutcome(r, site);
  const switchesOff = (option: number): boolean =>
    r.isA(option, 'SignatureOption') &&
    isLiteral(r, program.argument(program.origin(option), 0), 'false');
  return row.variety === 'optional' && program.arguments(site).some(switchesOff);
}
