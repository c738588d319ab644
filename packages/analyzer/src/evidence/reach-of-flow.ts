import type { Claim, Severity } from '@bug-hunter/contracts';
import { REACHES } from '@bug-hunter/contracts/internal';
import type { FlowStory } from './flow-story.js';

const FOR_TRUSTED: Readonly<Record<Severity, Severity>> = {
  Critical: 'Medium',
  High: 'Medium',
  Medium: 'Low',
  Low: 'Low',
};

export function severityAt(reach: Claim['reach'], severity: Severity): Severity {
  if (reach === 'role' || reach === 'local') return FOR_TRUSTED[severity];
  return reach === 'user' && severity === 'Critical' ? 'High' : severity;
}

const exposure = ({ reach = 'unknown' }: FlowStory): number => REACHES.indexOf(reach);

/**
 * A search stops at the first source, and a less guarded one may reach the same sink. Where the
 * others cannot be listed, who can reach it is not known.
 */
export function mostExposed(first: FlowStory, others: () => FlowStory[] | undefined): FlowStory {
  if (exposure(first) <= REACHES.indexOf('unknown') || first.questions.length > 0) return first;
  const all = others()?.filter(({ isRemote, questions }) => isRemote && questions.length === 0);
  if (!all) return { ...first, reach: 'unknown' };
  return all.reduce((best, one) => (exposure(one) < exposure(best) ? one : best), first);
}
