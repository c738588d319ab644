import { posix } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { decode } from '@bug-hunter/contracts';
import { SOURCE_EXTENSIONS, languageOf, mayHaveShebang } from './catalog.js';
import type { Language } from './catalog.js';
import type { Disk } from './disk.js';
import { toRaw } from './file-names.js';
import type { RawPath } from './file-names.js';
import type { Listing } from './walk.js';

/** Text is enough here: a file too many is only context, and the resolver has the last word. */
const RELATIVE_IMPORT =
  /\b(?:from|import|require)[\s(]{0,80}['"`](\.\.?(?:\/[^'"`\n\0]{0,512})?)['"`]/g;
const PYTHON_IMPORT =
  /^[ \t]{0,80}(?:from[ \t]{1,8}(\.{0,20})(\w[\w.]{0,200})?[ \t]{1,8})?import[ \t]{1,8}(\([^)]{0,1000}|.{0,300})/gm;
const SCRIPT_EXTENSIONS: readonly string[] = [...SOURCE_EXTENSIONS]
  .filter(([, language]) => isScript(language))
  .map(([extension]) => extension);

/** Adds the scripts under the root that the listed files import by a relative path, at any remove. */
export async function listImported(
  disk: Disk,
  { found }: Listing,
  signal?: AbortSignal,
): Promise<void> {
  // Iterating a Map also visits what is added on the way.
  for (const { raw, kind } of found.values()) {
    const named = languageOf(raw);
    if (kind !== 'file' || !(isScript(named) || named === 'python' || mayHaveShebang(raw)))
      continue;
    await nextTurn();
    signal?.throwIfAborted();
    const read = disk.read(raw, () => false);
    if (!read.ok) continue;
    for (const path of importedBy(raw, decode(read.bytes).text)) {
      if (/^\.\.(\/|$)|(^|\/)node_modules(\/|$)/.test(path)) continue;
      if (disk.kindOf(path) === 'file') found.set(path, { raw: path, kind: 'file' });
    }
  }
}

/** Every path that the imports of a file may name. */
export function importedBy(raw: RawPath, text: string): RawPath[] {
  const modules = languageOf(raw, text) === 'python' ? pythonModules : scriptModules;
  return modules(posix.dirname(raw), text);
}

function scriptModules(folder: RawPath, text: string): RawPath[] {
  return [...text.matchAll(RELATIVE_IMPORT)].flatMap(([, specifier = '']) =>
    spellings(posix.join(folder, toRaw(specifier))),
  );
}

/** An absolute import may start from the root, or from the script's own folder. */
function pythonModules(folder: RawPath, text: string): RawPath[] {
  const modules = [...text.matchAll(PYTHON_IMPORT)].flatMap(([, dots, from = '', names = '']) => {
    const starts = dots ? [posix.join(folder, '../'.repeat(dots.length - 1))] : ['.', folder];
    const dotted = (names.match(/[\w.]+/g) ?? []).map((name) => `${from}.${name}`.split('.'));
    return starts.flatMap((start) =>
      dotted.flatMap((parts) => parts.map((_, at) => posix.join(start, ...parts.slice(0, at + 1)))),
    );
  });
  return [...new Set(modules)].flatMap((base) => [`${base}.py`, posix.join(base, '__init__.py')]);
}

export function spellings(base: RawPath): RawPath[] {
  // TypeScript imports a.ts as a.js.
  const stem = isScript(languageOf(base)) ? base.slice(0, base.lastIndexOf('.')) : base;
  const scripts = SCRIPT_EXTENSIONS.flatMap((extension) => [
    stem + extension,
    posix.join(base, `index${extension}`),
  ]);
  return posix.extname(base) === '' ? [base, ...scripts] : scripts;
}

function isScript(language: Language | undefined): boolean {
  return language === 'javascript' || language === 'typescript';
}
