import { z } from 'zod';

const count = z.number().int().min(0);
const line = z.number().int().min(1).nullish();
const names = z.array(z.string());

/** From most to least risky. */
export const RISK_TIERS = ['critical', 'high', 'medium', 'low', 'context-only'] as const;
export const riskTierSchema = z.enum(RISK_TIERS);
export type RiskTier = z.infer<typeof riskTierSchema>;

/** A bare name, or an object in either of two spellings. We write `name`, `lineStart` and `lineEnd`. */
const symbolSchema = z.union([
  z.string(),
  z
    .object({
      name: z.string().optional(),
      symbol: z.string().optional(),
      /** With its enclosing symbols, such as `Archive.create`. */
      qualifiedName: z.string().optional(),
      kind: z.string().nullish(),
      exported: z.boolean().optional(),
      lineStart: line,
      lineEnd: line,
      startLine: line,
      endLine: line,
    })
    .refine((symbol) => (symbol.name ?? symbol.symbol) !== undefined, 'needs a name'),
]);

const fileSchema = z.object({
  relativePath: z.string().optional(),
  extension: z.string().optional(),
  language: z.string().optional(),
  hash: z.string().optional(),
  hashAlgorithm: z.string().optional(),
  lineCount: count.optional(),
  estimatedTokens: z.number().min(0).optional(),
  tokens: z.number().min(0).optional(),
  bytes: count.optional(),
  size: count.optional(),
  importsRaw: names.optional(),
  symbols: z.array(symbolSchema).default([]),
  calls: names.optional(),
  dependencies: names.default([]),
  dependents: names.optional(),
  unresolvedDependencies: names.optional(),
  riskHint: riskTierSchema.optional(),
  /** 0 to 100. A higher tier always has a higher score. */
  riskScore: z.number().optional(),
  riskReasons: names.optional(),
  trustBoundaries: names.default([]),
  isTest: z.boolean().optional(),
});

/**
 * `index.json`, built (version 2) or hand-written (version 1). We write relative paths; other tools
 * write absolute ones. A relative path starts at `root`, else at `repoRoot`.
 */
export const indexArtifactSchema = z.object({
  schemaVersion: z.literal([1, 2]),
  builtAt: z.string().optional(),
  root: z.string().optional(),
  repoRoot: z.string().optional(),
  metrics: z
    .object({
      filesIndexed: count,
      dependencyEdges: count,
      symbolsIndexed: count,
      callEdges: count,
      trustBoundaryFiles: count,
    })
    .optional(),
  files: z.record(z.string(), fileSchema),
  symbolDefinitions: z.record(z.string(), names).optional(),
  reverseDependencies: z.record(z.string(), names).optional(),
  callGraph: z
    .record(
      z.string(),
      z.object({
        // Some builders write null for a call to a name such as `toString`.
        callees: z.array(z.string().nullable()),
        unresolvedCalls: names,
      }),
    )
    .optional(),
});
export type IndexArtifact = z.infer<typeof indexArtifactSchema>;
