import { analyze, type Analysis, type AnalyzeOptions } from '@bug-hunter/analyzer';
import { joinAnalyses, spellingMistakes } from '@bug-hunter/analyzer/internal';
import type { Finding } from '@bug-hunter/contracts';
import { identifyClaims } from '@bug-hunter/core-state/internal';
import { ANALYZER } from '../hunters.js';
import type { Resolver } from '@bug-hunter/code-index';
import { decode } from '@bug-hunter/contracts';
import { compareText, groupBy } from '@bug-hunter/contracts/internal';
import { cachedWork } from '../cache/cached-work.js';
import { ruleSwitches, type Config } from '../config.js';
import { analyseTaught, type TaughtAnalysis } from '../learn/taught-analysis.js';
import type { ScanOptions } from '../options.js';
import { matchRows } from './match-rows.js';
import type { Repository } from './open-repository.js';
import type { Sources } from './read-sources.js';

/** The files that were parsed, each with the files that it imports. */
export function modulesOf(all: Sources['all'], resolver: Resolver): AnalyzeOptions['modules'] {
  return [...all.values()]
    .sort((a, b) => compareText(a.path, b.path))
    .flatMap(({ path, result: { parsed } }) => {
      if (parsed.status !== 'parsed') return [];
      const imports = Object.fromEntries(resolver.resolveAll(path, parsed.imports));
      return [{ path, ir: parsed.ir, imports }];
    });
}

/** Analyses the whole repository, and reports on the files in scope. */
export function runAnalyzer(
  repository: Pick<Repository, 'config' | 'snapshot' | 'cache'>,
  sources: Sources,
  resolver: Resolver,
  options: ScanOptions,
  baseline: Accepted = [],
): Promise<TaughtAnalysis> {
  return analyseTaught(repository.config, {
    analyse: (config) => analyseWith(config, repository, sources, resolver, options, baseline),
    check(models) {
      const [modules, packages] = [modulesOf(sources.all, resolver), [...resolver.packages()]];
      return matchRows(repository, sources, { modules, packages, models, signal: options.signal });
    },
  });
}

type Accepted = NonNullable<AnalyzeOptions['accepted']>;

/** Each language is cached apart. */
async function analyseWith(
  config: Config,
  { snapshot, cache }: Pick<Repository, 'snapshot' | 'cache'>,
  { all, inScope }: Sources,
  resolver: Resolver,
  { signal, onProgress, everySource = false, reviewer }: ScanOptions,
  baseline: Accepted,
): Promise<Analysis> {
  onProgress?.({ type: 'stage', stage: 'analyze' });
  const everyModule = modulesOf(all, resolver);
  const paths = snapshot.entries.flatMap(({ path, kind }) => (kind === 'file' ? [path] : []));
  const { models, access } = config;
  const packages = [...resolver.packages()];
  const accepted = baseline.map(({ ruleId, file }) => ({ ruleId, file }));
  const asked = { everySource, outline: reviewer !== undefined };
  const settings = { packages, rules: ruleSwitches(config), accepted, models, access, ...asked };
  const scope = [...inScope.keys()].sort(compareText);

  const parts: Analysis[] = [];
  for (const modules of groupBy(everyModule, ({ ir }) => ir.language).values()) {
    const own = new Map(modules.map(({ path }) => [path, all.get(path)]));
    const contents = modules.map(({ path, imports }) => {
      const file = own.get(path);
      return [path, file?.language, file?.key, imports];
    });
    const inputs = ['analysis', contents, settings, paths, scope];
    const part = await cachedWork(cache, inputs, snapshot, (watched) => {
      const read = (path: string): string => {
        const text = own.get(path)?.result.text;
        if (text !== undefined) return text;
        const file = watched.read(path);
        return file.ok ? decode(file.bytes).text : '';
      };
      return analyze({
        ...settings,
        modules,
        readText: read,
        files: { paths, read },
        scope: (path: string) => inScope.has(path),
        memo: cache,
        signal,
      });
    });
    parts.push(part);
  }
  const joined = joinAnalyses(parts);
  const rowMistakes = [...spellingMistakes(models, everyModule), ...joined.rowMistakes];
  return { ...joined, rowMistakes };
}

export function findingsOf({ claims }: Analysis, { all }: Sources): Finding[] {
  return identifyClaims(claims, ANALYZER, (path) => all.get(path)?.result.text ?? '');
}
