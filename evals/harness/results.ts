import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonFile, replaceFile } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import type { Case } from './manifest.js';
import { scanSchema } from './scan.js';

const resultSchema = z.object({
  schemaVersion: z.literal(1),
  commit: z.string(),
  /** Absent when the export or the scan failed. */
  scan: scanSchema.optional(),
  fixed: scanSchema.optional(),
  /** Why `scan`, or else `fixed`, is absent. */
  failure: z.string().optional(),
  /** The last scan that succeeded before this run. */
  previous: scanSchema.optional(),
});
export type Result = z.output<typeof resultSchema>;
export type Outcome = Pick<Result, 'scan' | 'fixed' | 'failure'>;

/** A case with its latest result. */
export type Scanned<C extends Case = Case> = C & Result;

/** One tool's results on one manifest. A file a case, so a partial run loses nothing. */
export class Results {
  constructor(readonly folder: string) {}

  read({ id, commit }: Case): Result | undefined {
    const file = join(this.folder, `${id}.json`);
    if (!existsSync(file)) return undefined;
    const result = readJsonFile(file, resultSchema, { hint: 'Delete it and scan again.' });
    return result.commit === commit ? result : undefined;
  }

  write(item: Case, outcome: Outcome): void {
    const last = this.read(item);
    const previous = last?.scan ?? last?.previous;
    const result: Result = { schemaVersion: 1, commit: item.commit, ...outcome, previous };
    mkdirSync(this.folder, { recursive: true });
    replaceFile(join(this.folder, `${item.id}.json`), JSON.stringify(result));
  }
}
