import { spawn, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { WriteStream, isatty } from 'node:tty';
import { getHeapStatistics } from 'node:v8';
import { EXIT } from './exit-codes.js';

/** The commands that hold a whole repository in memory. The service limits its own scans. */
const HEAVY = /^(?:scan|routes|models|fix|baseline|triage|index|next|submit|mcp)$/;
/** Marks the watched process. Its value is the descriptor of the user's own stderr. */
const WATCHED = 'BUG_HUNTER_WATCHED';
/** Most of what a scan allocates dies young, and Node's default room for it is soon full. */
const YOUNG_HEAP = ['--min-semi-space-size=32', '--max-semi-space-size=32'];
const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
const V8_REPORT = /^\s*(?:<--- Last few GCs|FATAL ERROR: |#\n# Fatal )/m;
const NO_MEMORY = /out of memory|Allocation failed|\bOOM\b/i;

let ownStderr = 2;

/** The descriptor of the stderr that the user gave. In a watched process, 2 is a pipe. */
export function userStderr(): number {
  return ownStderr;
}

/** The terminal to draw progress on, if there is one. */
export function progressTerminal(): WriteStream | undefined {
  if (process.stderr.isTTY) return process.stderr;
  return isatty(ownStderr) ? new WriteStream(ownStderr) : undefined;
}

/**
 * V8 aborts a process whose heap is full, and no code in it can step in. So a heavy command runs in
 * a process of its own, and this one explains its death. False means that the command runs here.
 */
export async function watchOverHeap(): Promise<boolean> {
  const { argv, env, execArgv, execPath } = process;
  const descriptor = env[WATCHED];
  if (descriptor !== undefined && process.channel) {
    Reflect.deleteProperty(env, WATCHED);
    ownStderr = Number(descriptor);
    // The watcher was killed, and whoever did that meant the command.
    process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
    process.channel.unref();
    return false;
  }
  if (!HEAVY.test(argv[2] ?? '')) return false;

  const stdio = inheritedFiles(argv);
  const child = spawn(execPath, [...YOUNG_HEAP, ...execArgv, ...argv.slice(1)], {
    stdio: [...stdio, 2, 'ipc'] as StdioOptions,
    env: { ...env, [WATCHED]: String(stdio.length) },
  });
  for (const name of SIGNALS) {
    // Windows has given Ctrl-C to both processes already, and `kill` there is not polite.
    process.on(name, () => process.platform === 'win32' || child.kill(name));
  }
  process.stderr.on('error', () => undefined);
  let held = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    const at = held === '' ? text.search(V8_REPORT) : 0;
    if (at >= 0) held += text.slice(at);
    if (at !== 0) process.stderr.write(at < 0 ? text : text.slice(0, at));
  });
  const ending = await once(child, 'close').catch(() => undefined);
  for (const name of SIGNALS) process.removeAllListeners(name);
  if (ending === undefined) return false;
  process.exitCode = explain(...(ending as [number | null, NodeJS.Signals | null]), held);
  return true;
}

/** A shell passes `<(command)` as a path such as /dev/fd/11, which must stay open. */
function inheritedFiles(argv: readonly string[]): (string | number)[] {
  const stdio: (string | number)[] = ['inherit', 'inherit', 'pipe'];
  for (const [, number] of argv.join(' ').matchAll(/\/(?:dev|proc\/self)\/fd\/(\d{1,3})\b/g)) {
    if (Number(number) > 2) stdio[Number(number)] = Number(number);
  }
  return Array.from(stdio, (one: string | number | undefined) => one ?? 'ignore');
}

/** Says why the command died, if it did, and gives the exit code. */
function explain(code: number | null, signal: NodeJS.Signals | null, held: string): number {
  const say = (message: string, hint: string): number => {
    process.stderr.write(`${isatty(2) ? '\r\u001b[2K' : ''}error: ${message}\nhint: ${hint}\n`);
    return EXIT.error;
  };
  if (NO_MEMORY.test(held)) {
    const limit = Math.round(getHeapStatistics().heap_size_limit / 2 ** 20);
    const larger = Math.max(8192, 2 ** Math.ceil(Math.log2(limit * 1.5)));
    return say(
      `Out of memory: the scan needs more than Node's heap limit of ${limit} MB.`,
      `Raise the limit, as with NODE_OPTIONS=--max-old-space-size=${larger} (in MB), and run the command again. Paths and --exclude do not help, since the whole repository is read.`,
    );
  }
  process.stderr.write(held);
  if (signal === null) return code ?? EXIT.error;
  if (signal === 'SIGINT' || signal === 'SIGTERM') return 128 + constants.signals[signal];
  return signal === 'SIGKILL'
    ? say(
        'The command was killed, as the system does when it is out of memory.',
        'Give the machine or the container more memory, or pass --threads 1.',
      )
    : say(`Bug Hunter crashed with ${signal}.`, 'This is a fault of ours; please report it.');
}
