import { BugHunterError, invalidOption, type StoredCall } from '@bug-hunter/contracts/internal';
import { failureOf, queueFull, refusal } from '../../errors.js';
import type { ScanEvent, ScanStatus } from '../../scan.js';
import { parseEntry } from '../store.js';
import type { Change, Consumer, Entry, PageQuery, Store, Transition } from '../store.js';
import { Database, asUnavailable, openPool } from './database.js';
import { consumeJobs, openJobs, type Jobs } from './jobs.js';
import { migrate } from './migrations.js';

const CONNECTIONS = 8;

export async function openPostgresStore(url: string): Promise<Store> {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    const hint = 'Write postgres://USER:PASSWORD@HOST:PORT/DATABASE.';
    throw invalidOption("The database's URL is not a PostgreSQL one.", hint);
  }
  const database = new Database(openPool(url, CONNECTIONS));
  try {
    await migrate(database);
    return new PostgresStore(url, database, await openJobs(database));
  } catch (error) {
    await database.end();
    if (BugHunterError.is(error)) throw error;
    const message = `The database cannot be set up: ${failureOf(error).message}`;
    const hint = 'It takes PostgreSQL 13 or later, and a user who may create schemas.';
    throw refusal('store-unavailable', message, hint);
  }
}

class PostgresStore implements Store {
  constructor(
    private readonly url: string,
    private readonly database: Database,
    private readonly jobs: Jobs,
  ) {}

  insert(change: Change, source: string): Promise<Entry | undefined> {
    const { entry } = change;
    return this.database.transaction(async () => {
      await this.lockAdmission();
      const earlier = entry.key && (await this.entryWhere('key = $1', entry.key));
      if (earlier) return earlier;
      await this.requireRoom(change);
      await this.database.query(
        'INSERT INTO bug_hunter.scans (id, status, source, key, entry) VALUES ($1, $2, $3, $4, $5)',
        [entry.scan.id, entry.scan.status, source, entry.key, JSON.stringify(entry)],
      );
      await this.writeParts(change, 0);
      return undefined;
    });
  }

  update(id: string, transition: Transition): Promise<Entry | undefined> {
    return this.database.transaction(async () => {
      const before = await this.entryWhere('id = $1 FOR UPDATE', id);
      const change = before && transition(before);
      if (before === undefined || change === undefined) return before;
      if (change === 'remove') {
        await this.database.query('DELETE FROM bug_hunter.scans WHERE id = $1', [id]);
        return before;
      }
      if (change.maxQueued !== undefined) await this.lockAdmission();
      await this.requireRoom(change);
      await this.database.query(
        'UPDATE bug_hunter.scans SET status = $2, entry = $3 WHERE id = $1',
        [id, change.entry.scan.status, JSON.stringify(change.entry)],
      );
      await this.writeParts(change, before.round);
      return change.entry;
    });
  }

  read(id: string): Promise<Entry | undefined> {
    return this.entryWhere('id = $1', id);
  }

  async page(query: PageQuery): Promise<{ position: number; entry: Entry }[]> {
    const { rows } = await this.database.query<{ position: string; entry: string }>(
      `SELECT position, entry FROM bug_hunter.scans
       WHERE ($1::text IS NULL OR status = $1) AND ($2::text IS NULL OR source = $2)
         AND ($3::bigint IS NULL OR position < $3)
       ORDER BY position DESC LIMIT $4`,
      [query.status, query.source, query.before, query.limit],
    );
    return rows.map((row) => ({ position: Number(row.position), entry: parseEntry(row.entry) }));
  }

  events(id: string, after: number): Promise<ScanEvent[]> {
    return this.numbered('events', id, after);
  }

  calls(id: string): Promise<StoredCall[]> {
    return this.numbered('calls', id, 0);
  }

  async report(id: string): Promise<Uint8Array | undefined> {
    const text = 'SELECT gzip FROM bug_hunter.reports WHERE scan = $1';
    return (await this.database.query<{ gzip: Buffer }>(text, [id])).rows[0]?.gzip;
  }

  async counts(): Promise<Partial<Record<ScanStatus, number>>> {
    const { rows } = await this.database.query<{ status: ScanStatus; count: number }>(
      'SELECT status, count(*)::int AS count FROM bug_hunter.scans GROUP BY status',
    );
    return Object.fromEntries(rows.map(({ status, count }) => [status, count]));
  }

  async ping(): Promise<void> {
    await this.database.query('SELECT 1 FROM bug_hunter.migrations LIMIT 1');
  }

  consume(consumer: Consumer): Promise<{ stop(): Promise<void> }> {
    return consumeJobs(this.url, consumer).catch((error: unknown) => {
      throw asUnavailable(error);
    });
  }

  async close(): Promise<void> {
    await this.jobs.close();
    await this.database.end();
  }

  /** One at a time, so that the key and the limit hold, and positions appear in their order. */
  private async lockAdmission(): Promise<void> {
    await this.database.query(`SELECT pg_advisory_xact_lock(hashtext('bug_hunter.admission'))`);
  }

  private async requireRoom({ maxQueued }: Change): Promise<void> {
    if (maxQueued === undefined) return;
    const { rows } = await this.database.query(
      `SELECT 1 FROM bug_hunter.scans WHERE status = 'queued' OFFSET $1 LIMIT 1`,
      [maxQueued - 1],
    );
    if (rows.length > 0) throw queueFull(maxQueued);
  }

  private async writeParts(change: Change, roundBefore: number): Promise<void> {
    const { entry, event, call, report } = change;
    const { id } = entry.scan;
    const put = (table: string, number: number, value: object): Promise<unknown> =>
      this.database.query(
        `INSERT INTO bug_hunter.${table} (scan, number, json) VALUES ($1, $2, $3)
         ON CONFLICT (scan, number) DO UPDATE SET json = $3`,
        [id, number, JSON.stringify(value)],
      );
    if (event) await put('events', event.id, event);
    if (call) await put('calls', call.number, call);
    if (report) {
      const text = 'INSERT INTO bug_hunter.reports (scan, gzip) VALUES ($1, $2)';
      await this.database.query(text, [id, report]);
    }
    if (entry.round !== roundBefore) await this.jobs.add({ id, round: entry.round });
  }

  private async numbered<T>(table: string, id: string, after: number): Promise<T[]> {
    const { rows } = await this.database.query<{ json: string }>(
      `SELECT json FROM bug_hunter.${table} WHERE scan = $1 AND number > $2 ORDER BY number`,
      [id, after],
    );
    return rows.map(({ json }) => JSON.parse(json) as T);
  }

  private async entryWhere(condition: string, value: string): Promise<Entry | undefined> {
    const text = `SELECT entry FROM bug_hunter.scans WHERE ${condition}`;
    const [row] = (await this.database.query<{ entry: string }>(text, [value])).rows;
    return row && parseEntry(row.entry);
  }
}
