import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonFile, REACHES, basisSchema, invalidInput } from '@bug-hunter/contracts/internal';
import { z } from 'zod';

const verdictSchema = z.object({
  fingerprint: z.string().min(1),
  rule: z.string().min(1),
  basis: basisSchema,
  reach: z.enum(REACHES).optional(),
  file: z.string().min(1),
  line: z.int().min(0),
  real: z.boolean(),
  reason: z.string().regex(/^\S.*$/, 'must be one line of text'),
});
export type Verdict = z.output<typeof verdictSchema>;

const fileSchema = z.object({
  schemaVersion: z.literal(1),
  labels: z.literal('model-labelled'),
  repo: z.string(),
  commit: z.string().optional(),
  verdicts: z.array(verdictSchema),
});

/** By repository, then by fingerprint. */
export type Verdicts = ReadonlyMap<string, ReadonlyMap<string, Verdict>>;

export function readVerdicts(folder: string): Verdicts {
  const all = new Map<string, Map<string, Verdict>>();
  const names = existsSync(folder) ? readdirSync(folder) : [];
  for (const name of names.filter((item) => item.endsWith('.json'))) {
    const file = join(folder, name);
    const { repo, verdicts } = readJsonFile(file, fileSchema);
    const known = all.get(repo) ?? new Map<string, Verdict>();
    all.set(repo, known);
    for (const verdict of verdicts) {
      if (known.has(verdict.fingerprint)) {
        const source = { name: file, hint: 'Keep one of them.' };
        throw invalidInput(source, `has a second verdict on ${verdict.fingerprint}`);
      }
      known.set(verdict.fingerprint, verdict);
    }
  }
  return all;
}
