import { posix } from 'node:path';
import { decode } from '@bug-hunter/contracts';
import { isPage, languageOf } from './catalog.js';
import { contentSkip } from './content-rules.js';
import { isWithin } from './file-names.js';
import { ancestors } from './import-tracer.js';
import { spellings } from './imported-files.js';
import { launchedPaths } from './launchers.js';
import type { OpenedSnapshot } from './open-snapshot.js';
import { PathRules } from './path-rules.js';

const SCRIPT_TAG =
  /<!--[^]{0,20000}?-->|(?:<script\s|\bscript\()[^>]{0,400}?\bsrc ?= ?((?:[^>\n]|(?<=[%?])>){1,400})/gi;
const SCRIPT_PATH = /(?<![\w@.:/-])[\w@./-]{1,300}\.[cm]?[jt]sx?\b/;
const ELSEWHERE = /^["']?(?:\w+:)?\/\//;
const RUNS_TESTS = /\b(?:mocha|jasmine|qunit)\b/i;
/** Where a server keeps what a page asks for. */
const WEB_ROOTS: readonly string[] = ['.', 'public', 'static', 'assets', 'www', 'wwwroot'];

export interface StartedFiles {
  /** What a manifest, a Procfile or a Dockerfile names. */
  launched: string[];
  /** What a page loads with `<script src>`. */
  loaded: string[];
}

/** The files that the product runs although nothing imports them. */
export function startedFiles(
  snapshot: OpenedSnapshot,
  packages: readonly { dir: string; entries: readonly string[]; bins: readonly string[] }[],
): StartedFiles {
  const rules = new PathRules(snapshot.entries);
  const files = new Set(
    snapshot.entries.flatMap(({ path, kind }) => (kind === 'file' ? path : [])),
  );
  const first = (paths: readonly string[]): string[] =>
    paths.filter((path) => files.has(path)).slice(0, 1);
  const isProduct = (path: string): boolean =>
    ['.', ...snapshot.targets].some((top) => isWithin(path, top) && !rules.skipOf(path, top));
  const textOf = (path: string): string => {
    const read = isProduct(path) ? snapshot.read(path) : undefined;
    return read?.ok ? decode(read.bytes).text : '';
  };

  const launched = packages
    .filter(({ dir }) => isProduct(posix.join(dir, 'package.json')))
    .flatMap(({ entries, bins }) => [...entries, ...bins]);
  const loaded: string[] = [];
  for (const path of files) {
    for (const places of launchedPaths(path, textOf)) {
      launched.push(...first(places.flatMap(modulesAt)));
    }
    if (!isPage(path) && languageOf(path) !== 'template') continue;
    for (const script of scriptsOf(path, textOf(path))) {
      const roots = ancestors(posix.dirname(path)).flatMap((folder) =>
        WEB_ROOTS.map((root) => posix.join(folder, root)),
      );
      loaded.push(...first(roots.map((root) => posix.join(root, script))));
    }
  }
  return { launched, loaded };
}

function modulesAt(base: string): string[] {
  return [base, ...spellings(base), `${base}.py`, `${base}/__main__.py`, `${base}/__init__.py`];
}

function scriptsOf(path: string, text: string): string[] {
  const sources = [...text.matchAll(SCRIPT_TAG)].flatMap(([, source]) => source ?? []);
  if (sources.length === 0 || sources.some((source) => RUNS_TESTS.test(source))) return [];
  if (contentSkip({ path, language: 'html' }, text, false)) return [];
  return sources.flatMap((source) =>
    ELSEWHERE.test(source) ? [] : (SCRIPT_PATH.exec(source) ?? []),
  );
}
