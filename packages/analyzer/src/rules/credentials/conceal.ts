import { Op } from '@bug-hunter/code-index/internal';
import type { RuleContext } from '../../rule-context.js';
import { sinksOf, valuesAt } from '../shared/sinks.js';
import { inUse } from './in-use.js';
import { STOCK_PASSWORD, textsAt } from './named-secrets.js';

const SHORTEST = 4;

/**
 * Masks each string that a library takes as a secret, wherever the same text is written. Such a
 * string has no shape that `maskSecrets` could know. This runs before every rule, and also when
 * this one is off, because any trace may cross the line.
 */
export function concealCredentials(cx: RuleContext): void {
  const { locator } = cx;
  const { program } = cx.r;
  // The rule passes over what looks like a placeholder, and over fallbacks, but they may be real.
  const unreported = sinksOf(cx.r, 'credential')
    .flatMap((sink) => valuesAt(cx.r, sink))
    .flatMap((node) => textsAt(cx.r, node))
    .filter((node) => program.text(node).length >= SHORTEST);
  const given = [...inUse(cx).map(({ node }) => node), ...unreported];
  const secret = given.filter((node) => !STOCK_PASSWORD.test(program.text(node)));
  const texts = new Set(secret.map((node) => program.name(node)));
  const copies = program.nodes(Op.String).filter((node) => texts.has(program.name(node)));
  locator.conceal([...given, ...copies]);
}
