import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { languageOf } from '@bug-hunter/sources';
import type { Project } from './examine.js';

const MAX_FILE_BYTES = 40_000;
/** Files that lie next to each other often import each other, so they are examined together. */
const FILES_PER_PROJECT = 4;

function* filesIn(folder: string): Generator<string> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    if (entry.isDirectory()) yield* filesIn(path);
    else if (entry.isFile() && statSync(path).size <= MAX_FILE_BYTES) yield path;
  }
}

/** The source files of a folder, as small projects to mutate. */
export function seedsIn(folder: string): Project[] {
  const files = [...filesIn(folder)].sort().flatMap((file): [string, string][] => {
    const [path, text] = [relative(folder, file).replaceAll(sep, '/'), readFileSync(file, 'utf8')];
    return languageOf(path, text) === undefined ? [] : [[path, text]];
  });
  return Array.from({ length: Math.ceil(files.length / FILES_PER_PROJECT) }, (_, at) =>
    Object.fromEntries(files.slice(at * FILES_PER_PROJECT, (at + 1) * FILES_PER_PROJECT)),
  );
}
