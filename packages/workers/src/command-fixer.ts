import { existsSync, lstatSync, mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { decode, maskSecrets, restoreSecrets } from '@bug-hunter/contracts/internal';
import type { FixReply, FixWriter } from '@bug-hunter/contracts/internal';
import { contains, run } from '@bug-hunter/subprocess';
import { processFailure } from './command-reply.js';
import { fill, findProgram, invalidCommand } from './command-template.js';
import { placeholdersIn, splitCommand } from './command-template.js';
import type { CommandOptions } from './command-worker.js';

const PLACEHOLDERS = ['taskJson', 'file'] as const;
type Placeholder = (typeof PLACEHOLDERS)[number];

export interface CommandFixerOptions extends CommandOptions {
  /** The real path of the user's repository. */
  root: string;
}

/** A program that repairs one finding at a time, by editing its file in the copy that it starts in. */
export function commandFixer(options: CommandFixerOptions): FixWriter {
  const { cwd, env, timeoutMs = 600_000, killGraceMs = 1000 } = options;
  const limits = { timeoutMs, killGraceMs, maxOutputBytes: options.maxOutputBytes ?? 1024 * 1024 };
  const [name = '', ...args] = splitCommand(options.command, process.platform);
  if (placeholdersIn(args, PLACEHOLDERS).size === 0) {
    const hint = 'Pass {taskJson} to the worker: it is the file that says what to fix.';
    throw invalidCommand('has neither {taskJson} nor {file}', hint);
  }
  const program = findProgram(name, cwd, env);

  return {
    kind: 'command',
    async write({ root, finding, text, mask = maskSecrets }, signal): Promise<FixReply> {
      const folder = mkdtempSync(join(tmpdir(), 'bug-hunter-worker-'));
      try {
        const values = { taskJson: join(folder, 'task.json'), file: join(root, finding.file) };
        const approvedFiles = [values.file];
        const task = { schemaVersion: 1, role: 'fixer', root, approvedFiles, finding };
        writeFileSync(values.taskJson, JSON.stringify(task, null, 2));
        const shown = mask(text, finding.file);
        if (shown !== text) writeFileSync(values.file, shown);
        const words = args.map((word) => seenFromCopy(word, root, options));
        const argv = [program, ...fill<Placeholder>(words, (one) => values[one])];
        const result = await run(argv, {
          cwd: root,
          env: { ...env, PWD: root },
          signal,
          ...limits,
        });
        const failure = processFailure(result, limits, env);
        if (failure) return { declined: `No fix came, because ${failure.detail}.` };
        return shown === text ? {} : withSecrets(values.file, text, shown);
      } finally {
        rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
      }
    },
  };
}

/** The worker's edit of the masked file, as an edit of the real one. */
function withSecrets(file: string, text: string, shown: string): FixReply {
  if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return {};
  const restored = restoreSecrets(text, shown, decode(readFileSync(file)).text);
  if (restored !== undefined) return { text: restored };
  return { declined: 'The worker copied, miscounted or mixed up the asterisks of masked secrets.' };
}

/** An argument that names a file must still find it, and never the user's own where there is a copy. */
function seenFromCopy(word: string, copy: string, { cwd, root }: CommandFixerOptions): string {
  const [, flag = '', path = ''] = /^(--[\w-]+=)?(.*)$/s.exec(word) ?? [];
  if (!/[./\\]/.test(path) || !existsSync(resolve(cwd, path))) return word;
  const real = realpathSync.native(resolve(cwd, path));
  const twin = join(copy, relative(root, real));
  if (contains(root, real) && existsSync(twin)) return flag + twin;
  return statSync(real).isFile() ? flag + resolve(cwd, path) : word;
}
