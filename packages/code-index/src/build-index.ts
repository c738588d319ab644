import { posix } from 'node:path';
import type { IndexArtifact } from '@bug-hunter/contracts';
import { compareText, maskSecrets, remember, type RiskTier } from '@bug-hunter/contracts/internal';
import { linkCalls, type CallLinks } from './call-graph.js';
import type { CodeSymbol, SourceFacts } from './language.js';
import { NamespaceLinks } from './namespace-links.js';
import type { Resolver } from './resolve/resolver.js';
import { assessRisk } from './risk/assess.js';

/** One source file. A file that was never read has only its path. */
export interface IndexInput {
  path: string;
  language?: string | undefined;
  /** SHA-256 of the bytes. */
  hash?: string | undefined;
  lines?: number | undefined;
  tokens?: number | undefined;
  /** Why a rule skips the file, such as `test` or `generated`. It is then context only. */
  skipped?: string | undefined;
  /** What `parseSource` returned. */
  facts?: SourceFacts | undefined;
}

export interface IndexOptions {
  files: readonly IndexInput[];
  resolver: Resolver;
  now: Date;
}

export interface IndexedFile {
  relativePath: string;
  extension: string;
  language?: string;
  hash?: string;
  hashAlgorithm?: 'sha256-bytes';
  lineCount?: number;
  estimatedTokens?: number;
  importsRaw: string[];
  symbols: Omit<CodeSymbol, 'start' | 'end'>[];
  calls: string[];
  dependencies: string[];
  dependents: string[];
  /** Specifiers that name no file of the repository, packages among them. */
  unresolvedDependencies: string[];
  riskHint: RiskTier;
  riskScore: number;
  riskReasons: string[];
  trustBoundaries: string[];
  isTest: boolean;
}

/** `index.json`. Every path but `repoRoot` is relative. */
export interface CodeIndex extends IndexArtifact {
  schemaVersion: 2;
  builtAt: string;
  repoRoot: string;
  metrics: NonNullable<IndexArtifact['metrics']>;
  files: Record<string, IndexedFile>;
  symbolDefinitions: Record<string, string[]>;
  reverseDependencies: Record<string, string[]>;
  callGraph: Record<string, CallLinks>;
}

/** Links the files through their imports and rates each. The order of `files` does not matter. */
export function buildIndex({ files, resolver, now }: IndexOptions): CodeIndex {
  const inputs = new Map(
    files.toSorted((a, b) => compareText(a.path, b.path)).map((file) => [file.path, file]),
  );
  const entries = new Map([...inputs].map(([path, file]) => [path, describe(file)]));
  const namespaces = new NamespaceLinks(
    new Map([...inputs].flatMap(([path, { facts }]) => (facts ? [[path, facts]] : []))),
  );
  for (const entry of entries.values()) linkImports(entry, entries, resolver, namespaces);

  const packages = resolver.packages();
  const bins = new Set(packages.flatMap((found) => found.bins));
  const publicEntries = new Set(packages.flatMap((found) => (found.private ? [] : found.entries)));
  const signalsOf = (path: string): SourceFacts['signals'] =>
    inputs.get(path)?.facts?.signals ?? [];
  const isScanned = (path: string): boolean => inputs.get(path)?.skipped === undefined;
  const definitions = new Map<string, string[]>();
  for (const [path, entry] of entries) {
    const dependents = entry.dependents.filter(isScanned);
    const risk = assessRisk({
      path,
      skipped: inputs.get(path)?.skipped,
      signals: signalsOf(path),
      importerSignals: dependents.flatMap(signalsOf),
      importedSignals: entry.dependencies.filter(isScanned).flatMap(signalsOf),
      fanIn: dependents.length,
      isEntry: bins.has(path) || publicEntries.has(path),
    });
    entry.riskHint = risk.tier;
    entry.riskScore = risk.score;
    entry.riskReasons = risk.reasons;
    for (const name of new Set(entry.symbols.map((symbol) => symbol.name))) {
      remember(definitions, name, () => []).push(path);
    }
  }

  const callGraph = linkCalls(entries);
  const all = [...entries.values()];
  // Object.fromEntries defines own keys, so a name such as `__proto__` is ordinary.
  return {
    schemaVersion: 2,
    builtAt: now.toISOString(),
    repoRoot: resolver.root,
    metrics: measureIndex(all, [...callGraph.values()]),
    files: Object.fromEntries(entries),
    symbolDefinitions: Object.fromEntries([...definitions].sort(([a], [b]) => compareText(a, b))),
    reverseDependencies: Object.fromEntries(
      all.map((file) => [file.relativePath, file.dependents]),
    ),
    callGraph: Object.fromEntries(callGraph),
  };
}

function describe({
  path,
  language,
  hash,
  lines,
  tokens,
  skipped,
  facts,
}: IndexInput): IndexedFile {
  return {
    relativePath: path,
    extension: posix.extname(path).toLowerCase(),
    ...(language !== undefined && { language }),
    ...(hash !== undefined && { hash, hashAlgorithm: 'sha256-bytes' }),
    ...(lines !== undefined && { lineCount: lines }),
    ...(tokens !== undefined && { estimatedTokens: tokens }),
    importsRaw: facts?.imports ?? [],
    symbols: (facts?.symbols ?? []).map(({ start: _start, end: _end, ...symbol }) => symbol),
    calls: facts?.calls ?? [],
    dependencies: [],
    dependents: [],
    unresolvedDependencies: [],
    riskHint: 'low',
    riskScore: 0,
    riskReasons: [],
    trustBoundaries: facts?.trustBoundaries ?? [],
    isTest: skipped === 'test',
  };
}

function linkImports(
  entry: IndexedFile,
  entries: ReadonlyMap<string, IndexedFile>,
  resolver: Resolver,
  namespaces: NamespaceLinks,
): void {
  const targets = resolver.resolveAll(entry.relativePath, entry.importsRaw);
  const links = namespaces.linksOf(entry.relativePath, entry.importsRaw, targets);
  // An import may be a URL with a password.
  const shown = (name: string): string => (name.includes('://') ? maskSecrets(name) : name);
  entry.importsRaw = entry.importsRaw.map(shown);
  entry.unresolvedDependencies = links.unresolved.map(shown);
  entry.dependencies = [...new Set(links.dependencies)]
    .filter((path) => path !== entry.relativePath && entries.has(path))
    .sort(compareText);
  for (const path of entry.dependencies) entries.get(path)?.dependents.push(entry.relativePath);
}

export function measureIndex(all: IndexedFile[], calls: CallLinks[]): CodeIndex['metrics'] {
  return {
    filesIndexed: all.length,
    dependencyEdges: all.flatMap((entry) => entry.dependencies).length,
    symbolsIndexed: all.flatMap((entry) => entry.symbols).length,
    callEdges: calls.flatMap((links) => links.callees).length,
    trustBoundaryFiles: all.filter((entry) => entry.trustBoundaries.length > 0).length,
  };
}
