import { realpathSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { BugHunterError, decode, validateInput, type Snapshot } from '@bug-hunter/contracts';
import { resumeRun } from '@bug-hunter/core-state';
import { languageOf, openSnapshot } from '@bug-hunter/sources';
import { withoutCalls } from '../budgeted-reviewer.js';
import { describe } from '../coverage.js';
import { openReviewSession } from '../hunt/review-session.js';
import type { ScanOptions } from '../options.js';
import type { ReviewSession, ReviewerOptions } from '../reviewer-options.js';
import { scan, type ScanResult } from '../scan.js';
import { VERSION } from '../version.js';
import type { AgentPlace, AgentStartOptions } from './api.js';
import { keepMaterial, keptMaterialSchema, restoreMaterial } from './kept-material.js';
import { ReviewStore, keptOptionsSchema } from './review-store.js';
import type { KeptOptions, ReviewHeader } from './review-store.js';

/** Agents' hosts cut long output, so tasks are far smaller than a model's. */
const SOURCE_TOKENS = 6_000;
/** What a review of release 0.1.0 had, if it records no size. */
const UNRECORDED_SOURCE_TOKENS = 8_000;
const CONTEXT_TOKENS = 2_000;
const RETRIES = { maxRetries: 3, backoffMs: 0 };
const BUSY = { tries: 300, pauseMs: 200 };
const MOVED = new Set(['source-drift', 'scope-changed', 'settings-changed']);
const RESTORE = 'Nothing was stored. Undo that change and try again, or start a new review.';

/** Runs a scan up to its review, and leaves the run open with what its tasks need. */
export async function beginScan(given: AgentStartOptions): Promise<ReviewHeader> {
  const cwd = realpathSync.native(given.cwd);
  const { maxSourceTokens = SOURCE_TOKENS } = given;
  const options = validateInput({ ...given, cwd, maxSourceTokens }, keptOptionsSchema, {
    name: 'An option',
  });
  const store = new ReviewStore(given);
  const sourceFiles = sourcesOf(await snapshotOf(given, options));
  const pause = new Error('The review is left to an agent.');
  let header: ReviewHeader | undefined;
  await scan(
    scanOptions(given, options, async ({ run }, material) => {
      const { id, snapshotDigest } = run;
      const { now = Date.now, toolVersion = VERSION } = given;
      const about = { toolVersion, run: id, root: material.root, snapshotDigest, options };
      header = { schemaVersion: 1, ...about, startedAt: now() };
      store.prune();
      store.save(header, await keepMaterial(run, material, sourceFiles));
      throw pause;
    }),
  ).catch((error: unknown) => {
    if (error !== pause) throw error;
  });
  if (header === undefined) throw new Error('The scan ended before its review.');
  return header;
}

/** Owns the review's ledger for one call. Every pinned file is hashed first; none is parsed. */
export async function withSession<T>(
  place: AgentPlace,
  header: ReviewHeader,
  use: (session: ReviewSession) => Promise<T>,
): Promise<T> {
  const { now, toolVersion = VERSION } = place;
  const { run: id, snapshotDigest } = header;
  if (header.schemaVersion !== 1) {
    const message = `Version ${header.toolVersion} started this review, in a format that ${toolVersion} cannot read.`;
    throw new BugHunterError('settings-changed', message, { hint: 'Start a new review.' });
  }
  const store = new ReviewStore(place);
  const source = await snapshotOf(place, header.options);
  const material = restoreMaterial(store.context(header, keptMaterialSchema), source);
  const run = await inTurn(place, () =>
    resumeRun({
      ...{ id, source, snapshotDigest, now, stateDir: store.stateDir, keepSettings: true },
      decode: (bytes) => decode(bytes).text,
      mask: material.setting.mask,
    }),
  );
  try {
    return await use(openReviewSession(run, { ...material, ...RETRIES, now }));
  } finally {
    await run.close();
  }
}

/** Resumes the scan for its report. The analyzer's evidence is in the ledger already. */
export async function finishScan(place: AgentPlace, header: ReviewHeader): Promise<ScanResult> {
  const known = new Set(new ReviewStore(place).context(header, keptMaterialSchema).sourceFiles);
  const added = sourcesOf(await snapshotOf(place, header.options)).filter((one) => !known.has(one));
  // A new file would outdate every answer for good, whereas this can be undone.
  const [message] = describe(
    added.map((path) => ({ path, reason: 'new' })),
    'appeared during the review',
  );
  if (message) throw new BugHunterError('scope-changed', message, { hint: RESTORE });
  const options = scanOptions(place, header.options, () => Promise.resolve());
  return inTurn(place, () => scan({ ...options, resume: header.run }));
}

function scanOptions(
  place: AgentPlace,
  { depth, maxSourceTokens = UNRECORDED_SOURCE_TOKENS, ...kept }: KeptOptions,
  conduct: ReviewerOptions['conduct'],
): ScanOptions {
  const { env, signal, onProgress, now, toolVersion } = place;
  const { stateDir } = new ReviewStore(place);
  return {
    ...{ ...kept, maxSourceTokens, env, signal, onProgress, now, toolVersion, stateDir },
    // Nothing names the model behind an agent, so no key could tell its answers from another's.
    cache: false,
    reviewer: {
      ...{ depth, conduct, unseenReads: true, retrieval: { maxTokens: CONTEXT_TOKENS } },
      backEnd: withoutCalls(() => 'agent'),
    },
  };
}

function snapshotOf(
  { env, signal }: AgentPlace,
  { cwd, paths, confineTo }: KeptOptions,
): Promise<Snapshot> {
  return openSnapshot({ cwd, paths, confineTo, env, signal });
}

function sourcesOf({ entries }: Snapshot): string[] {
  return entries.map(({ path }) => path).filter((path) => languageOf(path) !== undefined);
}

/** Subagents call at once and a ledger has one owner, so a call waits for its turn. */
async function inTurn<T>({ signal }: AgentPlace, open: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await open();
    } catch (error) {
      if (!BugHunterError.is(error)) throw error;
      if (MOVED.has(error.code)) {
        throw new BugHunterError(error.code, error.message, { hint: RESTORE, cause: error });
      }
      if (error.code !== 'run-busy' || tries === BUSY.tries) throw error;
    }
    await sleep(BUSY.pauseMs, undefined, { signal });
  }
}
