import { findingSchema, type Finding } from '@bug-hunter/contracts/internal';
import { knownFindingSchema, sha256, termsSchema } from '@bug-hunter/contracts/internal';
import { z } from 'zod';

export const rememberedFindingSchema = knownFindingSchema.extend({
  anchor: findingSchema.shape.anchor,
  sources: findingSchema.shape.sources,
  /** The other files of its trace. */
  through: z.array(z.string()).optional(),
  /** A digest of the lines that its trace shows. It only tells look-alikes apart. */
  context: z.string().optional(),
  /** The release whose analyzer listed its `sources`. Release 0.1.0 did not say. */
  seenBy: z.string().optional(),
  ...termsSchema.shape,
});
/** All that a comparison needs of a finding. */
export type RememberedFinding = z.infer<typeof rememberedFindingSchema>;

/** Text without what a formatter changes. */
export function bare(text: string): string {
  return text.replace(/[\s"'`\\(),;]/g, '');
}

export function remember(finding: Finding | RememberedFinding): RememberedFinding {
  if (!('location' in finding)) return finding;
  const { fingerprint, ruleId, severity, file, symbol, claim, anchor, sources, trace } = finding;
  const shown = trace?.map(({ code, note }) => bare(code + note)).join('\n');
  const through = [...new Set(trace?.map(({ location }) => location.file))].filter(
    (path) => path !== file,
  );
  return {
    ...{ file, line: finding.location.startLine },
    ...(symbol !== undefined && { symbol }),
    ...(ruleId !== undefined && { ruleId }),
    ...{ severity, claim, fingerprint },
    ...(anchor !== undefined && { anchor }),
    ...(through.length > 0 && { through }),
    ...(shown !== undefined && { context: sha256(shown).slice(0, 16) }),
    ...(sources && { sources }),
  };
}
