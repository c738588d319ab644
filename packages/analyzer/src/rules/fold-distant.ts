import type { TraceStep } from '@bug-hunter/contracts';
import type { Lead } from '../hunt.js';

/** A trace with more steps than this has left the code that received the input. */
const NEAR = 5;

function sourceOf({ trace, tier, questions }: Lead): string | undefined {
  const { file, startLine, startColumn } = trace[0]?.location ?? {};
  return tier === 'traced' && !questions?.length ? `${startLine}:${startColumn}:${file}` : undefined;
}

/**
 * One unchecked input that spreads through a program is one bug with one fix. Its distant sinks
 * become cross-references of the nearest.
 */
export function foldDistant(leads: readonly Lead[]): Lead[] {
  const nearest = new Map<string, Lead>();
  for (const lead of leads.toSorted((a, b) => a.trace.length - b.trace.length)) {
    const source = sourceOf(lead);
    if (source !== undefined && !nearest.has(source)) nearest.set(source, lead);
  }
  const folded = new Map<Lead, TraceStep[]>();
  const kept = leads.filter((lead) => {
    const first = nearest.get(sourceOf(lead) ?? '');
    if (!first || lead.trace.length <= Math.max(NEAR, first.trace.length)) return true;
    folded.set(first, [...(folded.get(first) ?? []), ...lead.trace.slice(-1)]);
    return false;
  });
  return kept.map((lead) => ({ ...lead, alsoReaches: folded.get(lead) ?? [] }));
}
