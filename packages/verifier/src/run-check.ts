import { BugHunterError, type Mask } from '@bug-hunter/contracts/internal';
import { run } from '@bug-hunter/subprocess';
import type { Environment, RunResult } from '@bug-hunter/subprocess';
import { reachableProgram } from './emptied-folders.js';
import { folderInside } from './folders.js';
import { shorten } from './output.js';
import type { Check } from './plan.js';
import { locateProgram } from './program.js';
import type { CheckResult } from './report.js';
import { findBubblewrap, sandboxArguments } from './sandbox.js';
import { inheritedEnvironment, maskOutput } from './secrets.js';

export interface CheckContext {
  root: string;
  env: Environment;
  mask: Mask | undefined;
  sandbox: boolean;
  signal: AbortSignal | undefined;
  now: () => number;
  maxOutputBytes: number;
  /** What is left of the total budget. */
  budgetMs: number;
}

type Ending = Pick<
  CheckResult,
  'status' | 'exitCode' | 'signal' | 'errorCode' | 'stdout' | 'stderr'
>;

/** A talkative check is only cut short in the report. One that passes this is a runaway. */
const RUNAWAY_BYTES: number = 64 * 1024 * 1024;
const DEFAULT_PENALTY: number = -15;

export async function runCheck(check: Check, context: CheckContext): Promise<CheckResult> {
  const { env, mask, now, maxOutputBytes } = context;
  const started = now();
  const ending = await execute(check, context);
  const [stdout, stderr] = [
    maskOutput(ending.stdout, env, mask),
    maskOutput(ending.stderr, env, mask),
  ];
  const { id, kind, required, command, cwd, findingIds } = check;
  return {
    id,
    kind,
    required,
    command: command.map((argument) => maskOutput(argument, env, mask)),
    cwd,
    ...ending,
    passed: ending.status === 'PASS',
    durationMs: Math.max(0, now() - started),
    stdout: shorten(stdout, maxOutputBytes),
    stderr: shorten(stderr, maxOutputBytes),
    outputTruncated: [stdout, stderr].some((text) => Buffer.byteLength(text) > maxOutputBytes),
    findingIds,
    confidenceDelta: confidenceDelta(check, ending.status),
  };
}

/** A check that gave no answer costs nothing, nor does a test that a real bug may have failed. */
function confidenceDelta(check: Check, status: CheckResult['status']): number {
  if (status === 'PASS') return check.confidenceOnPass;
  if (status !== 'FAIL') return 0;
  return check.confidenceOnFail ?? (check.kind === 'reproduction' ? DEFAULT_PENALTY : 0);
}

async function execute(check: Check, context: CheckContext): Promise<Ending> {
  const { root, signal, budgetMs } = context;
  if (budgetMs <= 0) return notRun('SKIPPED_BUDGET', 'total-budget', 'The time budget is spent.');
  // An earlier check may have replaced the folder.
  const cwd = folderInside(root, check.cwd);
  if (cwd === undefined) {
    return notRun('ERROR', 'invalid-cwd', `${check.cwd} is no longer a folder of the repository.`);
  }
  const env = { ...inheritedEnvironment(context.env), ...check.env };
  const [name = '', ...args] = check.command;
  const program = locateProgram(name, cwd, env);
  if (program === undefined) {
    return notRun('UNAVAILABLE', 'command-not-found', `Cannot find the program ${name}.`);
  }
  const start = context.sandbox
    ? [
        findBubblewrap(root, context.env),
        ...sandboxArguments(root, cwd, env, context.env),
        ...program.map(reachableProgram),
      ]
    : program;
  try {
    const result = await run([...start, ...args], {
      cwd,
      env: context.sandbox ? {} : env,
      timeoutMs: Math.min(check.timeoutMs, budgetMs),
      maxOutputBytes: Math.max(RUNAWAY_BYTES, 2 * context.maxOutputBytes),
      signal,
    });
    return interpret(check, result, context.sandbox);
  } catch (error) {
    if (!BugHunterError.is(error)) throw error;
    const status = error.code === 'command-not-found' ? 'UNAVAILABLE' : 'ERROR';
    return notRun(status, error.code, error.message);
  }
}

function interpret(check: Check, result: RunResult, sandbox: boolean): Ending {
  const { outcome, exitCode, signal } = result;
  const [stdout, stderr] = [result.stdout.toString(), result.stderr.toString()];
  const end = (status: Ending['status'], errorCode: string | null = null): Ending => {
    return { status, exitCode, signal, errorCode, stdout, stderr };
  };
  if (outcome !== 'exited') return end(outcome === 'timed-out' ? 'TIMEOUT' : 'ERROR', outcome);
  if (exitCode === null) return end('ERROR', 'killed');
  // bubblewrap's own failure exits 1 too, which a reproduction may be expecting.
  if (sandbox && exitCode === 1 && stderr.startsWith('bwrap: ')) return end('ERROR', 'sandbox');
  if (!check.expectedExitCodes.includes(exitCode)) return end('FAIL');
  const { expectedOutput = '' } = check;
  const predicted = stdout.includes(expectedOutput) || stderr.includes(expectedOutput);
  return predicted ? end('PASS') : end('FAIL', 'unexpected-output');
}

function notRun(status: Ending['status'], errorCode: string, stderr: string): Ending {
  return { status, exitCode: null, signal: null, errorCode, stdout: '', stderr };
}
