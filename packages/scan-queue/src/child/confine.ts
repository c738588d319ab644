import { existsSync, readFileSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { run } from '@bug-hunter/subprocess';
import { pathFilter } from '../allowed-paths.js';
import { refusal } from '../errors.js';
import type { ScanJob } from './protocol.js';

const NAMES_A_FILE = '^(include\\.path|includeif\\..*\\.path|core\\.(excludes|attributes)file)$';
const MOST_POINTER_BYTES = 64 * 1024;

function outside(what: string): Error {
  const hint = 'Scan a full clone, or ask the operator to allow the folder that it points to.';
  return refusal('path-not-allowed', `${what} leads outside the allowed folders.`, hint);
}

/** Follows every way by which a Git folder can make Git read a file elsewhere. */
class GitPointers {
  private readonly seen = new Set<string>();

  constructor(
    private readonly root: string,
    private readonly allows: (real: string) => boolean,
    private readonly job: ScanJob,
  ) {}

  async check(): Promise<void> {
    let folder = join(this.root, '.git');
    if (statSync(this.follow(folder, '.git') ?? folder).isFile()) {
      const named = /^gitdir: (.+)/s.exec(this.text(folder))?.[1];
      folder = this.from(this.root, named ?? '.git');
    }
    this.checkLinks(folder, '.git');
    const common = this.from(folder, this.text(join(folder, 'commondir')) || '.');
    this.checkLinks(common, "Git's commondir");
    this.checkAlternates(join(common, 'objects'));
    await this.checkConfig(join(common, 'config'));
    await this.checkConfig(join(folder, 'config.worktree'));
  }

  /** As the system resolves it: `..` after a link leaves the link's target, not its name. */
  private from(folder: string, path: string): string {
    const joined = isAbsolute(path) ? path : `${folder}/${path}`;
    return existsSync(joined) ? realpathSync.native(joined) : resolve(folder, path);
  }

  /** The real path, if there is anything there. */
  private follow(path: string, what: string): string | undefined {
    const real = existsSync(path) ? realpathSync.native(path) : undefined;
    if (real !== undefined && !this.allows(real)) throw outside(what);
    return real;
  }

  private firstVisit(kind: string, real: string | undefined): real is string {
    const key = `${kind} ${real}`;
    return real !== undefined && !this.seen.has(key) && this.seen.add(key).has(key);
  }

  private text(file: string): string {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) return '';
    const text = stats.size > MOST_POINTER_BYTES ? undefined : readFileSync(file, 'utf8');
    // Git ends a name at a NUL, and unquotes one that is quoted.
    if (text === undefined || /^"|\0|\uFFFD/m.test(text)) throw outside(`Git's ${basename(file)}`);
    return text.replace(/[\r\n]+$/, '');
  }

  private checkLinks(path: string, what: string): void {
    const real = this.follow(path, what);
    if (!this.firstVisit('links', real) || !statSync(real).isDirectory()) return;
    for (const entry of readdirSync(real, { withFileTypes: true })) {
      // Hooks are often links to elsewhere, and are never read.
      if (entry.isFile() || (entry.name === 'hooks' && existsSync(join(real, 'HEAD')))) continue;
      this.checkLinks(join(real, entry.name), 'A link in .git');
    }
  }

  private checkAlternates(objects: string): void {
    const what = "Git's alternates file";
    const real = this.follow(objects, what);
    if (!this.firstVisit('objects', real)) return;
    this.checkLinks(real, what);
    for (const line of this.text(join(real, 'info', 'alternates')).split('\n')) {
      if (line === '' || line.startsWith('#')) continue;
      // Versions of Git differ in whether they resolve links before `..`.
      this.checkAlternates(this.from(real, line));
      this.checkAlternates(resolve(real, line));
    }
  }

  private async checkConfig(file: string): Promise<void> {
    const what = "A file that Git's config names";
    if (this.follow(file, what) === undefined || !this.firstVisit('config', resolve(file))) return;
    const query = ['--no-includes', '--null', '--get-regexp', NAMES_A_FILE];
    const { scratch: cwd, env, settings } = this.job;
    const limits = { cwd, env, timeoutMs: settings.limits.timeoutMs };
    const { stdout } = await run(['git', 'config', '--file', file, ...query], limits);
    for (const [, key = '', value = ''] of String(stdout).matchAll(/([^\n]*)\n([^\0]*)\0/g)) {
      // The scan's home folder is its own empty one.
      if (/^~\/(?!.*\.\.)/s.test(value)) continue;
      if (/^[~%]|\uFFFD/.test(value)) throw outside(what);
      if (key.startsWith('include')) await this.checkConfig(this.from(dirname(file), value));
      else this.follow(this.from(this.root, value), what);
    }
  }
}

/** The folder that a scan of the admitted `path` may read: its repository, if that is allowed. */
export async function confine(path: string, job: ScanJob): Promise<string> {
  const allows = await pathFilter(job.settings.allowPaths);
  for (let root = path; allows(root); root = dirname(root)) {
    if (existsSync(join(root, '.git'))) {
      await new GitPointers(root, allows, job).check();
      return root;
    }
    if (root === dirname(root)) break;
  }
  return path;
}
