import { BugHunterError } from '@bug-hunter/contracts';
import type { StoredTask, Task, TaskFailure } from '@bug-hunter/contracts/internal';
import { requireWholeNumbers } from '@bug-hunter/contracts/internal';
import type { Lease, Next, Review, ReviewOptions, Submission } from './api.js';
import { HUNTER_ALONE } from './hunter.js';
import type { Check, ChunkResult, Draft, ReviewChunk, ReviewLedger } from './ledger.js';
import { Sieve } from './pieces.js';
import type { Procedure, Role } from './role.js';
import { answered, leased, reopened, setBack, taskId, type RetryPolicy } from './transitions.js';

const NO_RETRY: RetryPolicy = { maxRetries: 0, backoffMs: 0 };
const NAMED_PROBLEMS = 3;

export function openReview(ledger: ReviewLedger, options: ReviewOptions = {}): Review {
  return new StoredReview(ledger, HUNTER_ALONE, options);
}

/** How far a chunk has come: the unanswered tasks of the role whose turn it is. */
interface Progress<D extends Draft> {
  draft: D;
  reads: string[];
  /** With the draft that its turn began with. */
  turn?: { role: Role<D>; draft: D };
  waiting: StoredTask[];
  lastAnswered?: StoredTask;
}

export class StoredReview<D extends Draft> implements Review {
  private readonly hunter: string;
  private readonly retries: RetryPolicy;
  private readonly leaseMs: number | undefined;
  private readonly now: () => number;
  /** Chunks whose files moved under this process. Any other process checks them afresh. */
  private readonly drifted = new Set<string>();

  constructor(
    private readonly ledger: ReviewLedger,
    private readonly procedure: Procedure<D>,
    options: ReviewOptions,
  ) {
    const { hunter = 'worker', maxRetries = 1, backoffMs = 1000, leaseMs } = options;
    requireWholeNumbers({ maxRetries, backoffMs, leaseMs }, 0);
    this.hunter = hunter;
    this.retries = { maxRetries, backoffMs };
    this.leaseMs = leaseMs;
    this.now = options.now ?? Date.now;
  }

  nextTask(chunksAtOnce: number = Infinity, roles?: readonly string[]): Next {
    const now = this.now();
    const wakes: number[] = [];
    let unfinished = 0;
    for (const chunk of this.ledger.pendingChunks(this.hunter)) {
      if (this.drifted.has(chunk.id)) continue;
      const tasks = this.advance(chunk.id).map((task) => this.expire(task, now));
      if (tasks.some(({ state }) => state === 'failed')) continue;
      const ready = tasks.find(
        ({ state, role, notBefore = 0 }) =>
          state === 'open' && notBefore <= now && (roles?.includes(role) ?? true),
      );
      if (ready === undefined) {
        wakes.push(...tasks.map(wakeTime));
        if (tasks.length > 0 && ++unfinished >= chunksAtOnce) break;
      } else if (this.ledger.beginChunk(chunk.id, this.hunter).length > 0) {
        this.drifted.add(chunk.id);
      } else {
        return { status: 'task', task: this.lease(ready, chunk, now) };
      }
    }
    if (wakes.length === 0) return { status: 'done' };
    const first = wakes.reduce((a, b) => Math.min(a, b));
    return first === Infinity ? { status: 'wait' } : { status: 'wait', ms: first - now };
  }

  submit(lease: Lease, answer: unknown): Submission {
    const task = this.held(lease);
    if (task === undefined) return this.resultOf(lease);
    const check = this.check(task, answer);
    const lacking = passes(check) ? this.lacking(task, answer) : [];
    if (passes(check) && lacking.length === 0) this.accept(task, answer, 'accepted');
    else if (check.problems.length > 0) this.reject(task, check);
    else {
      const { task: sifted, rejections } = this.sieve(task).sift(answer);
      const faults = [...rejections, ...lacking];
      this.reject(sifted, faults.length > 0 ? { ...check, rejections: faults } : check);
    }
    return this.resultOf(lease);
  }

  reuse(lease: Lease, answer: unknown): boolean {
    const task = this.held(lease);
    if (task === undefined || !passes(this.check(task, answer))) return false;
    if (this.lacking(task, answer).length > 0) return false;
    this.accept(task, answer, 'reused');
    return true;
  }

  fail(lease: Lease, failure: TaskFailure): Submission {
    const task = this.held(lease);
    if (task) this.store(setBack(task, 'failed', failure, this.retries, this.now()));
    return this.resultOf(lease);
  }

  requeue(): void {
    this.drifted.clear();
    for (const task of this.ledger.tasks()) {
      if (task.state !== 'answered') this.ledger.storeTask(reopened(task, this.now()));
    }
  }

  salvage(failure: TaskFailure): void {
    for (const { id } of this.ledger.pendingChunks(this.hunter)) {
      if (!this.drifted.has(id) && this.advance(id).length > 0) this.reportSoFar(id, failure);
    }
  }

  abandon(failure: TaskFailure): void {
    for (const { id } of this.ledger.pendingChunks(this.hunter)) {
      const failed = this.progress(id).waiting.some(({ state }) => state === 'failed');
      if (!failed && !this.drifted.has(id)) this.ledger.failChunk(id, this.hunter, failure);
    }
  }

  /** The draft that the chunk's current turn began with: no order of answers changes it. */
  turn(chunkId: string): Progress<D>['turn'] {
    return this.progress(chunkId).turn;
  }

  /** Reports the valid claims of a chunk that has a failed task, or that `stop` ends. Its files fail. */
  private reportSoFar(chunkId: string, stop?: TaskFailure): void {
    const { draft, reads, waiting, turn, lastAnswered } = this.progress(chunkId);
    const failed = waiting.find(({ state }) => state === 'failed');
    const failure = failed?.attempts.at(-1)?.failure ?? stop;
    if (!failure || !(lastAnswered || waiting.some(({ kept }) => kept))) return;
    const soFar = waiting.reduce((sum, task) => {
      const kept = this.sieve(task).kept();
      const next =
        kept === undefined
          ? undefined
          : turn?.role.apply(sum, kept, { subject: task.subject, basis: task.kept?.basis });
      return !next || 'invalid' in next ? sum : next;
    }, draft);
    const shown = [...reads, ...waiting.flatMap(({ kept }) => kept?.basis.reads ?? [])];
    const files = this.ledger.chunks.find(({ id }) => id === chunkId)?.files ?? [];
    const omitted = files.map((path) => ({ path, outcome: 'failed' as const, ...failure }));
    this.ledger.commitChunk({ ...this.result(chunkId, soFar, shown), omitted, provisional: true });
  }

  private sieve(task: StoredTask): Sieve {
    const role = this.procedure.roles.find(({ name }) => name === task.role);
    return new Sieve(task, role?.pieces, (answer) => this.check(task, answer));
  }

  /** Tasks follow from the answers so far, so one is stored only when it is first leased. */
  private progress(chunkId: string): Progress<D> {
    const chunk = this.ledger.chunks.find(({ id }) => id === chunkId) ?? { id: chunkId, files: [] };
    const progress: Progress<D> = { draft: this.procedure.start(chunk), reads: [], waiting: [] };
    for (const role of this.procedure.roles) {
      const turn = { role, draft: progress.draft };
      for (const subject of role.subjects(progress.draft)) {
        const task = this.load(chunkId, role, subject);
        const draft = task.state === 'answered' && role.apply(progress.draft, task.answer, task);
        if (!draft) progress.waiting.push(task);
        else if ('invalid' in draft) progress.waiting.push(reopened(task, this.now()));
        else {
          Object.assign(progress, { draft, lastAnswered: task });
          progress.reads.push(...(task.basis?.reads ?? []));
        }
      }
      if (progress.waiting.length > 0) return { ...progress, turn };
    }
    return progress;
  }

  private load(chunkId: string, { name: role }: Role<D>, subject: string | undefined): StoredTask {
    const id = taskId(chunkId, role, subject);
    const snapshot = this.ledger.snapshotDigest;
    const stored = this.ledger.task(id);
    if (stored === undefined) {
      return { id, role, chunkId, subject, snapshot, state: 'open', attempts: [], retriesUsed: 0 };
    }
    return stored.snapshot === snapshot ? stored : { ...reopened(stored, this.now()), snapshot };
  }

  /** Commits the chunk if all its tasks are answered, and returns those that are not. */
  private advance(chunkId: string): StoredTask[] {
    const { draft, reads, waiting, lastAnswered } = this.progress(chunkId);
    if (waiting.length > 0) return waiting;
    const check = this.ledger.commitChunk(this.result(chunkId, draft, reads));
    // The answers were valid for the pinned bytes, so they are kept for when those are back.
    if (check.problems.length > 0) this.drifted.add(chunkId);
    else if (lastAnswered && !passes(check)) return [this.reject(lastAnswered, check)];
    return [];
  }

  private lease(task: StoredTask, chunk: ReviewChunk, now: number): Task {
    this.ledger.storeTask(leased(task, now, this.leaseMs));
    const { id, role, chunkId, subject, attempts } = task;
    const lastFailure = attempts.at(-1)?.failure;
    const attempt = attempts.length + 1;
    return { id, attempt, role, chunkId, subject, files: [...chunk.files], lastFailure };
  }

  private expire(task: StoredTask, now: number): StoredTask {
    if (task.state !== 'leased' || wakeTime(task) > now) return task;
    const failure = { reason: 'lease-expired', detail: 'no answer came before its lease ended' };
    return this.store(setBack(task, 'lost', failure, { ...this.retries, backoffMs: 0 }, now));
  }

  private known({ id, attempt }: Lease): StoredTask {
    const task = this.ledger.task(id);
    if (task?.attempts[attempt - 1]) return task;
    const message = `This run has no attempt ${attempt} of a task ${JSON.stringify(id)}.`;
    throw new BugHunterError('unknown-task', message, {
      hint: 'Answer with the id and the attempt of the task that you were given.',
    });
  }

  private held(lease: Lease): StoredTask | undefined {
    const task = this.known(lease);
    const { state, attempts, snapshot } = task;
    const current = lease.attempt === attempts.length && snapshot === this.ledger.snapshotDigest;
    return state === 'leased' && current ? task : undefined;
  }

  private resultOf(lease: Lease): Submission {
    const task = this.known(lease);
    const { outcome, failure } = task.attempts[lease.attempt - 1] ?? {};
    if (outcome === undefined || outcome === 'lost') return { status: 'stale' };
    if (failure === undefined) return { status: 'accepted' };
    return { status: task.state === 'failed' ? 'failed' : 'retry', failure };
  }

  private lacking(task: StoredTask, answer: unknown): Check['rejections'] {
    const { chunkId, subject } = task;
    const turn = this.turn(chunkId);
    const detail = turn?.role.lacks?.(
      turn.draft,
      this.sieve(task).complete(answer).answer,
      subject,
    );
    return detail ? [{ chunkId, hunter: this.hunter, reason: 'invalid-claim', detail }] : [];
  }

  private check(task: StoredTask, answer: unknown): Check {
    const { chunkId, basis } = task;
    const { turn, draft } = this.progress(chunkId);
    const next = turn?.role.apply(draft, answer, task) ?? { invalid: 'no task is open' };
    if (!('invalid' in next)) {
      return this.ledger.checkChunk(this.result(chunkId, next, basis?.reads ?? []));
    }
    const { invalid: detail, reason = 'invalid-claim' } = next;
    return { rejections: [{ chunkId, hunter: this.hunter, reason, detail }], problems: [] };
  }

  private accept(task: StoredTask, answer: unknown, outcome: 'accepted' | 'reused'): void {
    const whole = this.sieve(task).complete(answer);
    this.ledger.storeTask(answered(whole.task, whole.answer, outcome, this.now()));
    if (this.advance(task.chunkId).length > 0) this.reportSoFar(task.chunkId);
  }

  private reject(task: StoredTask, { rejections, problems }: Check): StoredTask {
    if (problems.length > 0) {
      const detail = firstFew(problems.map(({ path, reason }) => `${path} (${reason})`));
      const failure = { reason: 'chunk-failed', detail: `its chunk failed because of ${detail}` };
      return this.store(setBack(task, 'failed', failure, NO_RETRY, this.now()));
    }
    const details = rejections.map(({ bugId, detail }) => (bugId ? `${bugId}: ${detail}` : detail));
    const failure = { reason: 'rejected', detail: firstFew(details) };
    return this.store(setBack(task, 'rejected', failure, this.retries, this.now()), rejections);
  }

  private store(task: StoredTask, rejections?: Check['rejections']): StoredTask {
    const failure = task.state === 'failed' ? task.attempts.at(-1)?.failure : undefined;
    // In this order, a crash in between cannot leave a failed task whose files look covered.
    if (failure) this.ledger.failChunk(task.chunkId, this.hunter, failure);
    this.ledger.storeTask(task, rejections);
    this.reportSoFar(task.chunkId);
    return task;
  }

  private result(chunkId: string, draft: D, reads: readonly string[]): ChunkResult {
    return { ...this.procedure.result(draft, [...new Set(reads)]), chunkId, hunter: this.hunter };
  }
}

function passes({ rejections, problems }: Check): boolean {
  return rejections.length === 0 && problems.length === 0;
}

function wakeTime({ state, notBefore, attempts }: StoredTask): number {
  return (state === 'leased' ? attempts.at(-1)?.expiresAt : notBefore) ?? Infinity;
}

function firstFew(problems: readonly string[]): string {
  const more = problems.length - NAMED_PROBLEMS;
  const named = problems.slice(0, NAMED_PROBLEMS).map((text) => text.slice(0, 400));
  return named.join('; ') + (more > 0 ? `; and ${more} more` : '');
}
