import { posix } from 'node:path';
import type { CreateImportLookup } from '../import-lookup.js';
import { nearest } from '../snapshot-files.js';

interface IncludeRules {
  /** Added to a specifier that lacks it. */
  extension?: string;
  /** Whether a folder can be on the search path, which only the build knows for sure. */
  isSearched(folder: string, specifier: string): boolean;
}

/** For imports that name a file: beside the importer, or else the nearest on the search path. */
export function includedFiles(rules: IncludeRules): CreateImportLookup {
  const { extension = '' } = rules;
  return (files) => (from, specifier) => {
    const written = specifier.replace(/^<|>$/g, '');
    const tail = written.endsWith(extension) ? written : written + extension;
    const folder = posix.dirname(from);
    if (tail.startsWith('.')) return files.first([posix.join(folder, tail)]);
    const candidates = files.named(posix.basename(tail)).filter((path) => {
      if (path === from || !`/${path}`.endsWith(`/${tail}`)) return false;
      return rules.isSearched(path.slice(0, -tail.length).replace(/\/$/, ''), specifier);
    });
    const beside = posix.join(folder, tail);
    return candidates.includes(beside) ? beside : nearest(from, candidates);
  };
}
