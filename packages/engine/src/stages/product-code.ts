import { builtFromSource } from '@bug-hunter/code-index/internal';
import { compareText } from '@bug-hunter/contracts/internal';
import { ImportTracer, globFilter, isWithin, startedFiles } from '@bug-hunter/sources/internal';
import type { ScopedFile } from '@bug-hunter/sources';
import type { LeftOutFile, SkippedFile } from '@bug-hunter/sources/internal';
import type { SourceFile } from '../cache/cached-files.js';
import { GoPackages, asGeneratedGo } from './go-packages.js';
import type { Repository } from './open-repository.js';
import { joinImports, resolveImports, type Imports } from './resolve-imports.js';
import { toolingAmong } from './tooling.js';
import { traceImports, type TracedImports } from './trace-imports.js';

/** A tool's output that cannot be analysed stays skipped: there is nobody to split it up. */
const MADE_BY_TOOL = /^(?:generated|minified)$/;
const NO_CODE = /^(?:declarations|binary|data)$/;
/** The reason of a file whose name does not say that it is source. */
const UNNAMED = 'unnamed';

export interface ProductCode {
  files: SourceFile[];
  /** Every file that goes no further. It holds files outside the scope too. */
  leftOut: LeftOutFile[];
  /** The paths to report on, among both. */
  wanted: Set<string>;
  /** The files that are read only because product code imports or starts them. */
  imported: Set<string>;
  imports: Imports;
  /** The product's files with a relative import that leaves the repository. */
  leaving: string[];
}

export type Parse = (
  files: readonly ScopedFile[],
) => Promise<{ files: SourceFile[]; leftOut: LeftOutFile[] }>;

type Place = Pick<Repository, 'snapshot' | 'scope' | 'config' | 'cache'>;

/**
 * Parses the files that no rule skips, and then every skipped file that they import or that the
 * product starts, at any remove. In Go that is a whole package, and their own too.
 */
export async function readProductCode(place: Place, parse: Parse): Promise<ProductCode> {
  const { snapshot, scope, config, cache } = place;
  const plain = [...scope.files, ...scope.context];
  const first = await parse(plain);
  const wanted = new Set([...scope.files, ...scope.leftOut].map(({ path }) => path));
  const leftOut = new Map([...first.leftOut, ...scope.leftOut].map((file) => [file.path, file]));
  const waiting = new Map(
    scope.skipped.flatMap((file) => (NO_CODE.test(file.reason) ? [] : [[file.path, file]])),
  );
  const headed = new Set(
    first.leftOut.flatMap(({ path, reason }) => (reason === 'generated' ? path : [])),
  );
  for (const file of plain.filter(({ path }) => headed.has(path))) {
    waiting.set(file.path, { ...file, reason: 'generated', inScope: scope.files.includes(file) });
  }

  const tracer = new ImportTracer(snapshot);
  const known = new Set([...plain, ...scope.skipped, ...scope.leftOut].map(({ path }) => path));
  const excludedBy = globFilter(config);
  const isTarget = (path: string): boolean => snapshot.targets.some((top) => isWithin(path, top));
  const list = (file: LeftOutFile): void => {
    if (!isTarget(file.path)) return;
    const detail = excludedBy(file.path);
    leftOut.set(
      file.path,
      detail ? { ...file, outcome: 'skipped', reason: 'excluded', detail } : file,
    );
    wanted.add(file.path);
  };
  const take = (path: string, isLoaded: boolean): SkippedFile[] => {
    const language = isLoaded && !known.has(path) ? tracer.languageOf(path) : undefined;
    if (isLoaded) known.add(path);
    if (language) {
      const inScope = isTarget(path) && !excludedBy(path);
      if (inScope) wanted.add(path);
      return [{ path, language, reason: UNNAMED, inScope }];
    }
    const file = waiting.get(path);
    waiting.delete(path);
    return file ? [file] : [];
  };

  const packages = new GoPackages(waiting.values());
  const files = [...first.files];
  const imported = new Set<string>();
  const parts: TracedImports[] = [];
  const leaving = new Set<string>();
  for (let fresh = first.files; parts.length === 0 || fresh.length > 0;) {
    const traced = traceImports(tracer, fresh, await resolveImports(snapshot, fresh, cache));
    const started = parts.push(traced) === 1 ? startedBy(place, traced, waiting, headed) : [];
    const targets = new Map(parts.flatMap((part) => [...part.targets]));
    const tooling = toolingAmong(targets);
    const ofProduct = <T>(byFile: Iterable<[string, T]>): T[] =>
      [...byFile].flatMap(([from, value]) => (tooling.has(from) ? [] : [value]));
    for (const path of traced.leaving) if (!tooling.has(path)) leaving.add(path);
    for (const file of ofProduct(traced.unread).flat()) list(file);
    const named = [...ofProduct(targets).flatMap((paths) => [...paths.values()]), ...started];
    const isLoaded = (path: string): boolean => traced.loaded.has(path) || started.includes(path);
    const whole = packages.complete([...named, ...fresh.map(({ path }) => path)]);
    const taken = whole.flatMap((path) => take(path, isLoaded(path)));
    const reached = withoutBuildOutput(place, taken);
    const read = await parse(
      [...reached.values()].map(({ path, language }) => ({ path, language, imported: true })),
    );
    const mayStaySkipped = (path: string): boolean =>
      MADE_BY_TOOL.test(reached.get(path)?.reason ?? '');
    fresh = read.files.filter(
      ({ path, result }) => result.parsed.status !== 'too-deep' || !mayStaySkipped(path),
    );
    for (const file of read.leftOut) {
      const staysSkipped = file.reason === 'too-large' && mayStaySkipped(file.path);
      if (!staysSkipped && reached.get(file.path)?.inScope) leftOut.set(file.path, file);
    }
    for (const file of fresh) {
      files.push(file);
      imported.add(file.path);
      // An excluded file is read for its flows, and stays listed as excluded.
      if (!reached.get(file.path)?.inScope) continue;
      const generated = asGeneratedGo(file);
      if (generated) leftOut.set(file.path, generated);
      else leftOut.delete(file.path);
    }
  }
  return {
    ...{ files, leftOut: [...leftOut.values()], wanted, imported },
    imports: joinImports(snapshot, parts),
    leaving: [...leaving].sort(compareText),
  };
}

/** A build's folder is started in place of its source, and a page loads libraries as its own code. */
function startedBy(
  { snapshot }: Place,
  { packages }: TracedImports,
  waiting: ReadonlyMap<string, SkippedFile>,
  headed: ReadonlySet<string>,
): string[] {
  const { launched, loaded } = startedFiles(snapshot, packages);
  const reasonOf = (path: string): string => waiting.get(path)?.reason ?? '';
  return [
    ...launched.filter((path) => headed.has(path) || !MADE_BY_TOOL.test(reasonOf(path))),
    ...loaded.filter((path) => /^(?:test|example)$/.test(reasonOf(path)) && !isLibrary(path)),
  ].filter((path) => !/(?:^|\/)(?:node_modules|\.yarn|site-packages)\//.test(path));
}

/** Below `demo/`, a file has the folder's reason, whatever else it is. */
function isLibrary(path: string): boolean {
  return /\.min\.[cm]?js$|(?:^|\/)(?:vendor(?:ed)?|third[-_]?party|bower_components)\//.test(path);
}

/** Each bug of build output is reported in its source already. */
function withoutBuildOutput(
  { snapshot }: Place,
  files: readonly SkippedFile[],
): Map<string, SkippedFile> {
  const reached = new Map(files.map((file) => [file.path, file]));
  const built = files.flatMap(({ path, reason }) => (MADE_BY_TOOL.test(reason) ? path : []));
  for (const path of builtFromSource(snapshot, built)) reached.delete(path);
  return reached;
}

/** Whether the report names this file as analysed code. */
export function isReported({ wanted, leftOut }: ProductCode): (path: string) => boolean {
  const listed = new Set(leftOut.map(({ path }) => path));
  return (path) => wanted.has(path) && !listed.has(path);
}
