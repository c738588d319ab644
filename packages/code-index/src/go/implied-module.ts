import { posix } from 'node:path';
import { compareText, remember } from '@bug-hunter/contracts/internal';
import { ancestors, type SnapshotFiles } from '../resolve/snapshot-files.js';

const IMPORT = /^(?:import[ \t]+|[ \t]+)(?:[\w.]+[ \t]+)?"([\w./~-]{1,300})"[ \t\r]*(?:\/\/|$)/gm;
/** The folders of the standard library that hold packages, and paths too short to be a module's. */
const NO_MODULE =
  /^(?:archive|compress|container|crypto|database|debug|encoding|go|hash|html|image|index|io|log|math|mime|net|os|path|regexp|runtime|sync|testing|text|time|unicode|golang\.org)(?:\/|$)|^(?:github\.com|gitlab\.com|bitbucket\.org)(?:\/[^/]+)?$/;

/**
 * The module of files that have no go.mod above them: the start of an import path after which the
 * most of their folders are named. `path` is where its go.mod would be.
 */
export function impliedModule(
  files: SnapshotFiles,
  sources: readonly string[],
): { name: string; path: string }[] {
  const folders = new Set(sources.map((path) => posix.dirname(path)));
  const [first] = folders;
  if (first === undefined || folders.size === 1) return [];
  const holdsAll = (above: string): boolean =>
    [...folders].every((folder) => `${folder}/`.startsWith(`${above}/`));
  const top = ancestors(first).find(holdsAll) ?? '.';
  const imports = new Set(
    sources.flatMap((path) =>
      [...(files.text(path) ?? '').matchAll(IMPORT)].map(([, specifier = '']) => specifier),
    ),
  );
  const named = new Map<string, string[]>();
  for (const specifier of imports) {
    for (const { index } of specifier.matchAll(/\//g)) {
      const folder = posix.join(top, specifier.slice(index + 1));
      if (folders.has(folder)) remember(named, specifier.slice(0, index), () => []).push(folder);
    }
  }
  // A library's own `middleware` or `logger` is easily taken for ours, so there one is too few.
  const mayBeLibrary = (name: string): boolean => imports.has(name) || /^[^/]*\.[^/]*$/.test(name);
  return [...named]
    .filter(([name, { length }]) => !NO_MODULE.test(name) && (length > 1 || !mayBeLibrary(name)))
    .sort(([a, some], [b, others]) => others.length - some.length || compareText(a, b))
    .slice(0, 1)
    .map(([name]) => ({ name, path: posix.join(top, 'go.mod') }));
}
