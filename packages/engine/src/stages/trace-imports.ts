import type { LeftOutFile, ImportTracer } from '@bug-hunter/sources/internal';
import type { SourceFile } from '../cache/cached-files.js';
import type { Resolved } from './resolve-imports.js';

const SCRIPT = /^(?:javascript|typescript|vue|svelte|astro|html)$/;

export interface TracedImports extends Resolved {
  /** For each file, what it imports that exists and cannot be read. */
  unread: Map<string, LeftOutFile[]>;
  /** The files that a script loads as code, whatever they are called. */
  loaded: Set<string>;
  /** The files with a relative import that leaves the repository. */
  leaving: string[];
}

/** Adds the imports that go through a link or name a file of any kind, and sets apart the unread. */
export function traceImports(
  tracer: ImportTracer,
  files: readonly SourceFile[],
  resolved: Resolved,
): TracedImports {
  const targets = new Map(resolved.targets);
  const traced: TracedImports = {
    ...resolved,
    targets,
    unread: new Map(),
    loaded: new Set(),
    leaving: [],
  };
  for (const { path, language, result } of files) {
    const isPython = language === 'python' || language === 'notebook';
    if (!isPython && !SCRIPT.test(language)) continue;
    const own = new Map(targets.get(path));
    const unread: LeftOutFile[] = [];
    for (const specifier of result.parsed.imports) {
      const found = tracer.trace(path, isPython, specifier, own.get(specifier));
      if (found === 'outside-root') traced.leaving.push(path);
      else if (found && 'unread' in found) unread.push(...found.unread);
      else if (found) {
        own.set(specifier, found.file);
        // A bundler reads what follows `?` as options, such as to give the file's text.
        if (!isPython && !specifier.includes('?')) traced.loaded.add(found.file);
      }
    }
    targets.set(path, own);
    traced.unread.set(path, unread);
  }
  return traced;
}
