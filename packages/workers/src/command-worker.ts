import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { sha256, type Task, type TaskReply } from '@bug-hunter/contracts/internal';
import { run, type Environment } from '@bug-hunter/subprocess';
import { MaskedCopies } from './command-copies.js';
import { processFailure, readReply } from './command-reply.js';
import { PLACEHOLDERS, fill, findProgram, invalidCommand } from './command-template.js';
import { placeholdersIn, splitCommand, type Placeholder } from './command-template.js';

const MOST_HASHED_BYTES = 4 * 1024 * 1024;

export interface CommandOptions {
  /** A program and its arguments, with placeholders such as `{findingsJson}`. No shell reads it. */
  command: string;
  cwd: string;
  /** The worker's whole environment. */
  env: Environment;
  /** For one attempt; 120000 by default. */
  timeoutMs?: number;
  /** Between SIGTERM and SIGKILL after a timeout; 1000 by default. */
  killGraceMs?: number;
  /** For stdout and stderr together, and for each file that it writes; 1 MiB by default. */
  maxOutputBytes?: number;
}

/** What a worker is told beside its task. */
export interface Briefing {
  runId: string;
  /** The absolute folder that the task's paths start from. */
  root: string;
  hypotheses?: readonly unknown[];
  retrievalPlan?: unknown;
  adaptivePlan?: unknown;
  cachedFacts?: unknown;
  /** By path: the text to hand over in place of each file that holds a secret. */
  maskedFiles?: ReadonlyMap<string, string>;
}

export interface CommandWorker {
  /** A digest of the command, and of the program and files that it names. */
  readonly identity: string;
  /** One attempt. It rejects only when the program cannot be started. */
  answer(task: Task, briefing: Briefing, signal?: AbortSignal): Promise<TaskReply>;
}

/** Checks the command at once, so that a mistake in it costs no scan. */
export function commandWorker(options: CommandOptions): CommandWorker {
  const { cwd, env } = options;
  const { timeoutMs = 120_000, killGraceMs = 1000, maxOutputBytes = 1024 * 1024 } = options;
  const limits = { timeoutMs, killGraceMs, maxOutputBytes };
  const words = splitCommand(options.command, process.platform);
  const used = placeholdersIn(words, PLACEHOLDERS);
  if (!used.has('findingsJson')) {
    const hint = 'Pass {findingsJson} to the worker: it is the file to write the findings to.';
    throw invalidCommand('has no {findingsJson}', hint);
  }
  const [name = '', ...args] = words;
  const program = findProgram(name, cwd, env);
  const named = [program, ...args.map((arg) => resolve(cwd, arg.replace(/^--[\w-]+=/, '')))];

  return {
    identity: sha256(JSON.stringify([words, named.map(versionOf)])),
    async answer(task, briefing, signal) {
      const folder = mkdtempSync(join(tmpdir(), 'bug-hunter-worker-'));
      const pathOf = (one: Placeholder): string =>
        join(folder, `${one.replace(/Json$|Path$/, '')}.json`);
      try {
        const copies = new MaskedCopies(folder, briefing);
        for (const [one, value] of Object.entries(inputs(task, briefing, copies))) {
          const input = one as Placeholder;
          if (used.has(input)) writeFileSync(pathOf(input), JSON.stringify(value, null, 2));
        }
        const argv = fill(words, (one) => (one === 'chunkId' ? task.chunkId : pathOf(one)));
        const result = await run(argv, { cwd, env, signal, ...limits });
        const failure = processFailure(result, limits, env);
        if (failure) return { failure };
        const reply = readReply(pathOf('findingsJson'), pathOf('factsJson'), limits);
        return 'failure' in reply ? reply : { answer: copies.withOriginalPaths(reply.answer) };
      } finally {
        rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
      }
    },
  };
}

function inputs(
  task: Task,
  briefing: Briefing,
  copies: MaskedCopies,
): Partial<Record<Placeholder, unknown>> {
  const { runId, root } = briefing;
  const files = task.files.map((path) => copies.pathOf(path));
  return {
    chunkFilesJson: files,
    // A chunk is committed whole, so no part of it is ever done before the rest.
    scanFilesJson: files,
    hypothesesJson: briefing.hypotheses ?? [],
    retrievalPlanJson: briefing.retrievalPlan ?? {},
    adaptivePlanJson: briefing.adaptivePlan ?? {},
    cachedFactsJson: briefing.cachedFacts ?? {},
    statePath: { schemaVersion: 1, runId, root, task },
  };
}

/** The hash of a script; the size of a large program; nothing for an argument that is no file. */
function versionOf(path: string): string | number | undefined {
  try {
    const found = statSync(path);
    if (!found.isFile()) return undefined;
    return found.size > MOST_HASHED_BYTES ? found.size : sha256(readFileSync(path));
  } catch {
    return undefined;
  }
}
