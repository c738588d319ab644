import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { BIN, type Ending, type Sandbox } from './sandbox.js';

const works = ([program = '', ...args]: string[]): boolean => spawnSync(program, args).status === 0;

/** The mount lives in a namespace of its own, and ends with the command. */
function onSmallDisk(folder: string, freeKilobytes: number): string[] {
  const mount = `mount -t tmpfs -o size=${freeKilobytes + 4}k tmpfs "$0" && echo >"$0/.filler"`;
  return ['unshare', '--map-root-user', '--mount', 'sh', '-c', `${mount} && exec "$@"`, folder];
}

/** Root may write anywhere, so it becomes an ordinary user who owns the same files. */
const AS_USER = process.getuid?.() === 0 ? ['unshare', '--map-user=1000', '--map-group=1000'] : [];

export const canFillDisk: boolean = works([...onSmallDisk(tmpdir(), 0), 'true']);
export const canForbidWrites: boolean = process.platform !== 'win32' && works([...AS_USER, 'true']);

export function runWith(box: Sandbox, prefix: string[], args: string[]): Ending {
  const [program = '', ...rest] = [...prefix, process.execPath, BIN, ...args];
  const options = { cwd: box.root, env: box.env, encoding: 'utf8', timeout: 100_000 } as const;
  return spawnSync(program, rest, options);
}

/** Runs the command while `folder` is a disk with only so much room. */
export function runOnFullDisk(
  box: Sandbox,
  folder: string,
  args: string[],
  freeKilobytes = 0,
): Ending {
  mkdirSync(folder, { recursive: true });
  return runWith(box, onSmallDisk(folder, freeKilobytes), args);
}

/** Runs the command while nothing in `folder` may be written. */
export function runReadOnly(box: Sandbox, folder: string, args: string[]): Ending {
  execFileSync('chmod', ['-R', 'a-w', folder]);
  const ending = runWith(box, AS_USER, args);
  execFileSync('chmod', ['-R', 'u+w', folder]);
  return ending;
}
