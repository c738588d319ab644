import { z } from 'zod';
import type { Slice } from './schema.js';

const text = z.string().nullish();
const texts = z.array(z.string()).nullish();
const id = z.union([z.string(), z.number()]).nullish();

const hypothesisSchema = z.object({
  id,
  bugId: id,
  file: text,
  /** Lines of `file`, such as `42-48`. */
  lines: z.union([z.string(), z.int()]).nullish(),
  files: texts,
  relatedFiles: texts,
  /** Each is `path`, `path:line` or `path:first-last`. */
  crossReferences: texts,
  claim: text,
  evidence: text,
  runtimeTrigger: text,
  symbols: texts,
  keywords: texts,
  trace: z
    .array(
      z.object({
        location: z.object({ file: z.string(), startLine: z.int(), endLine: z.int() }),
      }),
    )
    .nullish(),
});
export type RetrievalHypothesis = z.infer<typeof hypothesisSchema>;

/** `hypotheses.json`. Every key is optional, so a findings file qualifies. */
export const hypothesesSchema = z.array(hypothesisSchema);

/** Splits `path:12`, `path:12-20` or `path:12:5`, which a remark may follow. */
export function parseReference(reference: string): { path: string; range?: Slice } {
  const found = /:(\d+(?:\s?[-–]\s?\d+)?)(?::\d+)?(?=$|[\s,])/.exec(reference);
  if (!found) return { path: reference.trim() };
  return { path: reference.slice(0, found.index).trim(), range: parseRanges(found[1] ?? '')[0] };
}

/** The ranges in text such as `7, 42-48`. */
export function parseRanges(lines: string): Slice[] {
  return [...lines.matchAll(/(\d{1,9})(?:\s?[-–]\s?L?(\d{1,9}))?/g)].map(([, first, last]) =>
    rangeOf(Number(first), Number(last ?? first)),
  );
}

export function rangeOf(a: number, b: number): Slice {
  return { lineStart: Math.max(1, Math.min(a, b)), lineEnd: Math.max(1, a, b) };
}

/** The lower-cased identifiers in what a hypothesis says. */
export function wordsOf(hypothesis: RetrievalHypothesis): string[] {
  const { claim, evidence, runtimeTrigger, symbols, keywords } = hypothesis;
  const all = [claim, evidence, runtimeTrigger, ...(symbols ?? []), ...(keywords ?? [])].join(' ');
  return all.toLowerCase().match(/[\p{L}\p{N}_$#]+/gu) ?? [];
}
