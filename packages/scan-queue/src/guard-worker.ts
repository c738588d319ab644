/* eslint-disable no-restricted-properties -- This is a program: the worker sets its environment. */
// A scan's process; its argument is the scan's folder.
// The scan runs in a thread, so that this one can always act on a limit.
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { endProcessTree, listDescendants } from '@bug-hunter/subprocess/internal';
import { MEBIBYTE, type FromChild, type ScanJob, type ToChild } from './child/protocol.js';
import type { Outcome } from './transitions.js';

const OWN_MEMORY_MS = 50;
const PROGRAMS_MS = 500;
const TERMINATE_MS = 2000;
/** About what a main thread has, so that deeply nested code comes out as it does in the CLI. */
const STACK_MB = 1.2;

function tell(message: FromChild, then: () => void = () => undefined): void {
  if (process.connected) process.send?.(message, undefined, undefined, then);
}

function endPrograms(): void {
  for (const { pid, parent } of listDescendants(process.pid)) {
    if (parent === process.pid) endProcessTree(pid, true, process.env);
  }
}

function removeFolder(): void {
  const [, , scratch] = process.argv;
  if (scratch) rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}

function outOfMemory(memoryMb: number): Outcome {
  const message = `The scan needed more than ${memoryMb} MB of memory.`;
  const hint = 'Exclude large folders, or ask the operator to raise limits.memoryMb.';
  return { type: 'failed', error: { code: 'memory-limit', message, hint } };
}

/** Counts the whole process, WebAssembly and buffers too, and the programs that it runs. */
function watchMemory(memoryMb: number, onExcess: () => void): void {
  let programBytes = 0;
  setInterval(() => {
    const programs = listDescendants(process.pid);
    programBytes = programs.reduce((sum, { residentBytes }) => sum + residentBytes, 0);
  }, PROGRAMS_MS);
  setInterval(() => {
    if (process.memoryUsage.rss() + programBytes > memoryMb * MEBIBYTE) onExcess();
  }, OWN_MEMORY_MS);
}

function guard(job: ScanJob): void {
  const { memoryMb } = job.settings.limits;
  const thread = new Worker(createRequire(import.meta.url).resolve('#scan-worker'), {
    workerData: job,
    resourceLimits: { maxOldGenerationSizeMb: memoryMb, stackSizeMb: STACK_MB },
  });
  let ended = false;
  const end = (outcome: Outcome): void => {
    if (ended) return;
    ended = true;
    void thread.terminate();
    tell({ type: 'outcome', outcome }, die);
  };
  // An ordinary exit would wait for the thread, which may be stuck in native code.
  const die = (): void => {
    endPrograms();
    if (process.platform === 'win32') endProcessTree(process.pid, true, process.env);
    process.kill(process.pid, 'SIGKILL');
  };
  const leave = (): void => {
    endPrograms();
    try {
      removeFolder();
    } finally {
      die();
    }
  };
  process.on('disconnect', () => {
    ended = true;
    endPrograms();
    setTimeout(leave, TERMINATE_MS);
    void thread.terminate().then(leave);
  });
  process.on('message', (message) => thread.postMessage(message));
  thread.on('message', (message: FromChild) =>
    message.type === 'outcome' ? end(message.outcome) : tell(message),
  );
  thread.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    const crash: Outcome = { type: 'crashed', detail: `it crashed: ${message}` };
    end(code === 'ERR_WORKER_OUT_OF_MEMORY' ? outOfMemory(memoryMb) : crash);
  });
  thread.on('exit', () => end({ type: 'crashed', detail: 'it stopped with no result' }));
  watchMemory(memoryMb, () => end(outOfMemory(memoryMb)));
}

// A service manager signals every process of a service, and a worker that drains needs this one.
for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => undefined);
// Until the job arrives, a worker's death leaves nothing to wait for, and the process just exits.
process.on('exit', removeFolder);
process.once('message', (message: ToChild) => {
  if (message.type === 'job' && process.connected) guard(message.job);
});
