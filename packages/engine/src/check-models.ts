import type { Analysis, RowCheck } from '@bug-hunter/analyzer';
import { checkRows } from '@bug-hunter/analyzer/internal';
import { decode } from '@bug-hunter/contracts';
import { CONFIG_FILE } from './config.js';
import { failures } from './coverage.js';
import type { ScopeOptions } from './options.js';
import { readRepository } from './stages/open-repository.js';
import { readSources } from './stages/read-sources.js';
import { modulesOf } from './stages/run-analyzer.js';
import type { Survey } from './survey.js';

export interface ModelsCheck {
  schemaVersion: 1;
  /** In the order of the config file. */
  rows: (RowCheck & { status: 'matches' | 'matches-nothing' | 'mistyped' })[];
}

/** Finds what each row under `models` in the config file matches, in the files in scope. */
export async function checkModels(
  options: Omit<ScopeOptions, 'outDir'>,
): Promise<Survey<ModelsCheck>> {
  const repository = await readRepository(options);
  const { config, snapshot, cache, notices } = repository;
  const { all, inScope, imports, leftOut } = await readSources(repository, options, {
    countTokens: false,
  });
  options.onProgress?.({ type: 'stage', stage: 'analyze' });
  const read = (path: string): string => {
    const text = all.get(path)?.result.text;
    if (text !== undefined) return text;
    const file = snapshot.read(path);
    return file.ok ? decode(file.bytes).text : '';
  };
  const paths = snapshot.entries.flatMap(({ path, kind }) => (kind === 'file' ? [path] : []));
  const checks = await checkRows({
    modules: modulesOf(all, imports.resolver),
    packages: [...imports.resolver.packages()],
    models: config.models,
    readText: read,
    files: { paths, read },
    scope: (path) => inScope.has(path),
    signal: options.signal,
  });
  cache.save();
  const rows = checks.map((check): ModelsCheck['rows'][number] => {
    const matched = check.matches.length > 0 ? 'matches' : 'matches-nothing';
    return { status: check.mistakes.length > 0 ? 'mistyped' : matched, ...check };
  });
  return {
    artifact: { schemaVersion: 1, rows },
    root: snapshot.root,
    notices,
    incompleteReasons: failures(leftOut),
  };
}

/** A scan goes on past a mistyped row, so that a config which worked once still does. */
export function mistakeNotices({ rowMistakes }: Analysis): string[] {
  return rowMistakes
    .toSorted((a, b) => a.row - b.row)
    .map(
      ({ row, message }) =>
        `models[${row}] of ${CONFIG_FILE} is mistyped, so bugs may be missed. ${message}`,
    );
}
