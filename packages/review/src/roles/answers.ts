import { categorySchema, severitySchema, strideSchema } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import type { Invalid, Pieces } from '../role.js';

const sentence = z.string().refine((text) => /\S/.test(text), 'must not be blank');
const confidence = z.number().refine((value) => value >= 0 && value <= 100, 'must be 0 to 100');
const notes = z.array(z.string()).default([]);

const quotationSchema = z.object({
  file: sentence,
  quote: sentence.describe('Consecutive code, copied exactly'),
});
export type Quotation = z.infer<typeof quotationSchema>;

const reportSchema = z.object({
  file: sentence,
  symbol: z.string().default('').describe('The enclosing function, or ""'),
  quote: sentence.describe('The faulty code: 1 to 5 consecutive lines, copied exactly'),
  reasoning: z.string().default('').describe('Why it is wrong'),
  claim: sentence.describe('What goes wrong, in one sentence'),
  runtimeTrigger: sentence.describe('The concrete input or order of events that causes it'),
  related: z.array(quotationSchema).default([]).describe('Callers or other code that it rests on'),
  category: categorySchema,
  severity: severitySchema,
  confidence: confidence.describe('0 to 100'),
  cwe: z.string().default('').describe('Such as CWE-862 for security, else ""'),
  stride: strideSchema.default('N/A').describe('N/A unless the category is security'),
});
export type BugReport = z.infer<typeof reportSchema>;

export const hunterAnswerSchema = z.object({
  findings: z.array(reportSchema),
  facts: z.object({ apiContracts: notes, authAssumptions: notes, invariants: notes }).optional(),
});

export const FINDINGS: Pieces = {
  of: (answer) =>
    z.object({ findings: z.array(z.unknown()) }).safeParse(answer).data?.findings ?? [],
  answer: (findings, rest) => ({ ...z.looseObject({}).safeParse(rest).data, findings }),
  at: (index, fault) => fault.replace(/(?<=^|; )findings\.0\b/g, `findings.${index}`),
};

/** One line for each of these valid findings. */
export function describeFindings(findings: readonly unknown[]): string[] {
  const reports = z.array(reportSchema).safeParse(findings).data ?? [];
  return reports.map(({ file, claim }) => `- ${file}: ${claim}`);
}

export const skepticAnswerSchema = z.object({
  analysis: sentence.describe('What you checked and found, in at most three sentences'),
  counterEvidence: z.array(quotationSchema).default([]).describe('Required for "disproved"'),
  verdict: z.enum(['upheld', 'disproved', 'hardening', 'unsure']),
});
export type Judgement = z.infer<typeof skepticAnswerSchema>;

export const refereeAnswerSchema = skepticAnswerSchema.extend({
  severity: severitySchema,
  confidence: confidence.describe('0 to 100, that the bug is real'),
});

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
