import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonFile } from '@bug-hunter/contracts';
import { format } from 'prettier';
import { z } from 'zod';
import { caseSchema } from './cases.js';
import { ARMS } from './wrappers/case-folder.js';

const count = z.int().min(0);
const place = z.object({ file: z.string(), line: count });

export const verdictSchema = z.object({ real: z.boolean(), reason: z.string() });

const findingSchema = place.extend({
  /** Tells nothing of the arm. */
  id: z.string(),
  endLine: count,
  /** The steps of its trace, its other places, and the places that a model refers to. */
  related: z.array(place),
  cwe: z.string().optional(),
  category: z.string(),
  severity: z.string(),
  confidence: z.number(),
  status: z.enum(['confirmed', 'needs-review', 'dismissed']),
  foundBy: z.array(z.string()),
  claim: z.string(),
  /** Model-labelled. */
  verdict: verdictSchema.optional(),
});
export type RecordedFinding = z.output<typeof findingSchema>;

const recordSchema = caseSchema.extend({
  schemaVersion: z.literal(1),
  arm: z.enum(ARMS),
  model: z.string(),
  complete: z.boolean(),
  /** By role, with its instructions. */
  shown: z.record(
    z.string(),
    z.object({ characters: count, tokens: count, commands: count, tasks: count }),
  ),
  findings: z.array(findingSchema),
});
export type RunRecord = z.output<typeof recordSchema>;

/** Whether precision is counted over it. */
export function isReported({ status, category }: RecordedFinding): boolean {
  return status === 'confirmed' && category === 'security';
}

export function readRecords(runs: string): RunRecord[] {
  const files = existsSync(runs) ? readdirSync(runs).filter((name) => name.endsWith('.json')) : [];
  return files.sort().map((name) => readJsonFile(join(runs, name), recordSchema));
}

export async function writeRecord(runs: string, record: RunRecord): Promise<void> {
  const json = JSON.stringify(recordSchema.parse(record));
  const text = await format(json, { parser: 'json', printWidth: 100 });
  mkdirSync(runs, { recursive: true });
  writeFileSync(join(runs, `${record.name}.${record.arm}.json`), text);
}
