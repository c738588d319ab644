import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, posix, relative, resolve } from 'node:path';
import { readJsonFile, type Snapshot } from '@bug-hunter/contracts';
import { invalidInput, normalizePath, readRepositoryJson } from '@bug-hunter/contracts/internal';
import { contains } from '@bug-hunter/subprocess';
import { CONFIG_FILE, configSchema, type Config } from './config.js';
import { inBase, type Base } from './stages/open-base.js';

const MOST_FILES = 100;
const INVALID = {
  code: 'invalid-config',
  hint: 'Correct or remove the file. It holds data only: never a command, host or key.',
};

interface ConfigFile {
  /** What messages call it. */
  name: string;
  /** From the root, if it is one of the repository's. */
  path: string | undefined;
  config: Config;
}

/** `files` is what it was merged from, the weakest first. */
export type MergedConfig = Config & { files: readonly ConfigFile[] };

/**
 * The config in the file that the operator `named` by an absolute path, or else in the root's.
 * Whoever names it, a file of the repository is read through the snapshot, in a diff scan through the
 * base's, and can extend only other such files.
 */
export function loadConfig(head: Snapshot, base: Base | undefined, named?: string): MergedConfig {
  const { root } = head;
  const snapshot = base?.snapshot ?? head;
  const isListed = (path: string): boolean => head.entries.some((one) => one.path === path);
  const files = new Map<string, ConfigFile>();

  function add(file: string, heirs: readonly (ConfigFile & { key: string })[]): void {
    const heir = heirs.at(-1);
    const inside = pathIn(root, file);
    // What Git ignores did not come with the repository, so the operator may name it.
    const isOwn = inside !== undefined && (base || heir?.path !== undefined || isListed(inside));
    const path = isOwn ? inside : undefined;
    const key = path === undefined ? file : join(root, path);
    const name = path === undefined ? file : inBase(path, base);
    const source = { ...INVALID, name: heir ? `${name}, which ${heir.name} extends,` : name };
    if (heirs.some((one) => one.key === key)) {
      const cycle = [...heirs.map((one) => one.name), name].join(' → ');
      throw invalidInput(
        { ...INVALID, name, hint: 'Break the cycle.' },
        `extends itself: ${cycle}`,
      );
    }
    if (files.has(key)) return;
    if (files.size + heirs.length >= MOST_FILES) {
      throw invalidInput(
        source,
        `is one too many: a config is made of ${MOST_FILES} files at most.`,
      );
    }
    const config =
      path === undefined
        ? readJsonFile(file, configSchema, source)
        : readRepositoryJson(snapshot, path, configSchema, source);
    if (config === undefined) {
      const hint = base
        ? 'A change cannot bring its own config. Merge the file first, or give --config one outside the repository.'
        : 'Check the path, which starts from the file that names it, and that Git does not ignore it.';
      throw invalidInput({ ...source, hint }, 'cannot be read: there is no such file');
    }
    for (const given of [config.extends ?? []].flat()) {
      const next = resolve(dirname(key), normalizePath(given));
      if (path !== undefined && !contains(root, next)) {
        const hint = 'Copy that file into the repository, or name it with --config.';
        const problem = `extends ${JSON.stringify(given)}, which is outside the repository.`;
        throw invalidInput({ ...INVALID, name, hint }, problem);
      }
      add(next, [...heirs, { key, name, path, config }]);
    }
    files.set(key, { name, path, config });
  }

  if (named !== undefined) add(named, []);
  else if (hasFile(snapshot, CONFIG_FILE)) add(join(root, CONFIG_FILE), []);
  const all = [...files.values()];
  return { ...all.map(({ config }) => config).reduce(merge, configSchema.parse({})), files: all };
}

function hasFile(snapshot: Snapshot, path: string): boolean {
  const read = snapshot.read(path);
  return read.ok || read.reason !== 'missing';
}

/** A file's path from the root, if it is inside. Links are followed only up to the repository. */
function pathIn(root: string, file: string): string | undefined {
  const above = dirname(file) === file ? undefined : pathIn(root, dirname(file));
  if (above !== undefined) return posix.join(above, basename(file));
  const real = existsSync(file) ? realpathSync.native(file) : file;
  return contains(root, real) ? normalizePath(relative(root, real)) : undefined;
}

function merge(earlier: Config, later: Config): Config {
  const patterns = (key: 'public' | 'role'): Config['access'] => {
    const [first, second] = [earlier.access?.[key], later.access?.[key]];
    return first && second && { [key]: [...first, ...second] };
  };
  return {
    include: later.include.length > 0 ? later.include : earlier.include,
    exclude: [...earlier.exclude, ...later.exclude],
    rules: { ...earlier.rules, ...later.rules },
    models: [...earlier.models, ...later.models],
    access: later.access
      ? { ...earlier.access, ...later.access, ...patterns('public'), ...patterns('role') }
      : earlier.access,
    allowNewSuppressions: later.allowNewSuppressions ?? earlier.allowNewSuppressions,
    thresholds: { ...earlier.thresholds, ...later.thresholds },
  };
}

/** Where each of the merged `models` is written. */
export function rowPlaces({ files }: MergedConfig): { file: string; at: number }[] {
  return files.flatMap(({ name, config }) => config.models.map((_, at) => ({ file: name, at })));
}
