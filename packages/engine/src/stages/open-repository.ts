import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { openSnapshot, resolveScope, type OpenedSnapshot, type Scope } from '@bug-hunter/sources';
import { openArtifacts, type Artifacts } from '../artifacts.js';
import { CONFIG_FILE, loadConfig, type Config } from '../config.js';
import type { ScopeOptions } from '../options.js';

/** What every later stage works on. */
export interface Repository {
  snapshot: OpenedSnapshot;
  /** With `include` and `exclude` as they apply, options counted in. */
  config: Config;
  scope: Scope;
  artifacts: Artifacts;
  /** Stages add what the user should know. */
  notices: string[];
}

export async function openRepository(options: ScopeOptions): Promise<Repository> {
  const { cwd, paths, env, signal, outDir, confineTo } = options;
  options.onProgress?.({ type: 'stage', stage: 'list' });
  const snapshot = await openSnapshot({ cwd, paths, env, signal, confineTo });
  const written = loadConfig(snapshot);
  const config = {
    ...written,
    include: options.include?.length ? [...options.include] : written.include,
    exclude: [...written.exclude, ...(options.exclude ?? [])],
  };
  const scope = resolveScope(snapshot, { include: config.include, exclude: config.exclude });
  const notices = [...snapshot.notices, ...unreadConfigs(snapshot)];
  const artifacts = openArtifacts(snapshot.root, outDir && resolve(cwd, outDir), notices);
  return { snapshot, config, scope, artifacts, notices };
}

/** A config file that has no effect would otherwise go unnoticed. */
function unreadConfigs({ root, targets, entries }: OpenedSnapshot): string[] {
  const places = new Set(targets.map((target) => `${target}/${CONFIG_FILE}`));
  const notices = entries
    .filter(({ path }) => places.has(path))
    .map(({ path }) => `${path} was not read: only the one in the repository's root applies.`);
  if (!entries.some(({ path }) => path === CONFIG_FILE) && existsSync(join(root, CONFIG_FILE))) {
    notices.push(`${CONFIG_FILE} was not read: Git ignores it, or it is not a file.`);
  }
  return notices;
}
