import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonFile } from '@bug-hunter/contracts';
import { run, type Environment } from '@bug-hunter/subprocess';
import { z } from 'zod';
import type { Edit } from './manifest.js';
import { applyEdits } from './plants.js';

const GIT_TIMEOUT_MS = 600_000;
const ABSENT_LIST = join('.git', 'absent-files.json');
/** Outranks the repository's own attributes, so files keep the bytes that were committed. */
const VERBATIM = '* -text -filter -ident -working-tree-encoding\n';

export interface TreeOptions {
  work: string;
  mirror?: string;
  remote: string;
  env: Environment;
  signal: AbortSignal;
}

export interface Tree {
  folder: string;
  /** Files that the commit lists, but that could not be written: a mirror may lack large ones. */
  absent: string[];
}

/** Exports commits to the work folder, each once. */
export class Trees {
  private readonly started = new Map<string, Promise<Tree>>();

  constructor(private readonly options: TreeOptions) {}

  /** For scans that share the analysis of a commit. */
  get cache(): string {
    return join(this.options.work, 'cache');
  }

  get(repo: string, commit: string, edits: readonly Edit[] = []): Promise<Tree> {
    const digest = createHash('sha256').update(JSON.stringify(edits)).digest('hex').slice(0, 12);
    const name = `${repo.replace('/', '+')}@${commit}${edits.length > 0 ? `+${digest}` : ''}`;
    const folder = join(this.options.work, 'trees', name);
    const tree = this.started.get(folder) ?? this.open(repo, commit, edits, folder);
    this.started.set(folder, tree);
    return tree;
  }

  /** Makes the empty `folder` a repository with one commit for each of these trees, and the last's files. */
  async commitInTurn(folder: string, repo: string, commits: readonly string[]): Promise<void> {
    const settings = ['user.name=eval', 'user.email=eval@example.com', 'commit.gpgSign=false'];
    const git = (...args: string[]): Promise<string> =>
      this.git(folder, [...settings.flatMap((one) => ['-c', one]), ...args], undefined);
    await this.init(folder);
    for (const commit of commits) {
      const tree = await this.get(repo, commit);
      // An empty index, so that no file passes for unchanged by its size and time.
      await git('read-tree', '--empty');
      await git(`--work-tree=${tree.folder}`, 'add', '--all', '--force');
      await git('commit', '--quiet', '--no-verify', '--allow-empty', '--message', commit);
    }
    await git('checkout-index', '--all');
  }

  private async init(folder: string): Promise<void> {
    await this.git(folder, ['init', '--quiet', '--template='], undefined);
    mkdirSync(join(folder, '.git', 'info'), { recursive: true });
    writeFileSync(join(folder, '.git', 'info', 'attributes'), VERBATIM);
  }

  private async open(
    repo: string,
    commit: string,
    edits: readonly Edit[],
    folder: string,
  ): Promise<Tree> {
    if (!existsSync(folder)) {
      mkdirSync(join(this.options.work, 'trees'), { recursive: true });
      const draft = mkdtempSync(`${folder}.draft-`);
      try {
        await this.export(repo, commit, draft);
        applyEdits(draft, edits);
        // Another run may have been quicker.
        if (!existsSync(folder)) renameSync(draft, folder);
      } finally {
        rmSync(draft, { recursive: true, force: true });
      }
    }
    return { folder, absent: readJsonFile(join(folder, ABSENT_LIST), z.array(z.string())) };
  }

  /**
   * Not `git archive`, which obeys export-ignore. The index stays, so that a scanner also sees the
   * tracked files that .gitignore names, as it would in a clone.
   */
  private async export(repo: string, commit: string, folder: string): Promise<void> {
    const { mirror, remote } = this.options;
    const objects = mirror === undefined ? undefined : objectsIn(mirror, repo);
    const git = (...args: string[]): Promise<string> => this.git(folder, args, objects);
    await this.init(folder);
    if (!objects) await git('fetch', '--quiet', '--depth=1', '--', `${remote}/${repo}`, commit);
    await git('read-tree', commit);
    let absent: string[] = [];
    try {
      await git('checkout-index', '--all');
    } catch (error) {
      if (!String(error).includes('unable to read sha1 file')) throw error;
      absent = (await git('ls-files', '--deleted', '-z')).split('\0').filter(Boolean);
    }
    writeFileSync(join(folder, ABSENT_LIST), JSON.stringify(absent));
  }

  private async git(cwd: string, args: string[], objects: string | undefined): Promise<string> {
    const { env, signal } = this.options;
    // Inside a Git hook, these would point the commands at the user's own repository.
    const kept = Object.entries(env).filter(
      ([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR)$/.test(name),
    );
    const result = await run(['git', ...args], {
      cwd,
      env: {
        ...Object.fromEntries(kept),
        LC_ALL: 'C',
        GIT_TERMINAL_PROMPT: '0',
        GIT_ALTERNATE_OBJECT_DIRECTORIES: objects && JSON.stringify(objects),
      },
      timeoutMs: GIT_TIMEOUT_MS,
      signal,
    });
    if (result.exitCode === 0) return result.stdout.toString();
    throw new Error(`git ${args[0]} failed: ${result.stderr.toString().trim() || result.outcome}`);
  }
}

function objectsIn(mirror: string, repo: string): string {
  const folder = join(mirror, repo.replace('/', '+'), 'repo');
  const found = [join(folder, '.git', 'objects'), join(folder, 'objects')].find(existsSync);
  if (found === undefined) throw new Error(`the mirror has no Git directory at ${folder}`);
  return found;
}
