import { RULES } from '@bug-hunter/analyzer';
import { WEAKENED_ACCESS } from '@bug-hunter/analyzer/internal';
import type { PlacedSuppression } from '@bug-hunter/changes';
import { categorySchema, groupBy, type Finding, type Report } from '@bug-hunter/contracts/internal';
import { placeOf } from '@bug-hunter/review/internal';
import type { Config } from '../config.js';
import { unparsable } from './build-report.js';
import type { FateOf } from './earlier-places.js';
import type { Sources } from './read-sources.js';

/** A finding or a hypothesis. */
type Lead = Partial<Finding> & Pick<Finding, 'file' | 'crossReferences'>;

export function isReviewersName(name: string): boolean {
  return /^CWE-\d+$/.test(name) || categorySchema.safeParse(name).success;
}

/** What a comment may call it. A reviewer's hypothesis could become a finding of any name. */
function answersTo({ ruleId, category, cwe }: Lead, name: string): boolean {
  const rule = RULES.find(({ id }) => id === ruleId);
  return [ruleId ?? category ?? name, cwe ?? rule?.cwe].includes(name);
}

/**
 * The comments that are sure to be of no use: all that one names was looked for, and no finding or
 * hypothesis of such a name has a place under it. Any place counts, since a scan of other paths
 * reports a flow at another step.
 */
export function unusedSuppressions(
  comments: readonly PlacedSuppression[],
  { findings, hypotheses, gaps, complete }: Report,
  { all }: Pick<Sources, 'all'>,
  { access }: Pick<Config, 'access'>,
  fateOf: FateOf,
): PlacedSuppression[] {
  // Nothing tells where a silenced flow began, so any file that was lost may hold its source.
  if (comments.length === 0 || !complete || [...all.values()].some(unparsable)) return [];
  const limited = new Set(gaps.map(({ file }) => file));
  const wasSought = (file: string, name: string): boolean => {
    // These two need a base or a policy.
    if (name === WEAKENED_ACCESS.id || (name === 'access-policy' && !access)) return false;
    const rules = RULES.filter(({ cwe }) => cwe === name).map(({ id }) => id);
    const hunters = isReviewersName(name) ? [undefined, ...rules] : [name];
    return hunters.every((ruleId) => fateOf({ file, ruleId }) === 'scanned');
  };
  const places = groupBy(
    [...findings, ...hypotheses].flatMap((lead: Lead) => {
      const own = lead.lines === undefined ? lead.file : `${lead.file}:${lead.lines}`;
      return [own, ...lead.crossReferences].map((place) => ({ ...placeOf(place), lead }));
    }),
    ({ file }) => file,
  );
  return comments.filter(({ file, rules, covers: { first, last } }) => {
    const under = places.get(file)?.filter(({ start, end }) => start <= last && end >= first) ?? [];
    const isIdle = (name: string): boolean =>
      wasSought(file, name) && !under.some(({ lead }) => answersTo(lead, name));
    return !limited.has(file) && rules.every(isIdle);
  });
}
