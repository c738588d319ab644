import { RULES } from '@bug-hunter/analyzer';
import { groupBy, type Finding, type Mask } from '@bug-hunter/contracts/internal';
import { findQuote, isSameBug } from '@bug-hunter/core-state/internal';
import type { RetrievalHypothesis } from '@bug-hunter/retrieval-planner';
import { placed, placeOf, sliceFile } from '@bug-hunter/review/internal';
import type { Setting } from '@bug-hunter/review';
import type { Lead, Library, Slice } from '@bug-hunter/review/internal';
import { createTokenCounter } from '@bug-hunter/sources';
import { Reading } from '../by-route/reading.js';
import type { ReviewerOptions } from '../reviewer-options.js';
import type { Hunt } from './hunt.js';
import { hypothesesFor, inRoot } from './leads.js';
import type { Retriever } from './retrieve-context.js';

const PLACES_PER_LEAD = 6;

/** What the roles work with, from what the scan has read. */
export async function reviewSetting(
  hunt: Hunt,
  { examples, unseenReads }: ReviewerOptions,
): Promise<Setting> {
  const { run, policy, repository, library, routes, depth = 'full', diff } = hunt;
  const { mask } = hunt.secrets;
  const { maxSourceTokens } = policy.packing;
  const reading = routes && new Reading(routes, run.chunks, { library, maxSourceTokens, mask });
  const slices = depth === 'findings' ? undefined : await sliceOversized(hunt, library, reading);
  // It is judged with the code that the Hunter has just read, wherever its file is kept.
  const chunkOf = (finding: Finding): string | undefined =>
    reading?.chunkShowing(placed(finding)) ?? run.chunkFor(finding);
  const ofRules = run.findings().filter(({ ruleId }) => ruleId !== undefined);
  const findings = groupBy(ofRules, chunkOf);
  const leadsOf = (chunkId: string): Lead[] => {
    const all = hypothesesFor(hunt, chunkId).map((one) =>
      asLead(one, library, repository.snapshot.root),
    );
    if (!reading?.of(chunkId)) return all;
    return all.filter(
      (lead) => !reading.take(lead, chunkId) && !diff?.oldHypotheses.has(lead.id ?? ''),
    );
  };
  const leads = new Map(run.chunks.map(({ id }) => [id, leadsOf(id)]));
  return {
    ...{ library, policy, depth, examples, unseenReads },
    ...ledgerTests(mask),
    brief: routes && { ...routes.brief, notes: routes.brief.notes.map((note) => mask(note)) },
    findings: (chunkId) => findings.get(chunkId) ?? [],
    parts: (chunkId) => reading?.of(chunkId),
    slices: (chunkId) => slices?.get(chunkId) ?? [],
    leads: (chunkId) => leads.get(chunkId) ?? [],
  };
}

/** The ledger's tests, for a library that is masked already. */
export function ledgerTests(mask: Mask): Pick<Setting, 'mask' | 'findQuote' | 'isSameBug'> {
  return {
    mask,
    isSameBug,
    findQuote(quote, text, within) {
      const found = findQuote(quote, { lines: text, shown: text }, within, mask);
      return found && { start: found.start, end: found.end };
    },
  };
}

/** The slices that retrieval chose. A whole file that is merely a neighbour is left to the tools. */
export async function retrievedSlices(
  hunt: Hunt,
  retriever: Retriever,
  { id, files }: { id: string; files: readonly string[] },
): Promise<Slice[]> {
  const { selected } = await retriever.plan(files, hypothesesFor(hunt, id));
  return selected.flatMap(({ file, slices, mandatory, oversized }) => {
    if (slices.length > 0) return slices.map((s) => ({ file, start: s.lineStart, end: s.lineEnd }));
    return mandatory && !oversized ? [{ file, start: 1, end: Infinity }] : [];
  });
}

async function sliceOversized(
  { run, policy }: Hunt,
  library: Library,
  reading: Reading | undefined,
): Promise<Map<string, Slice[]> | undefined> {
  const oversized = run.chunks.filter((chunk) => chunk.oversized && !reading?.of(chunk.id));
  const { maxSourceTokens } = policy.budgetPolicy;
  if (oversized.length === 0 || maxSourceTokens === null) return undefined;
  const counter = await createTokenCounter();
  try {
    const cut = (file: string): Slice[] =>
      sliceFile(library, file, maxSourceTokens, (text) => counter.count(text));
    return new Map(oversized.map(({ id, files }) => [id, files.flatMap(cut)]));
  } finally {
    counter.close();
  }
}

function asLead(
  hypothesis: RetrievalHypothesis & { question?: string; ruleId?: string },
  library: Library,
  root: string,
): Lead {
  const { file, lines, claim, question, runtimeTrigger, trace, files, crossReferences } =
    hypothesis;
  const own = file ? [lines ? `${file}:${lines}` : file] : (files ?? []);
  const steps = trace?.map(({ location: at }) => `${at.file}:${at.startLine}`);
  const places = [...own, ...(steps ?? crossReferences ?? [])]
    .map(placeOf)
    .map((at) => ({
      ...at,
      file: inRoot(root, at.file),
    }))
    .filter((at) => library.text(at.file))
    .slice(0, PLACES_PER_LEAD);
  const [at] = places;
  // The code carries no line numbers, so a lead shows its line.
  const code = at && lines ? library.text(at.file)?.line(at.start).trim().slice(0, 200) : undefined;
  const where = at && (code ? `${at.file}:${at.start} \`${code}\`` : at.file);
  const text = [where, claim, question, runtimeTrigger].filter(Boolean).join(' ');
  const rule = RULES.find(({ id }) => id === hypothesis.ruleId);
  const kind = rule && {
    category: rule.category,
    severity: rule.severity,
    cwe: rule.cwe,
    stride: rule.stride,
  };
  return { places, text, kind, ...(typeof hypothesis.id === 'string' && { id: hypothesis.id }) };
}
