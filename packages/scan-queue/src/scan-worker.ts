// The thread that runs one scan, inside the process of guard-worker.ts.
import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { parentPort, workerData } from 'node:worker_threads';
import type { FromChild, ScanJob } from './child/protocol.js';
import { runJob } from './child/run-job.js';

const unconfirmed: (() => void)[] = [];
const tell = (message: FromChild): void => parentPort?.postMessage(message);

const pids = new Set<number>();
subscribe('child_process', (message) => {
  const { process: program } = message as { process: ChildProcess };
  program.once('spawn', () => {
    const { pid } = program;
    if (pid === undefined) return;
    tell({ type: 'programs', pids: [...pids.add(pid)] });
    program.once('exit', () => {
      pids.delete(pid);
      tell({ type: 'programs', pids: [...pids] });
    });
  });
});

parentPort?.on('message', () => unconfirmed.shift()?.());
void runJob(workerData as ScanJob, {
  tell,
  store: (call) =>
    new Promise((stored) => {
      unconfirmed.push(stored);
      tell({ type: 'call', call });
    }),
}).then((outcome) => tell({ type: 'outcome', outcome }));
