import { isAbsolute, relative } from 'node:path';
import type { CodeIndex } from '@bug-hunter/code-index';
import { normalizePath } from '@bug-hunter/contracts';
import type { Run } from '@bug-hunter/core-state';
import { planRetrieval } from '@bug-hunter/retrieval-planner';
import type { RetrievalHypothesis, RetrievalPlan } from '@bug-hunter/retrieval-planner';
import type { TokenCounter } from '@bug-hunter/sources';
import type { Sources } from './read-sources.js';

/** The user's hypotheses that name one of these files. One that names no file is for every chunk. */
export function leadsFor(
  leads: readonly RetrievalHypothesis[],
  files: readonly string[],
  root: string,
): RetrievalHypothesis[] {
  const isHere = (given: string): boolean => {
    const path = given.replace(/:\d+(?:-\d+)?$/, '');
    return files.includes(normalizePath(isAbsolute(path) ? relative(root, path) : path));
  };
  return leads.filter(({ file, files: others }) => {
    const named = [...(file ? [file] : []), ...(others ?? [])];
    return named.length === 0 || named.some(isHere);
  });
}

/** Without other workers' claims about the chunk, which depend on who finished first. */
export function analyzerHypotheses(run: Run, chunkId: string): RetrievalHypothesis[] {
  return run.hypotheses(chunkId).filter(({ id }) => !id.startsWith('lead-'));
}

/** The chunk's files whole, then the slices of other files that bear on it. */
export function retrieveContext(
  files: readonly string[],
  hypotheses: readonly RetrievalHypothesis[],
  budgets: RetrievalPlan['budgets'],
  from: { root: string; index: CodeIndex; sources: Sources; counter: TokenCounter },
  now: (() => number) | undefined,
): RetrievalPlan {
  const { root, index, sources, counter } = from;
  return planRetrieval({
    ...budgets,
    index,
    hypotheses,
    mandatoryFiles: files,
    root,
    readSource: (path) => sources.all.get(path)?.result.text,
    countTokens: (text) => counter.count(text),
    now,
  });
}
