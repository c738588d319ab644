import { z } from 'zod';
import { riskTierSchema } from './code-index.js';

const count = z.number().int().min(0);
const amount = z.number().min(0);
const paths = z.array(z.string());

/** `triage.json`. Other tools leave out much of it, so only the totals are required. */
export const triageArtifactSchema = z.object({
  schemaVersion: z.literal(1).optional(),
  generatedAt: z.string().optional(),
  target: z.string().optional(),
  totalFiles: count,
  scannableFiles: count.optional(),
  riskMap: z.partialRecord(riskTierSchema, paths).optional(),
  /** Riskiest first. Without `schemaVersion` it may hold prose in place of paths. */
  scanOrder: paths.optional(),
  /** Why each file has its place: the scan order, then the context-only files. */
  files: z
    .array(
      z.object({
        path: z.string(),
        tier: riskTierSchema,
        score: amount,
        reasons: z.array(z.string()),
      }),
    )
    .optional(),
  domains: z
    .array(
      z.object({
        path: z.string(),
        tier: z.enum(['CRITICAL', 'HIGH', 'MEDIUM', 'LOW', 'CONTEXT-ONLY']),
        fileCount: count,
        riskBreakdown: z.partialRecord(riskTierSchema, count).optional(),
      }),
    )
    .default([]),
  domainFileLists: z.record(z.string(), paths).optional(),
  avgLines: amount.optional(),
  avgTokens: amount.optional(),
  avgTokensPerFile: amount.optional(),
  estimatedTotalLines: amount.optional(),
  estimatedSourceTokens: amount.optional(),
  plannedChunkCount: count.optional(),
  sampledFiles: count.optional(),
  fileBudget: count.optional(),
  strategy: z.string().optional(),
  tokenEstimate: z.record(z.string(), amount).optional(),
  recommendations: z.array(z.string()).optional(),
});
export type TriageArtifact = z.infer<typeof triageArtifactSchema>;
