import { categorySchema, severitySchema } from '@bug-hunter/contracts/internal';
import { z } from 'zod';

const place = z.object({ file: z.string().min(1), line: z.int().min(1) });

/** The baseline's answer. */
export const submissionSchema = z.object({
  findings: z.array(
    place
      .extend({
        endLine: z.int().min(1).optional(),
        cwe: z.string().optional(),
        category: categorySchema,
        severity: severitySchema,
        confidence: z.number().min(0).max(100),
        claim: z.string().min(1),
        trigger: z.string().min(1),
        related: z.array(place).default([]),
      })
      .refine(({ category, cwe = '' }) => category !== 'security' || /^CWE-\d+$/.test(cwe), {
        path: ['cwe'],
        error: 'a security finding needs one CWE-<number>',
      }),
  ),
});
