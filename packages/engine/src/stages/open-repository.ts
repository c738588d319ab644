import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { BASELINE_FILE } from '@bug-hunter/changes';
import { decode } from '@bug-hunter/contracts';
import { openSnapshot, resolveScope, type OpenedSnapshot, type Scope } from '@bug-hunter/sources';
import { openArtifacts, type Artifacts } from '../artifacts.js';
import { openScanCache, type ScanCache } from '../cache/scan-cache.js';
import { CONFIG_FILE, loadConfig } from '../config.js';
import { hostOf, type Host } from '../host.js';
import { LEARNED_FILE, loadLearned, type TaughtConfig } from '../learn/learned-file.js';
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
  config: TaughtConfig;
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
  const written = base
    ? loadConfig(base.snapshot, inBase(CONFIG_FILE, base))
    : loadConfig(snapshot);
  const config = {
    ...written,
    learned: base ? loadLearned(base.snapshot, inBase(LEARNED_FILE, base)) : loadLearned(snapshot),
    include: options.include?.length ? [...options.include] : written.include,
    exclude: [...written.exclude, ...(options.exclude ?? [])],
    allowNewSuppressions: options.allowNewSuppressions ?? written.allowNewSuppressions,
  };
  const scope = resolveScope(snapshot, { include: config.include, exclude: config.exclude });
  const notices = [
    ...snapshot.notices,
    ...(base
      ? [CONFIG_FILE, LEARNED_FILE].flatMap((name) => changedFile(name, snapshot, base))
      : unreadConfigs(snapshot)),
  ];
  checkGlobs({ host, snapshot, base, config, scope, notices }, options.include);
  const cache = openScanCache(snapshot.root, options.cache, host, notices);
  const artifacts = openArtifacts(snapshot.root, outDir && resolve(cwd, outDir), notices);
  return { host, snapshot, base, config, scope, artifacts, cache, notices };
}

/** A config file that has no effect would otherwise go unnoticed. */
function unreadConfigs({ root, targets, entries }: OpenedSnapshot): string[] {
  const places = new Set(
    targets.flatMap((target) => [`${target}/${CONFIG_FILE}`, `${target}/${LEARNED_FILE}`]),
  );
  const notices = entries
    .filter(({ path }) => places.has(path))
    .map(({ path }) => `${path} was not read: only the one in the repository's root applies.`);
  for (const name of [CONFIG_FILE, LEARNED_FILE, BASELINE_FILE]) {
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
