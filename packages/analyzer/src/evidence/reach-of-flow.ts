import { byReach, needsTrust, type Claim, type Severity } from '@bug-hunter/contracts/internal';
import type { FlowStory } from './flow-story.js';

const FOR_TRUSTED: Readonly<Record<Severity, Severity>> = {
  Critical: 'Medium',
  High: 'Medium',
  Medium: 'Low',
  Low: 'Low',
};

export function severityAt(reach: Claim['reach'], severity: Severity): Severity {
  if (needsTrust({ reach })) return FOR_TRUSTED[severity];
  return reach === 'user' && severity === 'Critical' ? 'High' : severity;
}

/**
 * A search stops at the first source, and a less guarded one may reach the same sink. Where the
 * others cannot be listed, who can reach it is not known.
 */
export function mostExposed(first: FlowStory, others: () => FlowStory[] | undefined): FlowStory {
  if (byReach(first, { reach: 'unknown' }) <= 0 || first.questions.length > 0) return first;
  const all = others()?.filter(({ isRemote, questions }) => isRemote && questions.length === 0);
  if (!all) return { ...first, reach: 'unknown' };
  return all.reduce((best, one) => (byReach(one, best) < 0 ? one : best), first);
}
