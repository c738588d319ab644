import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import { wordsOf } from '../../program/words.js';

const DATABASE =
  /^(?:c|tx|trx|cnx)(?: \d)?$|\b(?:cur|curs|con|objects|pg)\b|(?:cursor|conn|connection|db|database|session|pool|sql|sqlite)\b|^(?:a?sync )?engine$/;
export const STATEMENT = /\b(?:select|insert|update|delete|drop|create|alter|where)\s/i;

/** Every driver has an `execute`, but so has much else: the receiver or the text must tell. */
export function varietyOf(
  { program, constants }: Resolution,
  { site, node, row }: Sink,
): string | undefined {
  if (row.variety === 'statement')
    return STATEMENT.test(constants.template(node)) ? undefined : 'any-receiver';
  if (row.variety !== 'any-receiver') return row.variety;
  const receiver = wordsOf(program.spelling(program.operand(site, 1)));
  return DATABASE.test(receiver) || STATEMENT.test(constants.template(node))
    ? undefined
    : row.variety;
}
