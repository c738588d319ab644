import { realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { factCardSchema } from '@bug-hunter/contracts';
import { normalizePath, openCacheFolder, sha256 } from '@bug-hunter/contracts/internal';
import type { FactCard, Task } from '@bug-hunter/contracts';
import type { Run } from '@bug-hunter/core-state';
import { evidenceKey, openEvidenceCache } from '@bug-hunter/evidence-cache';
import type { EvidenceCache, EvidenceDescriptor } from '@bug-hunter/evidence-cache';
import { z } from 'zod';
import type { ScanOptions } from '../options.js';
import { VERSION } from '../version.js';
import type { Policy } from './choose-policy.js';
import type { Repository } from './open-repository.js';
import type { Sources } from './read-sources.js';

const CACHE_ENTRY = /^[0-9a-f]{2}\/[0-9a-f]{64}\.json$/;

export interface AnswerCache {
  answer(task: Task): unknown;
  /** The fact card of the same bytes, however the rest of the repository has changed. */
  facts(task: Task): FactCard | undefined;
  /** Stores the ledger's answers to these tasks, unless the repository changed under the workers. */
  keep(tasks: readonly Task[]): void;
}

/** What a task's answer rests on beside the repository. */
export type Question = (task: Task) => Pick<EvidenceDescriptor, 'hypothesis' | 'options' | 'model'>;

export function openCacheStore(
  { notices }: Repository,
  limits: Policy['cachePolicy'],
  { cache: settings = {}, cwd, env = {}, now }: ScanOptions,
): { store: EvidenceCache; directory: string } | undefined {
  if (settings === false) return undefined;
  const directory = openCacheFolder(settings.dir && resolve(cwd, settings.dir), env, notices);
  const store = openEvidenceCache({
    directory,
    maxEntries: limits.maximumEntries,
    maxBytes: limits.maximumBytes,
    maxAgeDays: limits.maximumAgeDays,
    now,
  });
  return { store, directory };
}

export function openAnswerCache(
  run: Run,
  repository: Repository,
  { all }: Sources,
  limits: Policy['cachePolicy'],
  asked: Question,
  options: ScanOptions,
): AnswerCache | undefined {
  const { toolVersion = VERSION } = options;
  const opened = openCacheStore(repository, limits, options);
  if (opened === undefined) return undefined;
  const { store: cache, directory } = opened;
  const { notices } = repository;
  const digest = (): string => wholeSnapshot(repository, directory, options);
  const indexHash = digest();

  const about = ({ files }: Task): Omit<EvidenceDescriptor, 'role'> => ({
    protocolVersion: toolVersion,
    sources: files.map((path) => ({ path, hash: all.get(path)?.hash ?? '' })),
  });
  const answerKey = (task: Task): string =>
    evidenceKey({ ...about(task), ...asked(task), role: task.role, indexHash });
  const factsKey = (task: Task): string =>
    evidenceKey({ ...about(task), role: 'fact-card', model: asked(task).model });

  return {
    answer: (task) => cache.get(answerKey(task), z.json()),
    facts: (task) => cache.get(factsKey(task), factCardSchema),
    keep(tasks): void {
      if (tasks.length === 0) return;
      if (run.verify().length > 0 || digest() !== indexHash) {
        notices.push('No answer was cached: the repository changed while the workers ran.');
        return;
      }
      const results = tasks.flatMap((task) => {
        const answer = run.task(task.id)?.answer;
        if (answer === undefined) return [];
        const { facts } = z.object({ facts: factCardSchema.optional() }).parse(answer);
        const stored = cache.set(answerKey(task), answer);
        return facts ? [stored, cache.set(factsKey(task), facts)] : [stored];
      });
      const refused = results.find((result) => !result.stored);
      if (refused) notices.push(`Some answers were not cached: ${refused.reason}`);
    },
  };
}

/** A command may read any file, source or not, so its answers rest on all but our own. */
export function wholeSnapshot(
  { snapshot }: Repository,
  cacheFolder: string,
  { cwd, cache, stateDir }: ScanOptions,
): string {
  const here = realpathSync.native(cwd);
  const inRoot = (path: string): string =>
    normalizePath(relative(snapshot.root, resolve(here, path)));
  const outputs = new Set(cache ? cache.outputs?.map(inRoot) : []);
  const entries = `${inRoot(realpathSync.native(cacheFolder))}/`;
  const runs = stateDir === undefined ? undefined : `${inRoot(`${stateDir}/runs`)}/`;
  const isOurs = (path: string): boolean =>
    outputs.has(path) ||
    (path.startsWith(entries) && CACHE_ENTRY.test(path.slice(entries.length))) ||
    (runs !== undefined && path.startsWith(runs));
  const rows = snapshot.entries
    .filter(({ path }) => !isOurs(path))
    .map(({ path }) => {
      const result = snapshot.hash(path);
      return [path, result.ok ? result.hash : result.reason];
    });
  return sha256(JSON.stringify(rows));
}
