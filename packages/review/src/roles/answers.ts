import { categorySchema, leadVerdictSchema } from '@bug-hunter/contracts/internal';
import { severitySchema, strideSchema } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import type { Invalid, Pieces } from '../role.js';

const sentence = z.string().refine((text) => /\S/.test(text), 'must not be blank');
const confidence = z.number().refine((value) => value >= 0 && value <= 100, 'must be 0 to 100');
const notes = z.array(z.string()).default([]);

const quotationSchema = z.object({ file: sentence, quote: sentence });
export type Quotation = z.infer<typeof quotationSchema>;

const quotations = z.array(quotationSchema).default([]);

const reportSchema = z.object({
  file: sentence,
  symbol: z.string().default('').describe('The enclosing function, or ""'),
  quote: sentence.describe('The faulty code: at most 5 consecutive lines'),
  reasoning: z.string().default('').describe('Why it is wrong'),
  claim: sentence.describe('What goes wrong, in one sentence'),
  runtimeTrigger: sentence.describe('The concrete input or order of events that causes it'),
  maskedBy: z.string().default('').describe('Another bug that stops the trigger today, or ""'),
  related: quotations.describe('Callers or other code that it rests on'),
  alsoAt: quotations.describe('Other places with the same fault and the same cause'),
  category: categorySchema,
  severity: severitySchema,
  confidence: confidence.describe('0 to 100'),
  cwe: z.string().default('').describe('Such as CWE-862 for security, else ""'),
  stride: strideSchema.default('N/A').describe('N/A unless the category is security'),
});
export type BugReport = z.infer<typeof reportSchema>;

export const hunterAnswerSchema = z.object({
  findings: z.array(reportSchema),
  leads: z
    .array(z.object({ id: z.number(), ...leadVerdictSchema.shape }))
    .default([])
    .describe('A verdict on each lead. A bug also goes in findings'),
  readNext: z
    .array(z.object({ file: z.string(), symbol: z.string() }))
    .default([])
    .describe('Functions that you were not shown, and have a reason to suspect'),
  facts: z.object({ apiContracts: notes, authAssumptions: notes, invariants: notes }).optional(),
});

const judgementSchema = z.object({
  id: z.number().describe("The claim's number"),
  analysis: sentence.describe('What you checked and found, in at most three sentences'),
  counterEvidence: quotations.describe('Required for "disproved"'),
  verdict: z.enum(['upheld', 'disproved', 'hardening', 'unsure']),
});
export type Judgement = z.infer<typeof judgementSchema>;

export const skepticAnswerSchema = z.object({ verdicts: z.array(judgementSchema) });

export const refereeAnswerSchema = z.object({
  verdicts: z.array(
    judgementSchema.extend({
      severity: severitySchema,
      confidence: confidence.describe('0 to 100, that the bug is real'),
    }),
  ),
});

/** A run of release 0.1.0 has a task for each claim, whose answer is the verdict itself. */
export function asVerdicts(answer: unknown): unknown {
  const bare = z.looseObject({ verdict: z.string() }).safeParse(answer).data;
  return bare && !('verdicts' in bare) ? { verdicts: [{ ...bare, id: 1 }] } : answer;
}

/** The items of one list in an answer. */
function piecesOf<T>(field: string, item: z.ZodType<T>, line: (item: T) => string): Pieces {
  const listed = z.object({ [field]: z.array(z.unknown()) });
  const first = new RegExp(`(?<=^|; )${field}\\.0\\b`, 'g');
  return {
    of: (answer) => listed.safeParse(asVerdicts(answer)).data?.[field] ?? [],
    answer: (items, rest) => ({ ...z.looseObject({}).safeParse(rest).data, [field]: items }),
    at: (index, fault) => fault.replace(first, `${field}.${index}`),
    describe: (items) => (z.array(item).safeParse(items).data ?? []).map(line),
  };
}

export const FINDINGS: Pieces = piecesOf(
  'findings',
  reportSchema,
  ({ file, claim }) => `${file}: ${claim}`,
);

export const VERDICTS: Pieces = piecesOf(
  'verdicts',
  judgementSchema,
  ({ id, verdict }) => `claim ${id}: ${verdict}`,
);

/** In the form that strict structured output needs: no defaults, and every field required. */
export function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const json: Record<string, unknown> = z.toJSONSchema(schema, {
    override({ jsonSchema }): void {
      delete jsonSchema.default;
      if (jsonSchema.properties) jsonSchema.required = Object.keys(jsonSchema.properties);
    },
  });
  return Object.fromEntries(Object.entries(json).filter(([key]) => key !== '$schema'));
}

export function invalidShape({ issues }: z.ZodError): Invalid {
  const named = issues
    .slice(0, 4)
    .map((one) => `${one.path.join('.') || 'answer'}: ${one.message}`);
  return { invalid: named.join('; ') };
}
