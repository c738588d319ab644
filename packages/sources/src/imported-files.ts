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
    if (kind !== 'file' || !(isScript(languageOf(raw)) || mayHaveShebang(raw))) continue;
    await nextTurn();
    signal?.throwIfAborted();
    const read = disk.read(raw, () => false);
    if (!read.ok) continue;
    for (const [, specifier = ''] of decode(read.bytes).text.matchAll(RELATIVE_IMPORT)) {
      const base = posix.join(posix.dirname(raw), toRaw(specifier));
      if (/^\.\.(\/|$)|(^|\/)node_modules(\/|$)/.test(base)) continue;
      for (const path of spellings(base)) {
        if (disk.kindOf(path) === 'file') found.set(path, { raw: path, kind: 'file' });
      }
    }
  }
}

function spellings(base: RawPath): RawPath[] {
  // TypeScript imports a.ts as a.js.
  const stem = isScript(languageOf(base)) ? base.slice(0, base.lastIndexOf('.')) : base;
  return SCRIPT_EXTENSIONS.flatMap((extension) => [
    stem + extension,
    posix.join(base, `index${extension}`),
  ]);
}

function isScript(language: Language | undefined): boolean {
  return language === 'javascript' || language === 'typescript';
}
