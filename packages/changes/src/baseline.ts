import { compareText, readRepositoryJson } from '@bug-hunter/contracts/internal';
import type { InputSource, Snapshot } from '@bug-hunter/contracts';
import { z } from 'zod';
import { rememberedFindingSchema, type RememberedFinding } from './remembered.js';

export const BASELINE_FILE = 'bug-hunter.baseline.json';

/** Raise `schemaVersion` with the fingerprint's version: older digests would match nothing. */
export const baselineSchema = z.object({
  $schema: z.string().optional(),
  schemaVersion: z.literal([1, 2]),
  artifact: z.literal('bug-hunter-baseline'),
  findings: z.array(rememberedFindingSchema),
});

/** The findings of the snapshot's baseline file, if it has one. Errors call the file `name`. */
export function readBaseline(
  snapshot: Pick<Snapshot, 'read'>,
  name: string = BASELINE_FILE,
): RememberedFinding[] | undefined {
  const source: InputSource = {
    name,
    code: 'invalid-baseline',
    hint: 'Restore it, or delete it and run "bug-hunter baseline". --no-baseline scans without it.',
  };
  return readRepositoryJson(snapshot, BASELINE_FILE, baselineSchema, source)?.findings;
}

/** The file's text. It holds no time of writing and no source line, and the same findings give the same bytes. */
export function formatBaseline(findings: readonly RememberedFinding[]): string {
  const sorted = findings.toSorted(
    (a, b) =>
      compareText(a.file, b.file) || a.line - b.line || compareText(a.fingerprint, b.fingerprint),
  );
  // A release that knows only version 1 would accept such an entry for ever.
  const schemaVersion = findings.some(({ expires }) => expires !== undefined) ? 2 : 1;
  const baseline = { schemaVersion, artifact: 'bug-hunter-baseline', findings: sorted };
  return `${JSON.stringify(baselineSchema.parse(baseline), null, 2)}\n`;
}
