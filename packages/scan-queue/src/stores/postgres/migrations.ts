import { runMigrations } from 'bullmq';
import { newerStore } from '../../errors.js';
import type { Database } from './database.js';

/** Version N is the Nth. One that has been released never changes. */
const MIGRATIONS: readonly string[] = [
  // JSON is kept as text, because jsonb refuses a NUL or a lone surrogate in a string.
  `CREATE TABLE bug_hunter.scans (
     id uuid PRIMARY KEY,
     position bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
     status text NOT NULL,
     source text NOT NULL,
     key text UNIQUE,
     entry text NOT NULL
   );
   CREATE INDEX ON bug_hunter.scans (status, position);
   CREATE INDEX ON bug_hunter.scans (source, position);
   CREATE TABLE bug_hunter.events (
     scan uuid REFERENCES bug_hunter.scans ON DELETE CASCADE,
     number integer,
     json text NOT NULL,
     PRIMARY KEY (scan, number)
   );
   CREATE TABLE bug_hunter.calls (
     scan uuid REFERENCES bug_hunter.scans ON DELETE CASCADE,
     number integer,
     json text NOT NULL,
     PRIMARY KEY (scan, number)
   );
   CREATE TABLE bug_hunter.reports (
     scan uuid PRIMARY KEY REFERENCES bug_hunter.scans ON DELETE CASCADE,
     gzip bytea NOT NULL
   );`,
];

/** Ours come first, so that a newer schema is refused before anything is changed. */
export async function migrate(database: Database): Promise<void> {
  await database.transaction(async () => {
    await database.query(`SELECT pg_advisory_xact_lock(hashtext('bug_hunter.migrations'))`);
    // Waiting for that lock leaves a session's cache of schemas stale, until it reads a table.
    // BullMQ waits in the same way, so its schema is made here too.
    await database.query(`
      SELECT FROM pg_namespace;
      CREATE SCHEMA IF NOT EXISTS bullmq;
      CREATE SCHEMA IF NOT EXISTS bug_hunter;
      CREATE TABLE IF NOT EXISTS bug_hunter.migrations (
        version integer PRIMARY KEY,
        applied_at timestamptz NOT NULL DEFAULT now()
      )`);
    const { rows } = await database.query<{ version: number | null }>(
      'SELECT max(version) AS version FROM bug_hunter.migrations',
    );
    let version = rows[0]?.version ?? 0;
    if (version > MIGRATIONS.length) throw newerStore(version, MIGRATIONS.length);
    for (const statements of MIGRATIONS.slice(version)) {
      version += 1;
      await database.query(statements);
      await database.query('INSERT INTO bug_hunter.migrations (version) VALUES ($1)', [version]);
    }
  });
  const client = await database.connect();
  try {
    await runMigrations(client);
  } finally {
    client.release();
  }
}
