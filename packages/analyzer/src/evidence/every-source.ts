import type { FindingSource } from '@bug-hunter/contracts/internal';
import type { FlowStory } from './flow-story.js';
import { placeOf, type Lead } from './lead.js';
import type { Locator } from './locator.js';

export type Retelling = Pick<Lead, 'claim' | 'trace' | 'trigger' | 'tier' | 'reach'> & {
  source: FindingSource;
};

const startOf = ({ trace, source }: FlowStory): string => `${placeOf(trace[0])} ${source.input}`;

/**
 * A lead as each of its sources tells it, and as each sink that was folded into it does. Gives
 * nothing unless all are known: a part would make old sources look new.
 */
export function retellings(
  lead: Lead,
  locator: Locator,
  inScope: (path: string) => boolean,
): Retelling[] | undefined {
  const siblings = lead.told?.siblings();
  if (lead.told === undefined || siblings === undefined) return undefined;
  const own = lead.told.story;
  // A rule may have carried the trace on past the sink, such as into a template.
  const tail = lead.trace.slice(own.trace.length - 1);
  const all = new Map<string, Retelling>([[startOf(own), { ...lead, source: own.source }]]);
  for (const story of siblings) {
    const isReported = story.trace.some(({ location }) => inScope(location.file));
    if (!isReported || story.questions.length > 0 || all.has(startOf(story))) continue;
    all.set(startOf(story), {
      ...story,
      claim: lead.claim.replace(own.subject, story.subject),
      trigger: lead.trigger.replace(own.trigger, () => story.trigger),
      trace: [...story.trace.slice(0, -1), ...tail],
    });
  }
  const folded = (lead.alsoReaches ?? []).flatMap((other): Retelling[] => {
    const reaches = locator.symbol(other.node) ?? locator.file(other.node);
    return other.told ? [{ ...other, source: { ...other.told.story.source, reaches } }] : [];
  });
  return [...all.values(), ...folded];
}
