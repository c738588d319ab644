import { isAbsolute, relative } from 'node:path';
import { maskFields, normalizePath, type Hypothesis } from '@bug-hunter/contracts/internal';
import type { RetrievalHypothesis } from '@bug-hunter/retrieval-planner';
import type { Hunt } from './hunt.js';

/** A claim that a reviewer of another chunk made. Which there are depends on who finished first. */
export function isStrayClaim({ id }: Hypothesis): boolean {
  return id.startsWith('lead-');
}

/** A path of a hypothesis, as reports spell it. */
export function inRoot(root: string, path: string): string {
  return normalizePath(isAbsolute(path) ? relative(root, path) : path);
}

/** The user's hypotheses that name one of these files. One that names no file is for every chunk. */
export function leadsFor(
  { leads, repository, secrets }: Hunt,
  files: readonly string[],
): RetrievalHypothesis[] {
  const isHere = (given: string): boolean =>
    files.includes(inRoot(repository.snapshot.root, given.replace(/:\d+(?:-\d+)?$/, '')));
  const own = leads.filter(({ file, files: others }) => {
    const named = [...(file ? [file] : []), ...(others ?? [])];
    return named.length === 0 || named.some(isHere);
  });
  return maskFields(own, (text) => secrets.mask(text));
}

/** The analyzer's and the user's hypotheses for a chunk. They are the same in every run. */
export function hypothesesFor(hunt: Hunt, chunkId: string): RetrievalHypothesis[] {
  const { run } = hunt;
  const files = run.chunks.find(({ id }) => id === chunkId)?.files ?? [];
  return [...run.hypotheses(chunkId).filter((one) => !isStrayClaim(one)), ...leadsFor(hunt, files)];
}
