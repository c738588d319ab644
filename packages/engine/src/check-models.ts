import type { RowCheck } from '@bug-hunter/analyzer/internal';
import { failures } from './coverage.js';
import { entriesOf, rowsOf } from './learn/learned-file.js';
import type { TaughtAnalysis } from './learn/taught-analysis.js';
import { rowPlaces, type MergedConfig } from './load-config.js';
import type { ScopeOptions } from './options.js';
import { matchRows } from './stages/run-analyzer.js';
import { openRepository } from './stages/open-repository.js';
import { readSources } from './stages/read-sources.js';
import type { Survey } from './survey.js';

export interface ModelsCheck {
  schemaVersion: 1;
  /** The rows of the config, then those of the learned file. */
  rows: (RowCheck & {
    status: 'matches' | 'matches-nothing' | 'mistyped';
    /** The config file that holds it, and its position there. */
    config?: { file: string; at: number };
    /** Its position in the learned file. */
    learned?: number;
  })[];
}

/** Finds what each row under `models` in the config and learned files matches, in the files in scope. */
export async function checkModels(
  options: Omit<ScopeOptions, 'outDir'>,
): Promise<Survey<ModelsCheck>> {
  const repository = await openRepository({ ...options, outDir: false });
  const { config, snapshot, cache, notices } = repository;
  const sources = await readSources(repository, { countTokens: false });
  repository.host.onProgress({ type: 'stage', stage: 'analyze' });
  const models = [...config.models, ...rowsOf(entriesOf(config.learned))];
  const checks = await matchRows(repository, sources, models);
  cache.save();
  const places = rowPlaces(config);
  const rows = checks.map((check, at): ModelsCheck['rows'][number] => {
    const matched = check.matches.length > 0 ? 'matches' : 'matches-nothing';
    const learned = at - config.models.length;
    const status = check.mistakes.length > 0 ? 'mistyped' : matched;
    return { status, ...check, ...(learned >= 0 ? { learned } : { config: places[at] }) };
  });
  return {
    artifact: { schemaVersion: 1, rows },
    root: snapshot.root,
    notices,
    incompleteReasons: failures(sources.leftOut),
  };
}

/** A scan goes on past a mistyped row, so that a config which worked once still does. */
export function mistakeNotices(
  { rowMistakes, learned }: TaughtAnalysis,
  config: MergedConfig,
): string[] {
  const places = rowPlaces(config).map(({ file, at }) => `models[${at}] of ${file}`);
  return rowMistakes
    .toSorted((a, b) => a.row - b.row)
    .map(({ row, message }) => `${places[row]} is mistyped, so bugs may be missed. ${message}`)
    .concat(learned?.notices ?? []);
}
