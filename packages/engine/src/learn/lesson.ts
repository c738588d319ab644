import type { ModelRow, RowCheck } from '@bug-hunter/analyzer';
import type { ScopeOptions } from '../options.js';
import { matchRows } from '../stages/match-rows.js';
import type { Repository } from '../stages/open-repository.js';
import { readSources, type Sources } from '../stages/read-sources.js';
import { modulesOf, runAnalyzer } from '../stages/run-analyzer.js';
import { ScanSecrets } from '../stages/scan-secrets.js';
import type { Learned, TaughtConfig } from './learned-file.js';
import type { TaughtAnalysis } from './taught-analysis.js';

/** A repository that has been read and analysed, in which entries can be tried. */
export interface Lesson {
  config: TaughtConfig;
  sources: Sources;
  secrets: ScanSecrets;
  /** With the learned file as it is. */
  before: TaughtAnalysis;
  analyse(learned: Learned): Promise<TaughtAnalysis>;
  check(models: readonly ModelRow[]): Promise<RowCheck[]>;
  /** Whether a text names a source file outside the scope, of which a model is told nothing. */
  namesHiddenFile(text: string): boolean;
}

export async function openLesson(
  repository: Omit<Repository, 'artifacts'>,
  options: ScopeOptions,
): Promise<Lesson> {
  const { config, cache, notices } = repository;
  const sources = await readSources(repository, options, { countTokens: false });
  const { resolver } = sources.imports;
  notices.push(...resolver.problems());
  const secrets = new ScanSecrets(repository, sources);
  const analyse = (learned: Learned | undefined): Promise<TaughtAnalysis> =>
    runAnalyzer({ ...repository, config: { ...config, learned } }, sources, resolver, options);
  const before = await secrets.written.searchDuring(() => analyse(config.learned), options.threads);
  secrets.learn(before);
  // A model's call may take long, or fail.
  cache.save();

  const hidden = [...sources.all.keys()].filter((path) => !sources.inScope.has(path));
  const spellings = hidden.flatMap((path) => {
    const stem = path.replace(/\.\w+$/, '');
    const roots = [path, stem, stem.replace(/\/(?:index|__init__)$/, '')];
    return [`${path} `, ...roots.flatMap((root) => [`./${root}]`, `./${root}"`])];
  });
  const program = { modules: modulesOf(sources.all, resolver), packages: [...resolver.packages()] };
  return {
    ...{ config, sources, secrets, before, analyse },
    check: (models) =>
      matchRows(repository, sources, { ...program, models, signal: options.signal }),
    namesHiddenFile: (text) => spellings.some((one) => text.includes(one)),
  };
}
