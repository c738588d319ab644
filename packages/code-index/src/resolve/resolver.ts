import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import type { Snapshot } from '@bug-hunter/contracts';
import { memoized, remember } from '@bug-hunter/contracts/internal';
import { languageOf } from '@bug-hunter/sources';
import { findLanguage } from '../languages.js';
import type { ImportLookup } from './import-lookup.js';
import { Manifests } from './manifests.js';
import { ModuleLookup } from './module-lookup.js';
import { listPackages, type PackageInfo } from './packages.js';
import { Projects } from './projects.js';
import { SnapshotFiles, ancestors } from './snapshot-files.js';
import { SourceLocator } from './source-locator.js';

/** Resolves imports within one snapshot. It caches, so make one per snapshot and share it. */
export interface Resolver {
  /** The snapshot's root. */
  readonly root: string;
  /** The code file that a specifier names; undefined for a built-in, a library or an asset. */
  resolve(from: string, specifier: string): string | undefined;
  /** Specifier to file, for those of `specifiers` that name one. */
  resolveAll(from: string, specifiers: readonly string[]): Map<string, string>;
  /** One entry per package.json, by folder. */
  packages(): readonly PackageInfo[];
  /** The config files found to be broken so far, one sentence each. They never stop resolution. */
  problems(): string[];
}

/** Node's own names that projects reuse for a folder under `baseUrl`. */
const SHADOWED_BUILTINS: ReadonlySet<string> = new Set(['constants', 'domain', 'events']);
const RELATIVE = /^\.\.?(?:[/\\]|$)/;
const IN_NODE_MODULES = /(?:^|\/)node_modules\//;

export function createResolver(snapshot: Snapshot): Resolver {
  const files = new SnapshotFiles(snapshot);
  const manifests = new Manifests(files);
  const projects = new Projects(files, manifests);
  const modules = new ModuleLookup(files, new SourceLocator(files, manifests, projects));
  const byFolder = new Map<string, string | undefined>();
  const byScope = new Map<string, string | undefined>();
  const byLanguage = new Map<string, ImportLookup>();

  /** A package name or an alias means the same in all folders under one config and package.json. */
  const scopeOf = memoized((folder: string): string => {
    if (IN_NODE_MODULES.test(`${folder}/`)) return folder;
    const isScope = (dir: string): boolean =>
      projects.configsIn(dir).length > 0 || files.paths.has(posix.join(dir, 'package.json'));
    return ancestors(folder).find(isScope) ?? '.';
  });

  function lookUp(folder: string, specifier: string): string | undefined {
    if (specifier.startsWith('/') || specifier.startsWith('node:')) return undefined;
    if (isBuiltin(specifier) && !SHADOWED_BUILTINS.has(specifier)) return undefined;
    const scope = scopeOf(folder);
    const lookFrom = (start: string, target: string): string | undefined =>
      remember(byScope, `${scope}\0${target}`, () =>
        modules.fromFolder(start, specifier, projects.optionsFor(folder)),
      );
    if (RELATIVE.test(specifier)) {
      // Many folders name the same file. `.` and `..` can only mean a folder.
      return lookFrom(folder, `./${posix.join(folder, specifier.replace(/(^|\/)\.\.?$/, '$&/'))}`);
    }
    const configured = lookFrom(scope, specifier);
    // A committed dependency stays a library, which the analyzer knows by name.
    if (configured && (IN_NODE_MODULES.test(`${folder}/`) || !IN_NODE_MODULES.test(configured))) {
      return configured;
    }
    if (isBuiltin(specifier)) return undefined;
    const [, name = '', subpath = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/s.exec(specifier) ?? [];
    const workspace = manifests.linked(name, folder);
    if (workspace) return modules.inPackage(workspace, subpath);
    if (!/^(?:[@~]\/|\$lib(?:\/|$))/.test(specifier)) return undefined;
    return modules.fromFolder(folder, specifier, [projects.conventionalAliases(folder)]);
  }

  function lookupFor(from: string): ImportLookup {
    // Only a file whose name says nothing is read, for its shebang.
    const name = languageOf(from) ?? languageOf(from, files.text(from)) ?? '';
    return remember(byLanguage, name, () => findLanguage(name)?.imports?.(files) ?? resolveScript);
  }

  function resolveScript(from: string, specifier: string): string | undefined {
    const folder = posix.dirname(from);
    // Bundlers read what follows `?` as options.
    const found = remember(byFolder, `${folder}\0${specifier}`, () =>
      lookUp(folder, specifier.split('?')[0] || specifier),
    );
    // `redis.ts` under `baseUrl` means the package when it imports 'redis'.
    return found === from && !specifier.startsWith('.') ? undefined : found;
  }

  return {
    root: snapshot.root,
    resolve: (from, specifier) => lookupFor(from)(from, specifier),
    resolveAll(from, specifiers): Map<string, string> {
      const targets = new Map<string, string>();
      for (const specifier of specifiers) {
        const target = lookupFor(from)(from, specifier);
        if (target !== undefined) targets.set(specifier, target);
      }
      return targets;
    },
    packages: memoized(() => listPackages(manifests, modules)),
    problems: () => files.problems(),
  };
}
