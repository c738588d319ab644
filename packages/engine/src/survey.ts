import type { CodeIndex, Triage } from '@bug-hunter/code-index';
import { failures } from './coverage.js';
import type { ScopeOptions } from './options.js';
import { indexSources } from './stages/index-sources.js';
import { openRepository } from './stages/open-repository.js';
import { readSources } from './stages/read-sources.js';

/** The result of a command that stops before the analysis. */
export interface Survey<T> {
  artifact: T;
  /** The absolute folder that the artifact's paths start from. */
  root: string;
  notices: string[];
  /** Empty unless a file could not be read. */
  incompleteReasons: string[];
}

/** Puts the files in scope in risk order, and saves `triage.json`. */
export function triage(options: ScopeOptions): Promise<Survey<Triage>> {
  return survey('triage', options);
}

/** Lists the symbols, imports and trust boundaries of the files in scope, and saves `index.json`. */
export function index(options: ScopeOptions): Promise<Survey<CodeIndex>> {
  return survey('index', options);
}

async function survey<Name extends keyof Results>(
  name: Name,
  options: ScopeOptions,
): Promise<Survey<Results[Name]>> {
  const repository = await openRepository(options);
  const sources = await readSources(repository);
  const indexed = await indexSources(repository, sources);
  const results: Results = { triage: indexed.triage, index: indexed.indexes().index };
  repository.cache.save();
  repository.artifacts.write(`${name}.json`, results[name]);
  return {
    artifact: results[name],
    root: repository.snapshot.root,
    notices: repository.notices,
    incompleteReasons: failures(sources.leftOut),
  };
}

interface Results {
  triage: Triage;
  index: CodeIndex;
}
