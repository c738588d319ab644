import { factCardSchema } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import type { Procedure, Role } from './role.js';

/** The fields of a claim are the ledger's to check. */
const answerSchema = z.object({
  findings: z.array(z.record(z.string(), z.json(), 'must be an object'), 'must be an array'),
  facts: factCardSchema.optional(),
});

/** Reads a whole chunk, and answers `{ findings, facts? }`. */
const HUNTER: Role = {
  name: 'hunter',
  subjects: () => [undefined],
  apply(draft, answer) {
    const { data, error } = answerSchema.safeParse(answer);
    if (error) {
      const [issue] = error.issues;
      return { invalid: `${issue?.path.join('.') || 'answer'}: ${issue?.message}` };
    }
    // A rule id marks a claim as the analyzer's, and would keep it from merging.
    // Who may call its code is for the map to say.
    const notTheirs = { ruleId: undefined, entryPoints: undefined };
    const claims = data.findings.map((claim) => ({ ...claim, ...notTheirs }));
    return { claims: [...draft.claims, ...claims], factCard: data.facts };
  },
};

/** A worker's review: one task a chunk. Its reads cannot be seen, so it rests on every file. */
export const HUNTER_ALONE: Procedure = {
  roles: [HUNTER],
  start: () => ({ claims: [] }),
  result: (draft) => ({ ...draft, restsOn: 'snapshot' }),
};
