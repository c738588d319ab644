import { readJsonFile, validateInput } from '@bug-hunter/contracts';
import { checkKindSchema, invalidInput, normalizePath } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import { folderInside, realRoot } from './folders.js';
import { isSecretName } from './secrets.js';

export type CheckKind = z.infer<typeof checkKindSchema>;

const value = z.string().regex(/^[^\0]*$/, 'must not hold a NUL character');
const word = value.min(1, 'must not be empty');
const points = z.number().min(-100).max(100);

export const checkSchema = z.object({
  id: word,
  command: z
    .array(word, 'must be an array, such as ["npm", "test"]: there is no shell')
    .min(1, 'must name a program'),
  kind: checkKindSchema.default('custom'),
  cwd: word.overwrite((path) => normalizePath(path) || '.').default('.'),
  timeoutMs: z.number().int().positive().default(120_000),
  expectedExitCodes: z.array(z.number().int()).min(1).default([0]),
  /** Text that the output must hold, so that a reproduction cannot pass by any other failure. */
  expectedOutput: word.optional(),
  required: z.boolean().default(false),
  findingIds: z.array(word).default([]),
  env: z.record(z.string(), value).default({}),
  confidenceOnPass: points.default(2),
  confidenceOnFail: points.optional(),
});
export type Check = z.infer<typeof checkSchema>;

export const verificationPlanSchema = z
  .object({ schemaVersion: z.literal(1), checks: z.array(checkSchema) })
  .superRefine(({ checks }, context) => {
    const seen = new Set<string>();
    for (const [index, { id, env }] of checks.entries()) {
      const refuse = (message: string, ...field: string[]): void =>
        context.addIssue({ code: 'custom', path: ['checks', index, ...field], message });
      if (seen.has(id)) refuse(`${id} is used twice`, 'id');
      seen.add(id);
      for (const key of Object.keys(env)) {
        if (isSecretName(key)) refuse('a plan may not pass a secret to a check', 'env', key);
        if (!/^[^=\0]+$/.test(key)) refuse('is not the name of a variable', 'env', key);
      }
    }
  });
export type VerificationPlan = z.output<typeof verificationPlanSchema>;
export type VerificationPlanInput = z.input<typeof verificationPlanSchema>;

const PLAN_ERROR = {
  code: 'invalid-verification-plan',
  hint: 'Correct the plan. "bug-hunter verify propose" writes one to start from.',
} as const;

/** Validates a plan and fills in its defaults. With a `root`, it also checks each `cwd`. */
export function parseVerificationPlan(value: unknown, root?: string): VerificationPlan {
  const source = { ...PLAN_ERROR, name: 'The verification plan' };
  const plan = validateInput(value, verificationPlanSchema, source);
  if (root !== undefined) requireFolders(plan, realRoot(root), source.name);
  return plan;
}

/** With a `root`, it also checks each `cwd`, so that a scan need not run to learn of a bad one. */
export function readVerificationPlan(file: string, root?: string): VerificationPlan {
  const plan = readJsonFile(file, verificationPlanSchema, PLAN_ERROR);
  if (root !== undefined) requireFolders(plan, realRoot(root), file);
  return plan;
}

function requireFolders(plan: VerificationPlan, root: string, name: string): void {
  for (const [index, { cwd }] of plan.checks.entries()) {
    if (folderInside(root, cwd) !== undefined) continue;
    const problem = `is not valid: checks[${index}].cwd: ${cwd} is not a folder inside ${root}`;
    throw invalidInput({ ...PLAN_ERROR, name }, problem);
  }
}
