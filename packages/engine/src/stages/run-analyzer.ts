import { analyze, type Analysis } from '@bug-hunter/analyzer';
import type { Resolver } from '@bug-hunter/code-index';
import { compareText, decode, type Snapshot } from '@bug-hunter/contracts';
import { ruleSwitches, type Config } from '../config.js';
import type { ScanOptions } from '../options.js';
import type { Sources } from './read-sources.js';

/** Analyses the whole repository, and reports on the files in scope. */
export async function runAnalyzer(
  config: Config,
  { all, inScope }: Sources,
  resolver: Resolver,
  snapshot: Snapshot,
  { signal, onProgress, everySource }: ScanOptions,
): Promise<Analysis> {
  onProgress?.({ type: 'stage', stage: 'analyze' });
  const modules = [...all.values()]
    .sort((a, b) => compareText(a.path, b.path))
    .flatMap(({ path, result: { parsed } }) => {
      if (parsed.status !== 'parsed') return [];
      const imports = Object.fromEntries(resolver.resolveAll(path, parsed.imports));
      return [{ path, ir: parsed.ir, imports }];
    });
  return analyze({
    modules,
    packages: [...resolver.packages()],
    readText: (path: string) => all.get(path)?.result.text ?? '',
    files: {
      paths: snapshot.entries.flatMap(({ path, kind }) => (kind === 'file' ? [path] : [])),
      read(path: string): string {
        const file = snapshot.read(path);
        return file.ok ? decode(file.bytes).text : '';
      },
    },
    scope: (path: string) => inScope.has(path),
    rules: ruleSwitches(config),
    models: config.models,
    everySource,
    signal,
  });
}
