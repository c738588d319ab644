import { execFile, execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';
import { findExecutable } from '../src/index.js';
import { endProcessTree } from '../src/internal.js';

const DEBIAN = '/usr/lib/postgresql';

function findPrograms(): string | undefined {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort().reverse() : [];
  const initdb = [
    ...versions.map((version) => join(DEBIAN, version, 'bin', 'initdb')),
    findExecutable('initdb', process.env),
  ].find((path) => path !== undefined && existsSync(path));
  return initdb && dirname(initdb);
}

const PROGRAMS = process.env['POSTGRES_BIN'] ?? findPrograms();

/** With POSTGRES_BIN set, a missing PostgreSQL fails the tests instead of skipping them. */
export const hasPostgres = PROGRAMS !== undefined;

export interface PostgresServer {
  /** The URL of a new, empty database. */
  createDatabase(): Promise<string>;
  /** SIGKILL for the server and each of its back ends. */
  kill(): Promise<void>;
  /** After `kill`, on the same port and data. */
  start(): Promise<void>;
  /** Also removes the data. */
  stop(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function sql(url: string, text: string): Promise<Record<string, unknown>[]> {
  const client = new pg.Client(url).on('error', () => undefined);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

/** PostgreSQL refuses to run as root. */
export function account(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody']));
  return { uid: id('-u'), gid: id('-g') };
}

/** A cluster of its own on loopback. It skips fsync, which only a power cut would show. */
export async function startPostgres({ fsync = false } = {}): Promise<PostgresServer> {
  if (PROGRAMS === undefined) throw new Error('Install PostgreSQL, or set POSTGRES_BIN.');
  const data = mkdtempSync(join(tmpdir(), 'bug-hunter-postgres-'));
  const user = account();
  if (user) chownSync(data, user.uid, user.gid);
  const options = { ...user, cwd: data, env: { LC_ALL: 'C' } };
  const flags = ['-D', data, '-U', 'test', '-A', 'trust', '-E', 'UTF8', '--no-sync'];
  await promisify(execFile)(join(PROGRAMS, 'initdb'), flags, options);
  const port = await freePort();
  const url = (name: string): string => `postgres://test@127.0.0.1:${port}/${name}`;
  const settings = {
    ...{ port, fsync, listen_addresses: '127.0.0.1', unix_socket_directories: '' },
    // Keeps what a killed server leaves inside its data folder.
    dynamic_shared_memory_type: 'mmap',
  };
  const args = Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
  let child: ChildProcess | undefined;
  let databases = 0;

  const lives = (): boolean => child?.exitCode === null && child.signalCode === null;
  const killNow = (): void => {
    if (lives() && child?.pid) endProcessTree(child.pid, true, process.env);
  };
  const endWith = async (end: () => unknown): Promise<void> => {
    if (child === undefined || !lives()) return;
    end();
    await once(child, 'exit');
  };
  const start = async (): Promise<void> => {
    let log = '';
    // A start fails for as long as a killed back end still holds the shared memory.
    for (let starts = 0; ; await setTimeout(50)) {
      if (!lives()) {
        if (++starts > 50) throw new Error(`PostgreSQL does not start:\n${log}`);
        const program = join(PROGRAMS, 'postgres');
        child = spawn(program, ['-D', data, ...args], { ...options, detached: true });
        child.stderr?.on('data', (text) => (log = `${log}${text}`.slice(-2000)));
      }
      if (await sql(url('postgres'), 'SELECT 1').catch(() => false)) return;
    }
  };
  process.on('exit', killNow);
  await start();
  return {
    start,
    kill: () => endWith(killNow),
    async createDatabase() {
      const name = `scans_${++databases}`;
      await sql(url('postgres'), `CREATE DATABASE ${name}`);
      return url(name);
    },
    async stop() {
      process.off('exit', killNow);
      await endWith(() => child?.kill('SIGQUIT'));
      rmSync(data, { recursive: true, force: true });
    },
  };
}
