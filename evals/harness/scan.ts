import type { ImportedScan } from '@bug-hunter/benchmark';
import { entryPointSchema } from '@bug-hunter/contracts/internal';
import { z } from 'zod';

const placesSchema = z.array(z.object({ file: z.string(), line: z.int() }));

export const scanSchema = z.object({
  tool: z.object({ name: z.string(), version: z.string().optional() }),
  complete: z.boolean(),
  unanalysedFiles: z.array(z.string()),
  findings: z.array(
    z.object({
      fingerprint: z.string(),
      ruleId: z.string(),
      file: z.string(),
      /** The first line; 0 when a peer names none. */
      line: z.int().min(0),
      claim: z.string(),
      category: z.string().optional(),
      cwes: z.array(z.string()).optional(),
      confidenceScore: z.number().optional(),
      basis: z.string().optional(),
      reach: z.string().optional(),
      severity: z.string().optional(),
      /** The places of its trace. A peer's findings have none. */
      steps: placesSchema.optional(),
      /** The further sinks of its cause. */
      otherPlaces: placesSchema.optional(),
      entryPoints: z.array(entryPointSchema.pick({ method: true, path: true })).optional(),
    }),
  ),
  /** A peer has none. */
  entryPoints: z
    .array(
      entryPointSchema.pick({ kind: true, method: true, path: true, access: true, handler: true }),
    )
    .optional(),
});
export type Scan = z.output<typeof scanSchema>;
export type Finding = Scan['findings'][number];

/** Asks for what the working tree adds to its last commit. The cache holds that commit's analysis. */
export interface Change {
  cache: { dir: string; project: string };
}

/** What to scan of a folder, if not all. Only a peer takes `files`, and only the engine a `change`. */
export interface Part {
  change?: Change;
  files?: readonly string[] | undefined;
}

/** Scans one folder at a time. A failed scan rejects, and the scanner stays usable. */
export interface Scanner {
  /** `scratch` is a folder that lasts as long as the call. */
  scan(folder: string, scratch: string, part?: Part): Promise<Scan>;
  close(): void;
}

/** A finding without a fingerprint is known by its place, which a pinned commit keeps still. */
export function scanOf(imported: ImportedScan, own: readonly Partial<Finding>[] = []): Scan {
  const { tool, complete, unanalysedFiles } = imported;
  const findings = imported.findings.map((finding, index): Finding => {
    const { ruleId = 'unnamed', file, claim = '', category, confidenceScore } = finding;
    const line = Number.parseInt(String(finding.lines)) || 0;
    const fingerprint = `${ruleId}:${file}:${line}`;
    const cwes = [finding.cwe ?? [], finding.cwes ?? []].flat();
    return {
      fingerprint,
      ruleId,
      file,
      line,
      claim,
      category,
      cwes,
      confidenceScore,
      ...own[index],
    };
  });
  return { tool, complete, unanalysedFiles, findings };
}

export function describeFinding({ ruleId, file, line }: Finding): string {
  return `${ruleId} ${file}:${line}`;
}
