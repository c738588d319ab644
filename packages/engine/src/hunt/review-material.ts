import { LineMap, type Mask } from '@bug-hunter/contracts';
import { compareText, groupBy } from '@bug-hunter/contracts/internal';
import { findQuote, isSameBug } from '@bug-hunter/core-state/internal';
import type { RetrievalHypothesis } from '@bug-hunter/retrieval-planner';
import { placeOf, sliceFile } from '@bug-hunter/review/internal';
import type { Lead, Library, Setting, Slice } from '@bug-hunter/review';
import { createTokenCounter } from '@bug-hunter/sources';
import { globFilter, textToReview } from '@bug-hunter/sources/internal';
import type { ReviewerOptions } from '../reviewer-options.js';
import type { Hunt } from './hunt.js';
import { hypothesesFor, inRoot } from './leads.js';
import type { Retriever } from './retrieve-context.js';

const PLACES_PER_LEAD = 6;

/** What the roles work with, from what the scan has read. */
export async function reviewSetting(
  hunt: Hunt,

  { depth = 'full', examples, unseenReads }: ReviewerOptions,
): Promise<Setting> {
  const { run, policy, repository } = hunt;
  const library = libraryOf(hunt);
  const slices = depth === 'full' ? await sliceOversized(hunt, library) : undefined;
  const ofRules = run.findings().filter(({ ruleId }) => ruleId !== undefined);
  const findings = groupBy(ofRules, (finding) => run.chunkFor(finding));
  const leads = new Map<string, Lead[]>();
  return {
    ...{ library, policy, depth, examples, unseenReads },
    ...ledgerTests(hunt.secrets.mask),
    findings: (chunkId) => findings.get(chunkId) ?? [],
    slices: (chunkId) => slices?.get(chunkId) ?? [],
    leads(chunkId): Lead[] {
      const found =
        leads.get(chunkId) ??
        hypothesesFor(hunt, chunkId).map((one) => asLead(one, library, repository.snapshot.root));
      leads.set(chunkId, found);
      return found;
    },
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

/** A file that the user excluded is parsed for its flows, but must not leave the machine. */
function libraryOf({ sources, secrets, index, repository }: Hunt): Library {
  const isExcluded = globFilter({ exclude: repository.config.exclude });
  const withheld = new Set([
    ...sources.leftOut.map(({ path }) => path),
    ...[...sources.all.keys()].filter(isExcluded),
  ]);
  const texts = new Map<string, LineMap>();
  return {
    paths: [...sources.all.keys()].filter((path) => !withheld.has(path)).sort(compareText),
    text(path): LineMap | undefined {
      const text = withheld.has(path) ? undefined : sources.all.get(path)?.result.text;
      if (text !== undefined && !texts.has(path)) {
        texts.set(path, new LineMap(textToReview(path, text, secrets.shown(path))));
      }
      return texts.get(path);
    },
    symbols: (path) => (withheld.has(path) ? [] : (index.files[path]?.symbols ?? [])),
  };
}

async function sliceOversized(
  { run, policy }: Hunt,
  library: Library,
): Promise<Map<string, Slice[]> | undefined> {
  const oversized = run.chunks.filter((chunk) => chunk.oversized);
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
  hypothesis: RetrievalHypothesis & { question?: string },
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
  return { places, text: [where, claim, question, runtimeTrigger].filter(Boolean).join(' ') };
}
