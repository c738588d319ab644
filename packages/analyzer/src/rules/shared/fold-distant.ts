import { NEAR } from '../../evidence/causes.js';
import type { Lead } from '../../evidence/lead.js';

function sourceOf({ trace, tier, questions, firstCall }: Lead): string | undefined {
  if (tier !== 'traced' || questions?.length || firstCall === undefined) return undefined;
  const { startLine, startColumn } = trace[0]?.location ?? {};
  return `${firstCall}:${startLine}:${startColumn}`;
}

const fileOf = ({ trace }: Lead): string | undefined => trace.at(-1)?.location.file;

/**
 * An unchecked input that one call spreads through a program is one bug with one fix. Its distant sinks
 * become cross-references of the nearest.
 */
export function foldDistant(leads: readonly Lead[]): Lead[] {
  const nearest = new Map<string, Lead>();
  for (const lead of leads.toSorted((a, b) => a.trace.length - b.trace.length)) {
    const source = sourceOf(lead);
    if (source !== undefined && !nearest.has(source)) nearest.set(source, lead);
  }
  const folded = new Map<Lead, Lead[]>();
  const kept = leads.filter((lead) => {
    const first = nearest.get(sourceOf(lead) ?? '');
    if (!first || fileOf(lead) === lead.trace[0]?.location.file) return true;
    const isNear = lead.trace.length <= Math.max(NEAR, first.trace.length);
    if (isNear && fileOf(lead) === fileOf(first)) return true;
    folded.set(first, [...(folded.get(first) ?? []), lead]);
    return false;
  });
  return kept.map((lead) => ({ ...lead, alsoReaches: folded.get(lead) ?? [] }));
}
