import { z } from 'zod';
import type { Memo } from '../../analyze.js';
import type { Pattern } from '../../regex/pattern.js';
import { findAttack, type Verdict } from './attack.js';

/** Plain JSON, in which a degree of `null` is exponential. */
const keptSchema = z.union([
  z.enum(['none', 'unknown']),
  z.object({
    prefix: z.string(),
    pump: z.string(),
    suffix: z.string(),
    degree: z.number().nullable(),
  }),
]);

/** The attack on a pattern, which is searched for only once. */
export function verdictOn(pattern: Pattern, memo: Memo): Verdict {
  const key = `redos ${pattern.flags}/${pattern.source}`;
  const known = memo.get(key);
  const kept = known === undefined ? undefined : keptSchema.safeParse(known).data;
  if (typeof kept === 'string') return kept;
  if (kept) return { ...kept, degree: kept.degree ?? Infinity };
  const verdict = findAttack(pattern);
  const isExponential = typeof verdict === 'object' && verdict.degree === Infinity;
  memo.set(key, isExponential ? { ...verdict, degree: null } : verdict);
  return verdict;
}
