// The thread that runs one scan, inside the process of guard-worker.ts.
import { parentPort, workerData } from 'node:worker_threads';
import type { FromChild, ScanJob } from './child/protocol.js';
import { runJob } from './child/run-job.js';

const unconfirmed: (() => void)[] = [];
const tell = (message: FromChild): void => parentPort?.postMessage(message);

parentPort?.on('message', () => unconfirmed.shift()?.());
void runJob(workerData as ScanJob, {
  tell,
  store: (call) =>
    new Promise((stored) => {
      unconfirmed.push(stored);
      tell({ type: 'call', call });
    }),
}).then((outcome) => tell({ type: 'outcome', outcome }));
