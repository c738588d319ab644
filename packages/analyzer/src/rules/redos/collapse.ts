import { Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../../resolve/resolution.js';
import { replacementAt } from '../../taint/replacement.js';
import type { Attack } from './attack.js';

/** Whether a text comes from a replacement that leaves the same of a short attack and of a long one. */
export function collapses(r: Resolution, subject: number, attack: Attack): boolean {
  const { program, constants, edges, patterns } = r;
  const site = constants.definition(subject);
  const effect = edges.into
    .get(site)
    .map(({ flow }) => flow?.effect)
    .find((one) => one === 'replace' || one === 'replace-all');
  if (program.op(site) !== Op.Call || effect === undefined) return false;
  const { pattern, text } = replacementAt(r, site, effect === 'replace-all') ?? {};
  if (!pattern || text === undefined) return false;
  // An attack can be sent twice, and between letters, where no trimming reaches it.
  const samples = [4, 8].map((count) =>
    `a${attack.prefix}${attack.pump.repeat(count)}${attack.suffix}a`.repeat(2),
  );
  const [short, long] = patterns.replace(samples, pattern, text) ?? [];
  return short !== undefined && short === long;
}
