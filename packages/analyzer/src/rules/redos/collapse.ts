import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Pattern } from '../../regex/pattern.js';
import type { Resolution } from '../../resolve/resolution.js';
import { replacementAt, type Replacement } from '../../taint/replacement.js';
import type { Attack } from './attack.js';

const MAX_CHANGES = 6;
const TRIM: Replacement = { pattern: { source: '^\\s+|\\s+$', flags: 'g' }, text: '' };

/** The replacements that a text has just been through, in order. */
function changesBefore(r: Resolution, subject: number): Replacement[] {
  const { program, constants, edges } = r;
  const changes: Replacement[] = [];
  let site = constants.definition(subject);
  for (let steps = 0; steps < MAX_CHANGES && program.op(site) === Op.Call; steps++) {
    const name = program.spelling(site);
    const edge = edges.into.get(site).find(({ flow }) => flow?.effect?.startsWith('replace'));
    const isTrim = /^(?:trim|strip)$/.test(name) && program.argument(site, 0) === NONE;
    const change = isTrim ? TRIM : edge && replacementAt(r, site, edge.flow?.effect !== 'replace');
    if (change?.text !== undefined) changes.unshift(change);
    else if (!/^(?:toLowerCase|lower)$/.test(name)) break;
    site = constants.definition(edge?.from ?? program.operand(site, 1));
  }
  return changes;
}

/**
 * The attack as it must be sent to survive the replacements just before the search. Nothing if they
 * leave the same of a short attack and of a long one.
 */
export function surviving(
  r: Resolution,
  subject: number,
  pattern: Pattern,
  attack: Attack,
): Attack | undefined {
  const changes = changesBefore(r, subject);
  const { prefix, pump, suffix } = attack;
  const left = (sent: Attack, count: number): string =>
    changes.reduce(
      (text, change) => r.patterns.replace([text], change.pattern, change.text ?? '')?.[0] ?? text,
      sent.prefix + pump.repeat(count) + sent.suffix,
    );
  // It can be sent between letters, where no trimming reaches it, and after a short one.
  const ended = { ...attack, suffix: `${suffix}a` };
  const between = { ...ended, prefix: `a${prefix}` };
  const second = { ...ended, prefix: `a${prefix}${pump}${suffix}aa${prefix}` };
  const forms = pattern.source.startsWith('^') ? [attack, ended] : [attack, ended, between, second];
  const intact = forms.find((sent) => left(sent, 8).includes(prefix + pump.repeat(8) + suffix));
  return intact ?? (left(second, 4) === left(second, 8) ? undefined : attack);
}
