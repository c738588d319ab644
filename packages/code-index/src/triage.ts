import type { TriageArtifact } from '@bug-hunter/contracts';
import { compareText, groupBy, RISK_TIERS, type RiskTier } from '@bug-hunter/contracts/internal';
import type { CodeIndex, IndexedFile } from './build-index.js';

export interface TriageOptions {
  /** The files to report; by default all. Their risk still rests on the whole index. */
  paths?: readonly string[] | undefined;
}

/** `triage.json`. `scanOrder` is a full list of paths at any repository size. */
export type Triage = Required<
  Omit<TriageArtifact, 'domainFileLists' | 'avgTokens' | 'plannedChunkCount' | 'riskMap'>
> &
  Pick<TriageArtifact, 'domainFileLists'> & { riskMap: Record<RiskTier, string[]> };

const CHUNK_TOKENS = 48_000;
const CHUNK_FILES = 30;
const CONTAINERS: ReadonlySet<string> = new Set([
  'src',
  'lib',
  'app',
  'packages',
  'services',
  'apps',
  'modules',
]);

/** Orders the files of an index by risk, and sizes the work. */
export function triage(index: CodeIndex, options: TriageOptions = {}): Triage {
  const scope = options.paths && new Set(options.paths);
  const files = Object.values(index.files)
    .filter((file) => scope?.has(file.relativePath) ?? true)
    .sort((a, b) => b.riskScore - a.riskScore || compareText(a.relativePath, b.relativePath));
  const scannable = files.filter((file) => file.riskHint !== 'context-only');
  const measured = scannable.filter((file) => file.estimatedTokens !== undefined);
  const tokens = measured.reduce((sum, file) => sum + (file.estimatedTokens ?? 0), 0);
  const lines = measured.reduce((sum, file) => sum + (file.lineCount ?? 0), 0);
  const avgTokensPerFile = Math.round(tokens / Math.max(1, measured.length));
  const fileBudget = Math.max(
    1,
    Math.min(CHUNK_FILES, Math.floor(CHUNK_TOKENS / avgTokensPerFile)),
  );
  const strategy = strategyFor(files.length, fileBudget);
  const riskMap = byTier(files, (inTier) => pathsOf(inTier).sort(compareText));
  // Each domain starts with its riskiest file.
  const domains = groupBy(files, domainOf);
  return {
    schemaVersion: 1,
    generatedAt: index.builtAt,
    target: index.repoRoot,
    totalFiles: files.length,
    scannableFiles: scannable.length,
    riskMap,
    scanOrder: pathsOf(scannable),
    files: files.map((file) => ({
      path: file.relativePath,
      tier: file.riskHint,
      score: file.riskScore,
      reasons: file.riskReasons,
    })),
    domains: [...domains].map(([path, members]) => ({
      path,
      tier: members[0]?.riskHint.toUpperCase() as Uppercase<RiskTier>,
      fileCount: members.length,
      riskBreakdown: byTier(members, (inTier) => inTier.length),
    })),
    ...(strategy === 'large-codebase' && {
      domainFileLists: Object.fromEntries(
        [...domains].map(([path, members]) => [path, pathsOf(members)]),
      ),
    }),
    avgLines: Math.round(lines / Math.max(1, measured.length)),
    avgTokensPerFile,
    estimatedTotalLines: lines,
    estimatedSourceTokens: tokens,
    sampledFiles: measured.length,
    fileBudget,
    strategy,
    // Source tokens for one reading of each file. Triage itself needs no model.
    tokenEstimate:
      strategy === 'single-file'
        ? { total: tokens }
        : {
            recon: 0,
            perHunterChunk: Math.min(tokens, fileBudget * avgTokensPerFile),
            totalPipeline: tokens,
          },
    recommendations: recommend(scannable),
  };
}

function pathsOf(files: readonly IndexedFile[]): string[] {
  return files.map((file) => file.relativePath);
}

function byTier<T>(
  files: readonly IndexedFile[],
  summarise: (inTier: IndexedFile[]) => T,
): Record<RiskTier, T> {
  const rows = RISK_TIERS.map((tier) => [
    tier,
    summarise(files.filter((file) => file.riskHint === tier)),
  ]);
  return Object.fromEntries(rows) as Record<RiskTier, T>;
}

function domainOf({ relativePath }: IndexedFile): string {
  const folders = relativePath.split('/').slice(0, -1);
  return folders.slice(0, CONTAINERS.has(folders[0] ?? '') ? 2 : 1).join('/') || '.';
}

function strategyFor(files: number, budget: number): string {
  if (files <= 1) return 'single-file';
  if (files <= 10) return 'small';
  if (files <= budget) return 'parallel';
  if (files <= 2 * budget) return 'extended';
  return files <= 3 * budget ? 'scaled' : 'large-codebase';
}

function recommend(scannable: readonly IndexedFile[]): string[] {
  if (scannable.length === 0) return ['There is no source file to scan.'];
  const advice: string[] = [];
  const critical = scannable.filter((file) => file.riskHint === 'critical').length;
  if (critical > 0)
    advice.push(`Review the critical files first: ${critical} of ${scannable.length}.`);
  const oversized = scannable.filter((file) => (file.estimatedTokens ?? 0) > CHUNK_TOKENS).length;
  if (oversized > 0)
    advice.push(`Files over the default chunk budget, each scanned alone: ${oversized}.`);
  return advice;
}
