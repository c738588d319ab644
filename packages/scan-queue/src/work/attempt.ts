import { BugHunterError, type StoredCall } from '@bug-hunter/contracts/internal';
import type { LogEntry, WorkOptions } from '../api.js';
import type { Note } from '../child/protocol.js';
import { failureOf, isUnavailable } from '../errors.js';
import type { Settings } from '../settings.js';
import type { Change, Delivery, Entry, Store } from '../stores/store.js';
import { claimed, finished, holds, progressed, spent, type Outcome } from '../transitions.js';
import { patiently, pause } from '../waiting.js';
import { scanJob } from './scan-job.js';
import { runScanProcess } from './scan-process.js';
import { makeScratch, removeScratch } from './scratch.js';

/** How soon a worker learns that its scan was cancelled, or given to another. */
const WATCH_MS = 500;

export interface Context {
  store: Store;
  settings: Settings;
  secret?: string;
  /** Whether other processes may have accepted the scans. */
  inFleet: boolean;
  log(entry: LogEntry): void;
  time(): string;
}

/** One delivery of a scan, from its claim to its outcome. Every write checks that it still holds. */
export class Attempt {
  /** Aborted when the scan's process must end, or has. */
  private readonly over = new AbortController();
  private readonly calls = new Map<number, StoredCall>();
  private writes: Promise<unknown> = Promise.resolve();
  private trouble: Outcome | undefined;

  constructor(
    private readonly delivery: Delivery,
    private readonly context: Context,
    private readonly options: WorkOptions & { workDir: string },
    /** Aborted when the worker will wait no longer, for the scan or for the store. */
    private readonly leaving: AbortSignal,
  ) {}

  async run(): Promise<void> {
    const { store, settings, log, time } = this.context;
    const { maxAttempts } = settings.limits;
    const scanId = this.delivery.id;
    const claim = (entry: Entry): Change | undefined =>
      claimed(entry, this.delivery, maxAttempts, time());
    const entry = await patiently(() => store.update(scanId, claim), this.leaving);
    const code = entry?.scan.error?.code;
    if (code === 'too-many-crashes') log({ level: 'error', event: 'scan-failed', scanId, code });
    if (!holds(entry, this.delivery)) return;
    const who = { scanId, attempt: entry.scan.attempts };
    log({ level: 'info', event: 'scan-started', ...who });
    const startedAt = Date.parse(time());
    const outcome = await this.execute(entry);
    await this.writes;
    const after = await this.write((held) => finished(held, outcome, maxAttempts, time()));
    const status = after?.scan.status ?? 'deleted';
    log({
      level: outcome.type === 'crashed' || status === 'failed' ? 'warn' : 'info',
      event: `scan-${outcome.type}`,
      ...{ ...who, status, code: after?.scan.error?.code },
      detail: outcome.type === 'crashed' ? outcome.detail : undefined,
      durationMs: Date.parse(time()) - startedAt,
    });
  }

  private async execute(entry: Entry): Promise<Outcome> {
    const { store, log } = this.context;
    const calls = await patiently(() => store.calls(entry.scan.id), this.leaving);
    for (const call of calls) this.calls.set(call.number, call);
    const stop = (): void => this.over.abort();
    if (this.leaving.aborted) stop();
    this.leaving.addEventListener('abort', stop);
    void this.watch();
    let scratch: string | undefined;
    try {
      scratch = await makeScratch(this.options.workDir);
      const job = await scanJob(entry, { calls, scratch }, this.context, this.options);
      const outcome = await runScanProcess(job, this.record.bind(this), this.over.signal);
      return this.trouble ?? outcome;
    } catch (error) {
      const failure = failureOf(error);
      if (BugHunterError.is(error)) return { type: 'failed', error: failure };
      return { type: 'crashed', detail: failure.message };
    } finally {
      stop();
      this.leaving.removeEventListener('abort', stop);
      if (scratch !== undefined) {
        await removeScratch(scratch).catch((error: unknown) =>
          log({ level: 'warn', event: 'folder-left', detail: failureOf(error).message }),
        );
      }
    }
  }

  private async watch(): Promise<void> {
    const { signal } = this.over;
    for (await pause(WATCH_MS, signal); !signal.aborted; await pause(WATCH_MS, signal)) {
      const held = await this.context.store.read(this.delivery.id).then(
        (entry) => holds(entry, this.delivery),
        () => true,
      );
      if (!held) this.over.abort();
    }
  }

  /** In order. A call is confirmed only once it is stored, and only then is its request sent. */
  private record(note: Note, confirm: () => void): void {
    const step = async (): Promise<void> => {
      if (note.type === 'call') this.calls.set(note.call.number, note.call);
      const entry = await this.write((held) => this.noted(held, note));
      if (!holds(entry, this.delivery)) this.over.abort();
      else if (note.type === 'call') confirm();
    };
    this.writes = this.writes.then(step).catch((error: unknown) => {
      if (!isUnavailable(error)) this.trouble = { type: 'failed', error: failureOf(error) };
      this.over.abort();
    });
  }

  private noted(entry: Entry, note: Note): Change {
    if (note.type === 'call') return spent(entry, note.call, [...this.calls.values()]);
    if (note.type === 'progress') return progressed(entry, note.progress, this.context.time());
    return { entry: { ...entry, scan: { ...entry.scan, commit: note.commit } } };
  }

  private write(change: (held: Entry) => Change): Promise<Entry | undefined> {
    const fenced = (entry: Entry): Change | undefined =>
      holds(entry, this.delivery) ? change(entry) : undefined;
    return patiently(() => this.context.store.update(this.delivery.id, fenced), this.leaving);
  }
}
