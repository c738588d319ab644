import { factCardSchema } from '@bug-hunter/contracts';
import { z } from 'zod';
import type { Role } from './role.js';

/** The fields of a claim are the ledger's to check. */
const answerSchema = z.object({
  findings: z.array(z.record(z.string(), z.json(), 'must be an object'), 'must be an array'),
  facts: factCardSchema.optional(),
});

/** Reads a whole chunk, and answers `{ findings, facts? }`. */
export const HUNTER: Role = {
  name: 'hunter',
  subjects: () => [undefined],
  apply(draft, answer) {
    const { data, error } = answerSchema.safeParse(answer);
    if (error) {
      const [issue] = error.issues;
      return { invalid: `${issue?.path.join('.') || 'answer'}: ${issue?.message}` };
    }
    // A rule id marks a claim as the analyzer's, and would keep it from merging.
    const claims = data.findings.map((claim) => ({ ...claim, ruleId: undefined }));
    return { claims: [...draft.claims, ...claims], factCard: data.facts };
  },
};
