import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { BugHunterError } from '@bug-hunter/contracts';
import { contains, findExecutable, run } from '@bug-hunter/subprocess';
import type { Environment, RunResult } from '@bug-hunter/subprocess';

/** As we call them, none of these runs a hook, a filter, a pager or a diff driver. */
type Plumbing = [
  'ls-files' | 'ls-tree' | 'cat-file' | 'rev-parse' | 'rev-list' | 'merge-base',
  ...string[],
];

const TIMEOUT_MS = 60_000;
const MAX_OUTPUT_BYTES = 500 * 1024 * 1024;
/** They locate the user's own config and ignore file. */
const INHERITED =
  /^(HOME|XDG_CONFIG_HOME|USERPROFILE|HOMEDRIVE|HOMEPATH|SYSTEMROOT|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))$/i;
const SETTINGS: readonly string[] = [
  'core.fsmonitor=',
  'core.hooksPath=/dev/null',
  'core.untrackedCache=false',
  'core.bare=false',
];

/** The only way that we run Git. */
export class Git {
  constructor(
    private readonly root: string,
    private readonly env: Environment,
    private readonly signal?: AbortSignal,
  ) {}

  /** Both streams have one character per byte. Any exit code but 0 throws. */
  async output(command: Plumbing): Promise<{ stdout: string; stderr: string }> {
    const result = await this.attempt(command);
    if (result.exitCode !== 0)
      throw this.failure(command, result.stderr.toString() || result.outcome);
    return { stdout: result.stdout.toString('latin1'), stderr: result.stderr.toString('latin1') };
  }

  async attempt(command: Plumbing, stdin = ''): Promise<RunResult> {
    const { program, args, env } = this.invocation(command);
    const limits = { timeoutMs: TIMEOUT_MS, maxOutputBytes: MAX_OUTPUT_BYTES, signal: this.signal };
    const result = await run([program, ...args], { cwd: this.root, env, stdin, ...limits });
    this.signal?.throwIfAborted();
    return result;
  }

  /** What Git wrote before it ended, for callers that can tell a cut-off answer from a whole one. */
  attemptSync(command: Plumbing, input: string): Buffer {
    const { program, args, env } = this.invocation(command);
    const limits = {
      timeout: TIMEOUT_MS,
      maxBuffer: MAX_OUTPUT_BYTES,
      killSignal: 'SIGKILL' as const,
    };
    const result = spawnSync(program, args, {
      cwd: this.root,
      env,
      input,
      windowsHide: true,
      ...limits,
    });
    return (result.stdout as Buffer | null) ?? Buffer.alloc(0);
  }

  private invocation(command: Plumbing): { program: string; args: string[]; env: Environment } {
    const program = findExecutable('git', this.env, this.root);
    if (program === undefined) {
      throw new BugHunterError('git-not-found', 'Git is not on the PATH.', {
        hint: 'Install Git, outside the repository that you scan.',
      });
    }
    const gitFolder = join(this.root, '.git');
    const env: Record<string, string | undefined> = {
      ...Object.fromEntries(Object.entries(this.env).filter(([name]) => INHERITED.test(name))),
      PATH: process.platform === 'win32' ? dirname(program) : `${dirname(program)}:/usr/bin:/bin`,
      LC_ALL: 'C',
      GIT_OPTIONAL_LOCKS: '0',
      GIT_TERMINAL_PROMPT: '0',
      // A partial clone fetches what it lacks, from a host and with a program that its config names.
      GIT_NO_LAZY_FETCH: '1',
      GIT_ALLOW_PROTOCOL: '',
    };
    const index = this.hookIndex(gitFolder);
    if (index !== undefined) env['GIT_INDEX_FILE'] = index;
    const args = [
      '--no-pager',
      '--no-replace-objects',
      `--git-dir=${gitFolder}`,
      `--work-tree=${this.root}`,
      ...SETTINGS.flatMap((setting) => ['-c', setting]),
      ...command,
    ];
    return { program, args, env };
  }

  /** `git commit -a` gives its hooks a temporary index. One of another repository is not ours. */
  private hookIndex(gitFolder: string): string | undefined {
    const given = this.env['GIT_INDEX_FILE'];
    if (!given) return undefined;
    const index = resolve(this.root, given);
    // In a linked worktree or a submodule, .git is a small file that names the real folder.
    const stats = statSync(gitFolder);
    const pointer = stats.isFile() && stats.size < 8192 ? readFileSync(gitFolder, 'utf8') : '';
    const folder = resolve(this.root, /^gitdir: (.+)/.exec(pointer)?.[1] ?? gitFolder);
    return contains(folder, index) ? index : undefined;
  }

  private failure(command: Plumbing, said: string): BugHunterError {
    const cause = said.trim().split('\n').at(-1) ?? '';
    return new BugHunterError('git-failed', `git ${command[0]} failed in ${this.root}: ${cause}`, {
      hint: 'Check that `git status` works there.',
    });
  }
}
