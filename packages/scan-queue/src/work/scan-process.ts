import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { endProcessTree } from '@bug-hunter/subprocess/internal';
import type { FromChild, Note, ScanJob, ToChild } from '../child/protocol.js';
import type { Outcome } from '../transitions.js';
import { lowerPriority } from './lower-priority.js';

function outOfTime(timeoutMs: number, niceness: number): Outcome {
  const message = `The scan took longer than ${timeoutMs / 1000} s.`;
  const busy = niceness > 0 ? ' On a busy machine, a lower limits.niceness helps too.' : '';
  const hint = `Exclude large folders, or ask the operator to raise limits.timeoutMs.${busy}`;
  return { type: 'failed', error: { code: 'time-limit', message, hint } };
}

/** Runs the job in a process of its own, and resolves once that process and its programs are gone. */
export function runScanProcess(
  job: ScanJob,
  onNote: (note: Note, confirm: () => void) => void,
  signal: AbortSignal,
): Promise<Outcome> {
  if (signal.aborted) return Promise.resolve({ type: 'stopped' });
  const { env } = job;
  const { timeoutMs, niceness } = job.settings.limits;
  const script = createRequire(import.meta.url).resolve('#guard-worker');
  const child = spawn(process.execPath, [script, job.scratch], {
    env: { ...env },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    serialization: 'advanced',
    // In its own session it is spared a terminal's Ctrl-C, which only means "drain".
    detached: true,
    windowsHide: true,
  });
  if (child.pid !== undefined) lowerPriority(child.pid, niceness);
  let outcome: Outcome | undefined;
  let programs: number[] = [];
  let running = true;
  const end = (reason: Outcome): void => {
    outcome ??= reason;
    if (running && child.pid !== undefined) endProcessTree(child.pid, true, env);
  };
  const stop = (): void => end({ type: 'stopped' });
  const timer = setTimeout(end, timeoutMs, outOfTime(timeoutMs, niceness));
  signal.addEventListener('abort', stop);

  // A process that cannot be written to is about to close.
  const send = (message: ToChild): void => void child.send?.(message, () => undefined);
  send({ type: 'job', job });
  child.on('message', (message: FromChild) => {
    if (message.type === 'outcome') outcome ??= message.outcome;
    else if (message.type === 'programs') programs = message.pids;
    else onNote(message, () => send({ type: 'stored' }));
  });
  child.on('exit', () => (running = false));
  child.on('error', ({ message }) => end({ type: 'crashed', detail: message }));
  return new Promise((resolve) => {
    child.on('close', (code, signalName) => {
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
      // A program that has only just been forked is still in the scan's own session.
      const left = outcome === undefined && child.pid !== undefined ? [child.pid, ...programs] : [];
      for (const pid of left) endProcessTree(pid, false, env);
      const detail = `its process ended with ${signalName ?? `exit code ${code}`}`;
      resolve(outcome ?? { type: 'crashed', detail });
    });
  });
}
