import { resolve } from 'node:path';
import { BugHunterError, openStateFolder, type Mask } from '@bug-hunter/contracts/internal';
import { latestUnfinishedRun, listRuns, pruneRuns } from '@bug-hunter/core-state';
import { resumeRun, startRun, type Run, type StartOptions } from '@bug-hunter/core-state';
import { buildId } from '../build-id.js';
import { ANALYZER } from '../hunters.js';
import { entriesOf, nameOf } from '../learn/learned-file.js';
import type { Repository } from './open-repository.js';
import type { Plan } from './plan-chunks.js';
import type { Sources } from './read-sources.js';

export interface RunSettings {
  stateDir: string | undefined;
  /** A run's id, or `true` for the root's latest unfinished run. */
  resume: string | boolean;
  toolVersion: string;
  /** A worker's. A resume must have the same. */
  command: string | undefined;
}

interface RunPlace {
  stateDir: string;
  /** The run to resume, if any. */
  resumeId: string | undefined;
}

/** Settles where the run lives before any file is read, so that a mistake is reported at once. */
export function locateRun(
  { host: { cwd, env }, snapshot, notices }: Repository,
  { stateDir: named, resume }: RunSettings,
): RunPlace {
  const stateDir = openStateFolder(named && resolve(cwd, named), env, notices);
  const location = { stateDir, root: snapshot.root };
  if (resume === false) return { stateDir, resumeId: undefined };
  if (resume === true) {
    const latest = latestUnfinishedRun(location);
    // A scan that was stopped while it read files has no run yet, and nothing to lose.
    if (latest === undefined)
      notices.push('There was no unfinished run, so a new one was started.');
    return { stateDir, resumeId: latest?.id };
  }
  if (listRuns(location).some(({ id }) => id === resume)) {
    return { stateDir, resumeId: resume };
  }
  throw new BugHunterError('no-run-to-resume', `${snapshot.root} has no run "${resume}".`, {
    hint: 'A bare --resume takes the latest unfinished run. Put paths before it, not after.',
  });
}

/** Starts the ledger of this run, or takes up an earlier one whose bytes and settings still hold. */
export function openRun(
  { stateDir, resumeId }: RunPlace,
  { host: { now, onProgress }, snapshot, base, config }: Repository,
  sources: Sources,
  { chunks, policy, depth }: Plan,
  mask: Mask,
  { toolVersion, command }: RunSettings,
): Promise<Run> {
  const { include, exclude, rules, models, access, thresholds } = config;
  const hashes = new Map(sources.imports.manifests);
  for (const { path, hash } of sources.all.values()) hashes.set(path, hash);
  const options: StartOptions = {
    stateDir,
    source: snapshot,
    chunks,
    pins: [...hashes].map(([path, hash]) => ({ path, hash })),
    build: {
      id: `${toolVersion} ${buildId()}`,
      hunters: [ANALYZER],
      restated: { review: 'roles', worker: 'workerCommand' },
    },
    settings: {
      paths: snapshot.targets,
      base: base?.against,
      include,
      exclude,
      rules,
      models,
      access,
      learned: config.learned && entriesOf(config.learned).map(nameOf),
      workerCommand: command,
      depth: depth === 'routes' || undefined,
      roles: depth && [depth, policy.reviewerPolicy, policy.earlyStop],
      maxFileBytes: thresholds.maxFileBytes,
      ...policy.limits,
    },
    mask,
    observer: (event) => onProgress({ type: 'ledger', ...event }),
    now,
  };
  if (resumeId !== undefined) return resumeRun({ ...options, id: resumeId });
  pruneRuns({ stateDir, now });
  return startRun(options);
}
