import { analyze } from '@bug-hunter/analyzer';
import { checkRows, joinAnalyses, spellingMistakes } from '@bug-hunter/analyzer/internal';
import type { Analysis, AnalyzeOptions, ModelRow } from '@bug-hunter/analyzer';
import type { RowCheck } from '@bug-hunter/analyzer/internal';
import { decode, compareText, groupBy, type Finding } from '@bug-hunter/contracts/internal';
import { identifyClaims } from '@bug-hunter/core-state/internal';
import { cachedWork } from '../cache/cached-work.js';
import { ruleSwitches } from '../config.js';
import { ANALYZER } from '../hunters.js';
import type { TaughtConfig } from '../learn/learned-file.js';
import { analyseTaught, type TaughtAnalysis } from '../learn/taught-analysis.js';
import type { Repository } from './open-repository.js';
import type { Sources } from './read-sources.js';

/** What is wanted of an analysis beside its findings. */
type Asked = Pick<AnalyzeOptions, 'everySource' | 'outline' | 'accepted'>;
type Analysed = Pick<Repository, 'host' | 'snapshot' | 'cache'> & { config: TaughtConfig };
type Modules = AnalyzeOptions['modules'];

/** Analyses the whole repository, and reports on the files in scope. */
export function runAnalyzer(
  repository: Analysed,
  sources: Sources,
  asked: Asked = {},
): Promise<TaughtAnalysis> {
  return analyseTaught(repository.config, {
    analyse: (config) => analyseWith({ ...repository, config }, sources, asked),
    check: (models) => matchRows(repository, sources, models),
  });
}

/** Finds the lines in scope that each of `models` matches. */
export function matchRows(
  repository: Analysed,
  sources: Sources,
  models: readonly ModelRow[],
): Promise<RowCheck[]> {
  return overModules(repository, sources, modulesOf(sources), ['rows', models], (program) =>
    checkRows({ ...program, models }),
  );
}

export function findingsOf({ claims }: Analysis, { all }: Sources): Finding[] {
  return identifyClaims(claims, ANALYZER, (path) => all.get(path)?.result.text ?? '');
}

/** Each language is cached apart. */
async function analyseWith(
  repository: Analysed,
  sources: Sources,
  { everySource = false, outline = false, accepted: baseline = [] }: Asked,
): Promise<Analysis> {
  const { host, config, cache } = repository;
  host.onProgress({ type: 'stage', stage: 'analyze' });
  const everyModule = modulesOf(sources);
  const { models, access } = config;
  const accepted = baseline.map(({ ruleId, file }) => ({ ruleId, file }));
  const settings = { rules: ruleSwitches(config), accepted, models, access, everySource, outline };
  const parts: Analysis[] = [];
  for (const modules of groupBy(everyModule, ({ ir }) => ir.language).values()) {
    const part = overModules(repository, sources, modules, ['analysis', settings], (program) =>
      analyze({ ...program, ...settings, memo: cache }),
    );
    parts.push(await part);
  }
  const joined = joinAnalyses(parts);
  const rowMistakes = [...spellingMistakes(models, everyModule), ...joined.rowMistakes];
  return { ...joined, rowMistakes };
}

/** The files that were parsed, each with the files that it imports. */
function modulesOf({ all, imports: { resolver } }: Sources): Modules {
  return [...all.values()]
    .sort((a, b) => compareText(a.path, b.path))
    .flatMap(({ path, result: { parsed } }) => {
      if (parsed.status !== 'parsed') return [];
      const imports = Object.fromEntries(resolver.resolveAll(path, parsed.imports));
      return [{ path, ir: parsed.ir, imports }];
    });
}

/** Gives `work` these modules as a program. Its result is cached under `question` and all that it read. */
function overModules<T>(
  { host: { signal }, snapshot, cache }: Analysed,
  { all, inScope, imports: { resolver } }: Sources,
  modules: Modules,
  question: unknown[],
  work: (program: AnalyzeOptions) => T | Promise<T>,
): Promise<T> {
  const paths = snapshot.entries.flatMap(({ path, kind }) => (kind === 'file' ? [path] : []));
  const packages = [...resolver.packages()];
  const own = new Map(modules.map(({ path }) => [path, all.get(path)]));
  const contents = modules.map(({ path, imports }) => {
    const file = own.get(path);
    return [path, file?.language, file?.key, imports];
  });
  const inputs = [...question, contents, packages, paths, [...inScope.keys()].sort(compareText)];
  return cachedWork(cache, inputs, snapshot, (watched) => {
    const read = (path: string): string => {
      const text = own.get(path)?.result.text;
      if (text !== undefined) return text;
      const file = watched.read(path);
      return file.ok ? decode(file.bytes).text : '';
    };
    const scope = (path: string): boolean => inScope.has(path);
    return work({ modules, packages, readText: read, files: { paths, read }, scope, signal });
  });
}
