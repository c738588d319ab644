import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findExecutable } from '@bug-hunter/subprocess';
import { onTestFinished, vi } from 'vitest';

const PROGRAM =
  process.env['MARIADBD'] ??
  findExecutable('mariadbd', process.env) ??
  ['/usr/sbin/mariadbd'].find(existsSync);

/** With MARIADBD set, a missing MariaDB fails the tests instead of skipping them. */
export const hasMariadb = PROGRAM !== undefined;

/** The socket of an empty server, which ends with the test. */
export async function startMariadb(): Promise<string> {
  const data = mkdtempSync(join(tmpdir(), 'bug-hunter-mariadb-'));
  const socket = join(data, 'socket');
  const flags = [
    ...[
      '--no-defaults',
      `--datadir=${data}`,
      `--socket=${socket}`,
      '--skip-networking',
      '--skip-grant-tables',
    ],
    ...['--skip-innodb', '--default-storage-engine=MyISAM', '--character-set-server=utf8mb4'],
    ...(process.getuid?.() === 0 ? ['--user=root'] : []),
  ];
  const child = spawn(PROGRAM ?? 'mariadbd', flags, { stdio: 'ignore' });
  const ended = once(child, 'exit');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await ended;
    rmSync(data, { recursive: true, force: true });
  });
  await vi.waitUntil(() => existsSync(socket), { timeout: 60_000 });
  return socket;
}
