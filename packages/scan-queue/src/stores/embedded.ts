import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { open, type Key, type RootDatabase } from 'lmdb';
import { BugHunterError, type StoredCall } from '@bug-hunter/contracts/internal';
import { claimRoom, isAlive, newOwner, ownerSchema } from '@bug-hunter/core-state/internal';
import { failureOf, newerStore, queueFull, refusal } from '../errors.js';
import type { ScanEvent, ScanStatus } from '../scan.js';
import { pause } from '../waiting.js';
import { parseEntry } from './store.js';
import type { Change, Consumer, Delivery, Entry, PageQuery, Store, Transition } from './store.js';

const VERSION = 1;
const LAST = Number.MAX_SAFE_INTEGER;
const REDELIVERY_MS = 1000;

/** A scan's entry as JSON, and what its index keys are made from. */
interface Row {
  json: string;
  position: number;
  source: string;
}

export async function openEmbeddedStore(folder: string): Promise<Store> {
  let db: RootDatabase | undefined;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const path = join(folder, 'scans.mdb');
    claimRoom(path);
    // Without the overlap, a commit is on the disk by the time that it is acknowledged.
    db = open({ path, overlappingSync: false });
    takeOwnership(db, folder);
    return new EmbeddedStore(db, ownSecret(folder));
  } catch (error) {
    await db?.close();
    if (BugHunterError.is(error)) throw error;
    const message = `Cannot keep scans in ${folder}: ${failureOf(error).message}`;
    throw refusal('store-unavailable', message, 'Name a local folder that you can write.');
  }
}

/** With one process per store, a scan that is `running` at the start has lost its worker. */
function takeOwnership(db: RootDatabase, folder: string): void {
  db.transactionSync(() => {
    const version: unknown = db.get('version') ?? VERSION;
    if (version !== VERSION) throw newerStore(version, VERSION);
    const self = newOwner(0);
    const owner = ownerSchema.safeParse(db.get('owner')).data;
    // Another host's name is that of an earlier container: lmdb cannot be shared between machines.
    if (owner?.host === self.host && isAlive(owner, 0)) {
      throw new BugHunterError('store-in-use', `Process ${owner.pid} is using ${folder}.`, {
        hint: 'Name another folder, or share a PostgreSQL database.',
      });
    }
    db.putSync('version', VERSION);
    db.putSync('owner', self);
  });
}

function ownSecret(folder: string): string {
  const file = join(folder, 'secret');
  if (!existsSync(file)) {
    writeFileSync(`${file}.new`, randomBytes(32).toString('hex'), { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  }
  return readFileSync(file, 'utf8');
}

/** Every filter of a page has an index of its own; `*` stands for any value. */
function indexKeys({ position, source }: Row, status: ScanStatus): Key[] {
  return ['*', status].flatMap((one) => ['*', source].map((two) => ['index', one, two, position]));
}

class EmbeddedStore implements Store {
  private readonly handled = new Set<string>();
  private readonly signals = new EventEmitter().setMaxListeners(0);
  private closed = false;

  constructor(
    private readonly db: RootDatabase,
    readonly secret: string,
  ) {}

  insert(change: Change, source: string): Promise<Entry | undefined> {
    return this.transaction(() => {
      const { key, scan } = change.entry;
      const earlier = key && this.get<string>(['key', key]);
      if (earlier) return this.entry(earlier);
      const position = (this.get<number>('position') ?? 0) + 1;
      this.write(change, { json: '', position, source });
      this.db.putSync('position', position);
      if (key) this.db.putSync(['key', key], scan.id);
      return undefined;
    });
  }

  update(id: string, transition: Transition): Promise<Entry | undefined> {
    return this.transaction(() => {
      const row = this.get<Row>(['scan', id]);
      if (row === undefined) return undefined;
      const entry = parseEntry(row.json);
      const change = transition(entry);
      if (change === 'remove') this.remove(entry, row);
      else if (change) this.write(change, row, entry.scan.status);
      return typeof change === 'object' ? change.entry : entry;
    });
  }

  async read(id: string): Promise<Entry | undefined> {
    return this.entry(id);
  }

  async page(query: PageQuery): Promise<{ position: number; entry: Entry }[]> {
    const { status = '*', source = '*', before = LAST, limit } = query;
    const prefix = ['index', status, source];
    const range = { start: [...prefix, before - 1], end: [...prefix, 0], reverse: true, limit };
    return [...this.opened().getRange(range)].flatMap(({ value: id }) => {
      const row = this.get<Row>(['scan', id as string]);
      return row ? [{ position: row.position, entry: parseEntry(row.json) }] : [];
    });
  }

  async events(id: string, after: number): Promise<ScanEvent[]> {
    return [...this.values(['event', id], after)].map((json) => JSON.parse(json) as ScanEvent);
  }

  async calls(id: string): Promise<StoredCall[]> {
    return [...this.values(['call', id])].map((json) => JSON.parse(json) as StoredCall);
  }

  async report(id: string): Promise<Uint8Array | undefined> {
    return this.get(['report', id]);
  }

  async counts(): Promise<Partial<Record<ScanStatus, number>>> {
    return this.get('counts') ?? {};
  }

  async ping(): Promise<void> {
    this.get('version');
  }

  async consume(consumer: Consumer): Promise<{ stop(): Promise<void> }> {
    const running = new Set<Promise<void>>();
    const stopping = new AbortController();
    const fill = (): void => {
      while (!stopping.signal.aborted && running.size < consumer.concurrency) {
        const next = this.nextDelivery();
        if (next === undefined) return;
        this.handled.add(next.id);
        const handling = consumer
          .handle(next)
          .catch((error: unknown) => {
            consumer.onError(error);
            return pause(REDELIVERY_MS, stopping.signal);
          })
          .finally(() => {
            this.handled.delete(next.id);
            running.delete(handling);
            this.signals.emit('work');
          });
        running.add(handling);
      }
    };
    this.signals.on('work', fill);
    fill();
    const stop = async (): Promise<void> => {
      stopping.abort();
      this.signals.off('work', fill);
      await Promise.all(running);
    };
    return { stop };
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.db.remove('owner');
    await this.db.close();
  }

  /** The status index is the queue, so nothing can be stored without being queued. */
  private nextDelivery(): Delivery | undefined {
    for (const status of ['running', 'queued']) {
      for (const id of this.values(['index', status, '*'])) {
        const entry = this.handled.has(id) ? undefined : this.entry(id);
        if (entry) return { id, round: entry.round, delivery: entry.delivery + 1 };
      }
    }
    return undefined;
  }

  /** The commit runs on lmdb's own thread, so that reads do not wait for the disk. */
  private async transaction<T>(body: () => T): Promise<T> {
    const result = await this.opened().childTransaction(body);
    this.signals.emit('work');
    return result;
  }

  private write(change: Change, row: Row, before?: ScanStatus): void {
    const { entry, event, call, report, maxQueued = Infinity } = change;
    const { id, status } = entry.scan;
    if ((this.get<{ queued?: number }>('counts')?.queued ?? 0) >= maxQueued) {
      throw queueFull(maxQueued);
    }
    this.db.putSync(['scan', id], { ...row, json: JSON.stringify(entry) });
    if (event) this.db.putSync(['event', id, event.id], JSON.stringify(event));
    if (call) this.db.putSync(['call', id, call.number], JSON.stringify(call));
    if (report) this.db.putSync(['report', id], Buffer.from(report));
    if (status !== before) this.reindex(id, row, before, status);
  }

  private remove({ scan: { id, status }, key }: Entry, row: Row): void {
    for (const kind of ['event', 'call']) {
      const keys = [...this.db.getKeys({ start: [kind, id, 0], end: [kind, id, LAST] })];
      for (const one of keys) this.db.removeSync(one);
    }
    for (const kind of ['scan', 'report']) this.db.removeSync([kind, id]);
    if (key) this.db.removeSync(['key', key]);
    this.reindex(id, row, status, undefined);
  }

  private reindex(id: string, row: Row, before?: ScanStatus, after?: ScanStatus): void {
    const counts = this.get<Partial<Record<ScanStatus, number>>>('counts') ?? {};
    if (before) {
      for (const key of indexKeys(row, before)) this.db.removeSync(key);
      counts[before] = (counts[before] ?? 0) - 1;
    }
    if (after) {
      for (const key of indexKeys(row, after)) this.db.putSync(key, id);
      counts[after] = (counts[after] ?? 0) + 1;
    }
    this.db.putSync('counts', counts);
  }

  private entry(id: string): Entry | undefined {
    const row = this.get<Row>(['scan', id]);
    return row && parseEntry(row.json);
  }

  private values(prefix: string[], after = 0): Iterable<string> {
    const range = { start: [...prefix, after + 1], end: [...prefix, LAST] };
    return this.opened()
      .getRange(range)
      .map(({ value }) => value as string);
  }

  private get<T>(key: Key): T | undefined {
    return this.opened().get(key) as T | undefined;
  }

  private opened(): RootDatabase {
    if (!this.closed) return this.db;
    throw refusal('store-unavailable', 'The store has been closed.', 'Try again in a moment.');
  }
}
