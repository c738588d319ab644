import { AsyncLocalStorage } from 'node:async_hooks';
import pg from 'pg';
import { BugHunterError } from '@bug-hunter/contracts';
import { refusal } from '../../errors.js';
import { within } from '../../waiting.js';

/** SQLSTATEs that say nothing against the statement: connection, login, resources, shutdown. */
const PASSING_TROUBLE = /^(08|25|28|3D|40|53|57|58)/;
const CLOSE_MS = 2000;

/** Anything that is not the server's verdict on a statement means that it could not be reached. */
export function asUnavailable(error: unknown): unknown {
  if (BugHunterError.is(error)) return error;
  if (error instanceof pg.DatabaseError && !PASSING_TROUBLE.test(error.code ?? '')) return error;
  const { message, code } = error as NodeJS.ErrnoException;
  const hint = 'Check that PostgreSQL runs and that its URL is right, then try again.';
  return refusal('store-unavailable', `The database cannot be used: ${message || code}`, hint);
}

export function openPool(url: string, max: number): pg.Pool {
  const ignore = (): void => undefined;
  const pool = new pg.Pool({
    connectionString: url,
    max,
    keepAlive: true,
    connectionTimeoutMillis: 10_000,
    query_timeout: 60_000,
    // A frozen process must not keep a scan's row locked.
    idle_in_transaction_session_timeout: 30_000,
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- pg does wait for it.
    onConnect(client) {
      // A connection that breaks between two queries would otherwise end the process.
      client.on('error', ignore);
      // BullMQ's statements name no schema; ours all do.
      return client.query('SET search_path TO bullmq');
    },
  });
  return pool.on('error', ignore);
}

export async function closePool(pool: pg.Pool): Promise<void> {
  await within(CLOSE_MS, pool.end());
}

/**
 * A pool whose queries join the transaction that they are made in. BullMQ takes it as its pool,
 * which is how a job is added in the same transaction as its scan.
 */
export class Database {
  private readonly current = new AsyncLocalStorage<pg.PoolClient>();

  constructor(private readonly pool: pg.Pool) {}

  async query<Row extends pg.QueryResultRow>(
    text: string,
    values?: unknown[],
  ): Promise<pg.QueryResult<Row>> {
    try {
      return await (this.current.getStore() ?? this.pool).query<Row>(text, values);
    } catch (error) {
      throw asUnavailable(error);
    }
  }

  async transaction<T>(body: () => Promise<T>): Promise<T> {
    const client = await this.connect();
    let broken = false;
    try {
      return await this.current.run(client, async () => {
        await this.query('BEGIN ISOLATION LEVEL READ COMMITTED');
        const result = await body();
        await this.query('COMMIT');
        return result;
      });
    } catch (error) {
      await client.query('ROLLBACK').catch(() => (broken = true));
      throw error;
    } finally {
      client.release(broken);
    }
  }

  connect(): Promise<pg.PoolClient> {
    return this.pool.connect().catch((error: unknown) => Promise.reject(asUnavailable(error)));
  }

  on(event: 'error', listener: (error: Error) => void): this {
    this.pool.on(event, listener);
    return this;
  }

  end(): Promise<void> {
    return closePool(this.pool);
  }
}
