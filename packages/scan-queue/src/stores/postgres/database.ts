import { AsyncLocalStorage } from 'node:async_hooks';
import pg from 'pg';
import { BugHunterError } from '@bug-hunter/contracts';
import { refusal } from '../../errors.js';
import { within } from '../../waiting.js';

/** SQLSTATEs that say nothing against the statement: connection, login, resources, shutdown. */
const PASSING_TROUBLE = /^(08|25|28|3D|40|53|57|58)/;
const CLOSE_MS = 2000;
/**
 * A pooler refuses settings at start-up and may share a session, so each transaction has its own.
 * A frozen process must not keep a row locked. BullMQ's statements name no schema; ours all do.
 */
const BEGIN = `BEGIN ISOLATION LEVEL READ COMMITTED;
  SET LOCAL idle_in_transaction_session_timeout = '30s';
  SET LOCAL search_path TO bullmq`;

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
  });
  // A connection that breaks between two queries would otherwise end the process.
  return pool.on('connect', (client) => client.on('error', ignore)).on('error', ignore);
}

/** Runs `body` between BEGIN and COMMIT, and gives the client back. `run` sends those two. */
export async function inTransaction<T>(
  client: pg.PoolClient,
  body: () => Promise<T>,
  run: (text: string) => Promise<unknown> = (text) => client.query(text),
): Promise<T> {
  let broken = false;
  try {
    await run(BEGIN);
    const result = await body();
    await run('COMMIT');
    return result;
  } catch (error) {
    await client.query('ROLLBACK').catch(() => (broken = true));
    throw error;
  } finally {
    client.release(broken);
  }
}

export async function closePool(pool: pg.Pool): Promise<void> {
  await within(CLOSE_MS, pool.end());
}

/**
 * A pool whose queries join the transaction that they are made in. BullMQ's queries pass through it,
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
    return this.current.run(client, () => inTransaction(client, body, (text) => this.query(text)));
  }

  /** In the current transaction, or else in one of its own. */
  transact(text: string, values?: unknown[]): Promise<pg.QueryResult> {
    const query = (): Promise<pg.QueryResult> => this.query(text, values);
    return this.current.getStore() ? query() : this.transaction(query);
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
