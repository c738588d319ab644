import { spawn } from 'node:child_process';
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { BugHunterError } from '@bug-hunter/contracts';
import { findExecutable } from './find-executable.js';
import type { Environment } from './find-executable.js';
import { endProcessTree, warnProcessTree } from './process-tree.js';

export interface RunOptions {
  cwd: string;
  /** The child's whole environment. Nothing is inherited. */
  env: Environment;
  timeoutMs: number;
  /** At the timeout, send SIGTERM and wait this long before the kill. Windows has no such signal. */
  killGraceMs?: number;
  /** For stdout and stderr together. The default is 16 MiB. */
  maxOutputBytes?: number;
  /** Without it, the child reads an empty input. */
  stdin?: string | Uint8Array;
  signal?: AbortSignal | undefined;
}

export interface RunResult {
  /** Anything but `exited` means that we ended the process. */
  outcome: 'exited' | 'timed-out' | 'output-limit' | 'aborted';
  /** Null when a signal ended the process. */
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  stdout: Buffer;
  stderr: Buffer;
}

const MAX_TIMER_MS = 2 ** 31 - 1;
/** How long a daemon that left the tree may keep the pipes open. */
const DRAIN_MS = 1000;

/** Runs a program with no shell. It rejects only when the program cannot be started. */
export async function run(argv: readonly string[], options: RunOptions): Promise<RunResult> {
  const { cwd, env, timeoutMs, maxOutputBytes = 16 * 1024 * 1024 } = options;
  const [name, ...args] = argv;
  if (!name) throw invalid('The command is empty.', 'Give a program, then its arguments.');
  for (const [field, value] of Object.entries({ timeoutMs, maxOutputBytes })) {
    if (!(value > 0)) throw invalid(`${field} is ${value}.`, 'Give a number above zero.');
  }
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw invalid(`Cannot run ${name} in ${cwd}: no such folder.`, 'Check the working folder.');
  }
  if (options.signal?.aborted) {
    const empty = Buffer.alloc(0);
    return { outcome: 'aborted', exitCode: null, signal: null, stdout: empty, stderr: empty };
  }
  const program = basename(name) === name ? findExecutable(name, env) : resolve(cwd, name);
  if (program === undefined) throw cannotStart(name, undefined);
  try {
    const detached = process.platform !== 'win32';
    const child = spawn(program, args, { cwd, env: { ...env }, detached, windowsHide: true });
    return await supervise(child, { ...options, maxOutputBytes });
  } catch (error) {
    throw cannotStart(name, error);
  }
}

function supervise(
  child: ChildProcessWithoutNullStreams,
  options: RunOptions & { maxOutputBytes: number },
): Promise<RunResult> {
  return new Promise((settle, reject) => {
    child.on('error', reject);
    const { pid } = child;
    if (pid === undefined) return;
    let outcome: RunResult['outcome'] = 'exited';
    let running = true;
    let room = options.maxOutputBytes;
    let warned: number[] = [];

    const endTree = (): void => endProcessTree(pid, running, options.env, warned);
    const stop = (reason: RunResult['outcome']): void => {
      if (outcome !== 'exited') return;
      outcome = reason;
      const { killGraceMs = 0 } = options;
      if (reason === 'timed-out' && killGraceMs > 0 && process.platform !== 'win32') {
        warned = warnProcessTree(pid);
        timer = setTimeout(endTree, Math.min(killGraceMs, MAX_TIMER_MS));
      } else if (running) endTree();
    };
    const abort = (): void => stop('aborted');
    let timer = setTimeout(stop, Math.min(options.timeoutMs, MAX_TIMER_MS), 'timed-out');
    options.signal?.addEventListener('abort', abort);
    // The child has its own session, so it would outlive us.
    process.on('exit', endTree);

    const collect = (stream: NodeJS.ReadableStream): Buffer[] => {
      const chunks: Buffer[] = [];
      stream.on('data', (chunk: Buffer) => {
        if (room > 0) chunks.push(chunk.subarray(0, room));
        room -= chunk.length;
        if (room < 0) stop('output-limit');
      });
      return chunks;
    };
    const out = collect(child.stdout);
    const err = collect(child.stderr);
    // A child is free not to read its input.
    child.stdin.on('error', () => undefined).end(options.stdin);

    child.on('exit', () => {
      running = false;
      clearTimeout(timer);
      options.signal?.removeEventListener('abort', abort);
      process.off('exit', endTree);
      endTree();
      const closePipes = (): void => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy());
      // The immediate lets output that is already in the pipes arrive first.
      timer = setTimeout(() => setImmediate(closePipes), DRAIN_MS);
    });
    child.on('close', (exitCode, signal) => {
      clearTimeout(timer);
      settle({ outcome, exitCode, signal, stdout: Buffer.concat(out), stderr: Buffer.concat(err) });
    });
  });
}

function invalid(message: string, hint: string): BugHunterError {
  return new BugHunterError('invalid-command', message, { hint });
}

function cannotStart(name: string, cause: unknown): BugHunterError {
  if (cause === undefined || (cause as NodeJS.ErrnoException).code === 'ENOENT') {
    const hint = 'Install it, add its folder to PATH, or give its full path.';
    return new BugHunterError('command-not-found', `Cannot find the program ${name}.`, {
      hint,
      cause,
    });
  }
  const hint = 'Check that it is a program and that you may run it.';
  const message = `Cannot start ${name}: ${(cause as Error).message}`;
  return new BugHunterError('command-not-started', message, { hint, cause });
}
