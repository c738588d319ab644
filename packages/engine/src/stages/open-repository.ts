import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { BASELINE_FILE } from '@bug-hunter/changes';
import { decode } from '@bug-hunter/contracts';
import { openSnapshot, resolveScope, type OpenedSnapshot, type Scope } from '@bug-hunter/sources';
import { openArtifacts, type Artifacts } from '../artifacts.js';
import { openScanCache, type ScanCache } from '../cache/scan-cache.js';
import { CONFIG_FILE } from '../config.js';
import { hostOf, type Host } from '../host.js';
import { LEARNED_FILE, loadLearned, type TaughtConfig } from '../learn/learned-file.js';
import { loadConfig, type MergedConfig } from '../load-config.js';
import type { ChangeOptions, ScopeOptions } from '../options.js';
import { checkGlobs } from './check-globs.js';
import { inBase, openBase, type Base } from './open-base.js';

/** What every later stage works on. */
export interface Repository {
  host: Host;
  snapshot: OpenedSnapshot;
  /** Only in a diff scan. The config then comes from here, so that a change cannot excuse itself. */
  base?: Base;
  /** As it applies: an option has won over the file. */
  config: TaughtConfig & MergedConfig;
  scope: Scope;
  artifacts: Artifacts;
  cache: ScanCache;
  /** Stages add what the user should know. */
  notices: string[];
}

export async function openRepository(options: ScopeOptions & ChangeOptions): Promise<Repository> {
  const { paths, confineTo, outDir, staged } = options;
  const host = hostOf(options);
  const { cwd, env, signal } = host;
  host.onProgress({ type: 'stage', stage: 'list' });
  const view = staged ? 'index' : 'working-tree';
  const snapshot = await openSnapshot({ cwd, paths, env, signal, confineTo, view });
  const base = await openBase(snapshot, { base: options.base, staged }, host);
  const written = loadConfig(snapshot, base, options.config && resolve(cwd, options.config));
  const config = {
    ...written,
    learned: loadLearned(base?.snapshot ?? snapshot, inBase(LEARNED_FILE, base)),
    include: options.include?.length ? [...options.include] : written.include,
    exclude: [...written.exclude, ...(options.exclude ?? [])],
    allowNewSuppressions: options.allowNewSuppressions ?? written.allowNewSuppressions,
  };
  const scope = resolveScope(snapshot, { include: config.include, exclude: config.exclude });
  const read = written.files.flatMap(({ path }) => path ?? []);
  const own = new Set([...(options.config ? [] : [CONFIG_FILE]), ...read, LEARNED_FILE]);
  const notices = [
    ...snapshot.notices,
    ...(base
      ? [...own].flatMap((name) => changedFile(name, snapshot, base))
      : unreadConfigs(snapshot, own)),
  ];
  if (!own.has(CONFIG_FILE) && snapshot.entries.some(({ path }) => path === CONFIG_FILE)) {
    notices.push(`The repository's ${CONFIG_FILE} was not read: --config replaces it.`);
  }
  checkGlobs({ host, snapshot, base, config, scope, notices }, options.include);
  const cache = openScanCache(snapshot.root, options.cache, host, notices);
  const artifacts = openArtifacts(snapshot.root, outDir && resolve(cwd, outDir), notices);
  return { host, snapshot, base, config, scope, artifacts, cache, notices };
}

/** A config file that has no effect would otherwise go unnoticed. */
function unreadConfigs(
  { root, targets, entries }: OpenedSnapshot,
  own: ReadonlySet<string>,
): string[] {
  const places = new Set(
    targets.flatMap((target) => [`${target}/${CONFIG_FILE}`, `${target}/${LEARNED_FILE}`]),
  );
  const notices = entries
    .filter(({ path }) => places.has(path) && !own.has(path))
    .map(({ path }) => `${path} was not read: only the one in the repository's root applies.`);
  for (const name of [...own, BASELINE_FILE]) {
    if (!entries.some(({ path }) => path === name) && existsSync(join(root, name))) {
      notices.push(`${name} was not read: Git ignores it, or it is not a file.`);
    }
  }
  return notices;
}

function changedFile(name: string, head: OpenedSnapshot, base: Base): string[] {
  const [now, before] = [head, base.snapshot].map((snapshot) => {
    const read = snapshot.read(name);
    return read.ok ? decode(read.bytes).text.replaceAll('\r', '') : undefined;
  });
  return now === before ? [] : [`The change to ${name} does not apply to its own scan.`];
}
