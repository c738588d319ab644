import { spawnSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from './find-executable.js';

/** On the rare Linux with larger pages, memory is undercounted. */
const PAGE_BYTES = 4096;

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  session?: number;
  residentBytes: number;
}

/**
 * Sends SIGTERM to the child's group. It returns the tree as it was, because a descendant in
 * another session cannot be found once its parent has ended.
 */
export function warnProcessTree(pid: number): number[] {
  send(-pid, 'SIGSTOP');
  const tree = [...freezeTree(pid, [])];
  send(-pid, 'SIGTERM');
  for (const member of [-pid, ...tree]) send(member, 'SIGCONT');
  return tree;
}

/** Ends a child that leads its own session, and everything that it started. */
export function endProcessTree(
  pid: number,
  running: boolean,
  env: Environment,
  warned: readonly number[] = [],
): void {
  if (process.platform === 'win32') {
    // The id of a process that has ended may already belong to another.
    if (!running) return;
    const taskkill = join(env['SystemRoot'] ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    spawnSync(taskkill, ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true });
    return;
  }
  // Stopped processes cannot fork or lose their parent while the tree is being listed.
  const groupLives = send(-pid, 'SIGSTOP');
  if (!groupLives && !running && warned.length === 0 && process.platform !== 'linux') return;
  const tree = freezeTree(pid, warned);
  if (groupLives) send(-pid, 'SIGKILL');
  for (const member of tree) send(member, 'SIGKILL');
}

/**
 * Ends each session whose leader was started with `variable`, as `NAME=VALUE`. That finds programs
 * whose parent died before it could name them. Only Linux can tell.
 */
export function endSessionsWith(variable: string): void {
  if (process.platform !== 'linux') return;
  const marked = listProcesses().flatMap((row) =>
    attempt(() => {
      if (row.session !== row.pid) return [];
      const variables = readFileSync(`/proc/${row.pid}/environ`, 'utf8').split('\0');
      return variables.includes(variable) ? [row] : [];
    }),
  );
  for (const { pid } of marked) endProcessTree(pid, true, {});
}

/** The living descendants of a process, parents first. Windows gives none. */
export function listDescendants(pid: number): ProcessRow[] {
  const rows = process.platform === 'win32' ? [] : listProcesses();
  const found = rows.filter((row) => row.parent === pid);
  for (const { pid: parent } of found) found.push(...rows.filter((row) => row.parent === parent));
  return found;
}

function freezeTree(pid: number, warned: readonly number[]): Set<number> {
  const tree = new Set<number>();
  for (let known = -1; known < tree.size;) {
    known = tree.size;
    for (const row of listProcesses()) {
      const ours = row.group === pid || row.session === pid || tree.has(row.parent);
      if (!(ours || warned.includes(row.pid)) || tree.has(row.pid)) continue;
      tree.add(row.pid);
      send(row.pid, 'SIGSTOP');
    }
  }
  return tree;
}

function send(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

function listProcesses(): ProcessRow[] {
  if (process.platform === 'linux') return attempt(() => readdirSync('/proc').flatMap(readRow));
  const columns = 'pid=,ppid=,pgid=,rss=';
  const { stdout } = spawnSync('/bin/ps', ['-A', '-o', columns], { encoding: 'utf8' });
  return [...String(stdout).matchAll(/(\d+) +(\d+) +(\d+) +(\d+)/g)].map((match) => {
    const [, pid = 0, parent = 0, group = 0, kibibytes = 0] = match.map(Number);
    return { pid, parent, group, residentBytes: kibibytes * 1024 };
  });
}

function readRow(name: string): ProcessRow[] {
  if (!/^\d+$/.test(name)) return [];
  return attempt(() => {
    const stat = readFileSync(`/proc/${name}/stat`, 'latin1');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ', 22);
    const [, parent = 0, group = 0, session = 0] = fields.map(Number);
    const residentBytes = Number(fields[21]) * PAGE_BYTES;
    return [{ pid: Number(name), parent, group, session, residentBytes }];
  });
}

/** A process may end between being listed and being read. */
function attempt(read: () => ProcessRow[]): ProcessRow[] {
  try {
    return read();
  } catch {
    return [];
  }
}
