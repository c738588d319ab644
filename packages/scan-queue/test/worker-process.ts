import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import type { QueueOptions } from '../src/index.js';
import type { WorkOptions } from '../src/internal.js';
import { atFullPriority } from './bench.js';

const PROGRAM = `
  const { openScanQueue } = await import(${JSON.stringify(new URL('../dist/index.js', import.meta.url))});
  const [options, work] = JSON.parse(process.argv[1]);
  await (await openScanQueue(options)).work(work);
  setInterval(() => {}, 1000);`;

export interface WorkerProcess {
  pid: number;
  kill(): Promise<void>;
}

/** A worker from the package's build, in a process that a test can kill. */
export function workerProcess(options: QueueOptions, work: WorkOptions): WorkerProcess {
  const args = [
    '--input-type=module',
    '-e',
    PROGRAM,
    JSON.stringify([atFullPriority(options), work]),
  ];
  const child: ChildProcess = spawn(process.execPath, args, { stdio: 'inherit' });
  const exited = once(child, 'exit');
  const kill = async (): Promise<void> => {
    child.kill('SIGKILL');
    await exited;
  };
  onTestFinished(kill);
  return { pid: child.pid!, kill };
}

/** A process that has ended and only waits to be collected does not count. */
export function lives(pid: number): boolean {
  return /^\s*[^Z\s]/.test(String(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)]).stdout));
}
