import { builtFromSource } from '@bug-hunter/code-index/internal';
import type { Snapshot } from '@bug-hunter/contracts';
import type { LeftOutFile, Scope, ScopedFile, SkippedFile } from '@bug-hunter/sources';
import type { SourceFile } from '../cache/cached-files.js';
import type { ScanCache } from '../cache/scan-cache.js';
import { joinImports, resolveImports, type Imports, type Resolved } from './resolve-imports.js';

/** What sets tests up imports them without making them part of the product. */
const TEST_SETUP =
  /(?:^|\/)(?:\.storybook\/|(?:jest|vitest|playwright|cypress|karma|wdio|nightwatch|protractor|ava|web-test-runner)[\w.-]*\.(?:conf|config|setup|workspace)\b[^/]*$|(?:setup-?tests?|tests?-?setup|run[-_]?tests|\.mocharc)\.\w+$)/i;
/** A tool's output that cannot be analysed stays skipped: there is nobody to split it up. */
const MADE_BY_TOOL = /^(?:generated|minified)$/;
const NO_CODE = /^(?:declarations|binary)$/;

export interface ProductCode {
  files: SourceFile[];
  /** Every file that goes no further. It holds files outside the scope too. */
  leftOut: LeftOutFile[];
  /** The paths to report on, among both. */
  wanted: Set<string>;
  /** The files that are read only because product code imports them. */
  imported: Set<string>;
  imports: Imports;
}

type Parse = (
  files: readonly ScopedFile[],
) => Promise<{ files: SourceFile[]; leftOut: LeftOutFile[] }>;

/** Parses the files that no rule skips, and then every skipped file that they import, at any remove. */
export async function readProductCode(
  snapshot: Snapshot,
  scope: Scope,
  cache: ScanCache,
  parse: Parse,
): Promise<ProductCode> {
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

  const files = [...first.files];
  const imported = new Set<string>();
  const parts: Resolved[] = [];
  for (let fresh = first.files; parts.length === 0 || fresh.length > 0;) {
    const resolved = await resolveImports(snapshot, fresh, cache);
    parts.push(resolved);
    const reached = takeReached(snapshot, resolved, waiting);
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
      if (reached.get(file.path)?.inScope) leftOut.delete(file.path);
    }
  }
  const imports = joinImports(snapshot, parts);
  return { files, leftOut: [...leftOut.values()], wanted, imported, imports };
}

function takeReached(
  snapshot: Snapshot,
  { targets }: Resolved,
  waiting: Map<string, SkippedFile>,
): Map<string, SkippedFile> {
  const reached = new Map<string, SkippedFile>();
  for (const [from, paths] of targets) {
    for (const path of TEST_SETUP.test(from) ? [] : paths.values()) {
      const file = waiting.get(path);
      if (file) reached.set(path, file);
      waiting.delete(path);
    }
  }
  // Each bug of build output is reported in its source already.
  const built = [...reached.values()].filter(({ reason }) => MADE_BY_TOOL.test(reason));
  const paths = built.map(({ path }) => path);
  for (const path of builtFromSource(snapshot, paths)) reached.delete(path);
  return reached;
}

/** Whether the report names this file as analysed code. */
export function isReported({ wanted, leftOut }: ProductCode): (path: string) => boolean {
  const listed = new Set(leftOut.map(({ path }) => path));
  return (path) => wanted.has(path) && !listed.has(path);
}
