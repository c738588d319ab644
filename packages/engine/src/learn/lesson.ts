import type { ModelRow } from '@bug-hunter/analyzer';
import type { RowCheck } from '@bug-hunter/analyzer/internal';
import type { Repository } from '../stages/open-repository.js';
import { readSources, type Sources } from '../stages/read-sources.js';
import { matchRows, runAnalyzer } from '../stages/run-analyzer.js';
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

export async function openLesson(repository: Repository): Promise<Lesson> {
  const { config, cache, notices } = repository;
  const sources = await readSources(repository, { countTokens: false });
  notices.push(...sources.imports.resolver.problems());
  const secrets = new ScanSecrets(repository, sources);
  const analyse = (learned: Learned | undefined): Promise<TaughtAnalysis> =>
    runAnalyzer({ ...repository, config: { ...config, learned } }, sources);
  const before = await secrets.during(() => analyse(config.learned));
  // A model's call may take long, or fail.
  cache.save();

  const hidden = [...sources.all.keys()].filter((path) => !sources.inScope.has(path));
  const spellings = hidden.flatMap((path) => {
    const stem = path.replace(/\.\w+$/, '');
    const roots = [path, stem, stem.replace(/\/(?:index|__init__)$/, '')];
    return [`${path} `, ...roots.flatMap((root) => [`./${root}]`, `./${root}"`])];
  });
  return {
    ...{ config, sources, secrets, before, analyse },
    check: (models) => matchRows(repository, sources, models),
    namesHiddenFile: (text) => spellings.some((one) => text.includes(one)),
  };
}
