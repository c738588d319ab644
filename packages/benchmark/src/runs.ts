import { z } from 'zod';
import { check, parseJson, requireUnique, type Document } from './document.js';
import { badField } from './error.js';
import { requireCase, requireSuiteId, type Manifest } from './suite.js';
import { linesSchema, nameSchema } from './vocabulary.js';

const text = z.string().optional();
const measured = z.number().min(0).nullable().default(null);

export const findingSchema = z.object({
  file: nameSchema,
  lines: linesSchema.optional(),
  ruleId: text,
  severity: text,
  category: text,
  cwe: text,
  cwes: z.array(z.string()).optional(),
  claim: text,
  evidence: text,
  runtimeTrigger: text,
  crossReferences: z.array(z.string()).optional(),
  confidenceScore: z.number().min(0).max(100).optional(),
  emittedAtMs: z.number().min(0).optional(),
});
export type Finding = z.output<typeof findingSchema>;

const scanSchema = z.object({
  findings: z.array(findingSchema),
  complete: z.boolean().default(true),
  /** What an incomplete scan missed. Empty means that any file may be missing. */
  unanalysedFiles: z.array(nameSchema).default([]),
});

const runSchema = scanSchema.extend({
  runId: nameSchema,
  caseId: nameSchema,
  profile: nameSchema.default('default'),
  repeat: z.int().min(1).default(1),
  inputTokens: measured,
  outputTokens: measured,
  durationMs: measured,
  costUsd: measured,
  coverage: z
    .object({ filesDone: z.int().min(0), filesTotal: z.int().min(0) })
    .refine(({ filesDone, filesTotal }) => filesDone <= filesTotal, 'filesDone exceeds filesTotal')
    .nullable()
    .default(null),
  /** The same tool on the commit that fixes the case. */
  fixed: scanSchema.optional(),
});
export type Run = z.output<typeof runSchema>;
export type RunInput = z.input<typeof runSchema>;

const toolSchema = z.object({
  name: nameSchema,
  version: text,
  model: text,
  runtime: text,
  configuration: text,
  costAssumptions: text,
});
export type Tool = z.output<typeof toolSchema>;

export const runsSchema = z.object({
  schemaVersion: z.literal(1),
  suiteId: nameSchema,
  tool: toolSchema.optional(),
  evidenceKind: z.enum(['synthetic', 'replayed', 'live']).optional(),
  exclusions: z.array(z.object({ caseId: nameSchema, reason: nameSchema })).default([]),
  runs: z.array(runSchema).min(1),
});
export type Runs = z.output<typeof runsSchema>;
/** `file` is the name that errors call it by. */
export type RunsInput = z.input<typeof runsSchema> & { file?: string };

export function parseRuns(document: Document): Runs & { file: string } {
  return { ...check(runsSchema, parseJson(document), document.file), file: document.file };
}

export function slotOf({ caseId, profile, repeat }: Run): string {
  return `${caseId}, profile ${profile}, repeat ${repeat}`;
}

/** The runs of the cases that are not excluded. A case that was not run is never a silent miss. */
export function checkRuns(input: RunsInput, manifest: Manifest): Runs {
  const file = input.file ?? 'runs';
  const parsed = check(runsSchema, input, file);
  requireSuiteId(file, parsed.suiteId, manifest);
  for (const list of ['runs', 'exclusions'] as const) {
    parsed[list].forEach(({ caseId }, index) =>
      requireCase(file, `${list}[${index}].caseId`, caseId, manifest),
    );
  }
  requireUnique(
    file,
    parsed.runs.map(({ runId }, index) => [`runs[${index}].runId`, runId]),
  );
  requireUnique(
    file,
    parsed.runs.map((run, index) => [`runs[${index}].repeat`, slotOf(run)]),
  );
  const excluded = new Set(parsed.exclusions.map(({ caseId }) => caseId));
  const runs = parsed.runs.filter(({ caseId }) => !excluded.has(caseId));
  if (runs.length === 0) badField(file, 'exclusions', 'no run is left', 'Exclude fewer cases.');
  const { requiredProfiles = [], requiredRepeats } = manifest;
  for (const profile of new Set([...requiredProfiles, ...runs.map((run) => run.profile)])) {
    for (const { id } of manifest.cases.filter((item) => !excluded.has(item.id))) {
      const count = runs.filter((run) => run.caseId === id && run.profile === profile).length;
      if (count >= requiredRepeats) continue;
      const problem = `case "${id}" has ${count} of ${requiredRepeats} runs with profile "${profile}"`;
      badField(file, 'runs', problem, 'Add the runs, or list the case under "exclusions".');
    }
  }
  return { ...parsed, runs };
}
