import { realpathSync } from 'node:fs';
import { packChunks } from '@bug-hunter/chunker';
import type { CodeIndex } from '@bug-hunter/code-index';
import type { Run } from '@bug-hunter/core-state';
import { languageOf, type LeftOutFile } from '@bug-hunter/sources';
import { withinHops } from '../neighbours.js';
import { spellings } from '../risk-order.js';
import { standing } from '../standing.js';
import type { Policy } from './choose-policy.js';
import type { Repository } from './open-repository.js';
import type { Plan } from './plan-chunks.js';
import type { Sources } from './read-sources.js';

export interface Delta {
  /** The changed files and their neighbours. */
  paths: ReadonlySet<string>;
  /** The change holds no source, so analysing nothing leaves nothing out. */
  holdsNoSource: boolean;
}

const NAMED_FILES = 3;

export function deltaScope(
  { snapshot: { root, entries }, notices }: Repository,
  { inScope, leftOut }: Sources,
  index: CodeIndex,
  changedFiles: readonly string[],
  { budgetPolicy: { deltaHops } }: Policy,
  cwd: string,
): Delta {
  const present = new Set(entries.map(({ path }) => path));
  // Git names changed files from the root, wherever it runs.
  const bases = [realpathSync.native(cwd), root];
  const found = changedFiles.map((path) =>
    spellings(root, bases, path).filter((p) => present.has(p)),
  );
  const lost = changedFiles.filter((path, at) => found[at]?.length === 0 && languageOf(path));
  if (lost.length > 0) {
    const named = lost.slice(0, NAMED_FILES).join(', ') + (lost.length > NAMED_FILES ? ', …' : '');
    notices.push(`Changed files that the repository does not hold were not scanned: ${named}`);
  }
  const paths = withinHops(index, found.flat(), deltaHops);
  const sources = [...inScope.values(), ...leftOut.filter(({ outcome }) => outcome !== 'skipped')];
  const holdsNoSource = lost.length === 0 && !sources.some(({ path }) => paths.has(path));
  return { paths, holdsNoSource };
}

/**
 * Adds the neighbours of low-confidence findings to a delta scan, in risk order and within the cap.
 * It rests only on the ledger, so a resumed run grows as an undisturbed one does.
 */
export function expandScope(run: Run, plan: Plan, index: CodeIndex): boolean {
  const { packing, expand, budgetPolicy } = plan.policy;
  const { expansionCap, confidenceThreshold } = budgetPolicy;
  if (plan.delta === undefined || !expand) return false;
  if (run.coverage().some(({ outcome }) => outcome === 'failed')) return false;
  const held = new Set(run.chunks.flatMap(({ files }) => files));
  const added = held.size - plan.chunks.flatMap(({ files }) => files).length;
  const doubtful = standing(run.findings()).filter(
    ({ confidenceScore }) => confidenceScore < confidenceThreshold,
  );
  const near = withinHops(
    index,
    doubtful.map(({ file }) => file),
    1,
  );
  const files = plan.order
    .filter(({ path }) => near.has(path) && !held.has(path))
    .slice(0, Math.max(0, expansionCap - added));
  if (files.length === 0) return false;
  const first = run.chunks.length + 1;
  run.expand(
    packChunks(files, packing).map((chunk, at) => ({ ...chunk, id: `chunk-${first + at}` })),
  );
  return true;
}

/** The sources as the report sees them: what a delta scan did not reach is listed as skipped. */
export function reportedSources(run: Run, sources: Sources, { delta }: Plan): Sources {
  if (delta === undefined) return sources;
  const held = new Set(run.chunks.flatMap(({ files }) => files));
  const outside = ({ path, language }: { path: string; language?: string }): LeftOutFile => ({
    path,
    language,
    outcome: 'skipped',
    reason: 'outside-delta',
    detail: 'it is neither changed nor near a changed file',
  });
  return {
    ...sources,
    inScope: new Map([...sources.inScope].filter(([path]) => held.has(path))),
    leftOut: [
      ...sources.leftOut.map((file) =>
        file.outcome === 'skipped' || delta.paths.has(file.path) ? file : outside(file),
      ),
      ...[...sources.inScope.values()].filter(({ path }) => !held.has(path)).map(outside),
    ],
  };
}
