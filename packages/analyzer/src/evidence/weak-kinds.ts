import { groupBy } from '@bug-hunter/contracts/internal';
import { languageNamed } from '../languages.js';
import { languagesOf, type RuleDescription } from '../rule-description.js';
import { Confidence } from './confidence.js';

/** Each basis on which a rule gives only hypotheses, with its languages unless it is so in all. */
export function weakKindsOf(rule: RuleDescription): string[] {
  const languages = languagesOf(rule);
  const weak = languages.flatMap((language) =>
    new Confidence(language).weakBases(rule.id).map((basis) => ({ basis, language })),
  );
  return [...groupBy(weak, ({ basis }) => basis)].map(([basis, some]) => {
    const titles = some.map(({ language }) => languageNamed(language).title);
    return `\`${basis}\`${some.length < languages.length ? ` in ${titles.join(' and ')}` : ''}`;
  });
}
