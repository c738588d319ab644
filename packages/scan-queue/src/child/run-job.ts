import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { isNewFinding, type StoredCall } from '@bug-hunter/contracts/internal';
import type { Observer, ScanOptions } from '@bug-hunter/engine';
import { failureOf } from '../errors.js';
import type { Outcome } from '../transitions.js';
import { cloneRepository } from './clone.js';
import { confine } from './confine.js';
import type { Note, ScanJob } from './protocol.js';
import { failureForService, reportForService } from './service-wording.js';

const PROGRESS_MS = 1000;

export interface Channel {
  tell(note: Note): void;
  /** Resolves once the call is in the store. */
  store(call: StoredCall): Promise<void>;
}

interface Place {
  root: string;
  path: string;
  base?: string;
}

/** Every change of stage, and otherwise one event a second. */
function progressObserver({ tell }: Channel): Observer {
  let last = { stage: '', at: 0 };
  return (event) => {
    if (event.type !== 'stage') return;
    const { stage, done, total } = event;
    if (stage === last.stage && performance.now() - last.at < PROGRESS_MS) return;
    last = { stage, at: performance.now() };
    tell({ type: 'progress', progress: { stage, done, total } });
  };
}

async function prepare(job: ScanJob, { tell }: Channel): Promise<Place> {
  const { request } = job;
  if ('path' in request) {
    return { root: await confine(request.path, job), path: request.path, base: request.base };
  }
  tell({ type: 'progress', progress: { stage: 'clone' } });
  const { root, commit, base } = await cloneRepository(request, job);
  tell({ type: 'commit', commit });
  return { root, path: root, base };
}

async function hunterOptions(job: ScanJob, channel: Channel): Promise<Partial<ScanOptions>> {
  const { worker } = job;
  if (worker === undefined) return {};
  if (worker.type === 'model') {
    const { recordedReviewer } = await import('./recorded-reviewer.js');
    return { reviewer: await recordedReviewer(worker, job, channel.store) };
  }
  const { command, concurrency, timeoutMs, maxRetries, backoffMs } = worker;
  return {
    worker: { command, concurrency, timeoutMs, maxRetries, backoffMs },
    env: { ...job.env, ...job.workerEnv },
  };
}

export async function runJob(job: ScanJob, channel: Channel): Promise<Outcome> {
  const { request, scratch, env, verification, toolVersion } = job;
  const { include, exclude, failOn, strict } = request;
  try {
    const { root, path, base } = await prepare(job, channel);
    const { scan } = await import('@bug-hunter/engine');
    const { report, verdict } = await scan({
      // Not the repository, where a command's relative name would find the repository's program.
      cwd: scratch,
      ...{ paths: [path], confineTo: root, base, include, exclude, failOn, strict },
      ...{ outDir: false, stateDir: join(scratch, 'state'), cache: false },
      ...{ verificationPlan: verification?.plan, sandbox: verification?.sandbox },
      ...{ env, toolVersion, threads: 1, onProgress: progressObserver(channel) },
      ...(await hunterOptions(job, channel)),
    });
    // In a clone the base is known only by its commit.
    const against = report.comparison?.against;
    if (against?.kind === 'base' && request.base !== undefined) against.ref = request.base;
    const findings = report.findings.filter(isNewFinding).length;
    const packed = gzipSync(JSON.stringify(reportForService(report)));
    return { type: 'completed', verdict, findings, report: packed };
  } catch (error) {
    return { type: 'failed', error: failureForService(failureOf(error)) };
  }
}
