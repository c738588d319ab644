import { z } from 'zod';

const text = z.string().optional();
const index = z.int().optional();
const properties = z.record(z.string(), z.unknown()).default({});
const artifactLocation = z.object({ uri: text, uriBaseId: text, index });
const reference = z.object({
  id: text,
  index,
  toolComponent: z.object({ name: text, index }).optional(),
});
const locations = z
  .array(
    z.object({
      physicalLocation: z
        .object({
          artifactLocation: artifactLocation.optional(),
          region: z
            .object({ startLine: z.int().optional(), endLine: z.int().optional() })
            .optional(),
        })
        .optional(),
    }),
  )
  .default([]);

const rule = z.object({
  id: z.string(),
  defaultConfiguration: z.object({ level: text }).optional(),
  relationships: z.array(z.object({ target: reference })).default([]),
  properties,
});
const component = z.object({
  name: z.string(),
  version: text,
  semanticVersion: text,
  rules: z.array(rule).default([]),
});

const result = z.object({
  ruleId: text,
  ruleIndex: index,
  rule: reference.optional(),
  kind: text,
  level: text,
  baselineState: text,
  message: z.object({ text }).optional(),
  locations,
  suppressions: z.array(z.object({ status: text })).nullish(),
  taxa: z.array(reference).default([]),
  properties,
});

const run = z.object({
  tool: z.object({ driver: component, extensions: z.array(component).default([]) }),
  originalUriBaseIds: z.record(z.string(), artifactLocation).default({}),
  artifacts: z.array(z.object({ location: artifactLocation.optional() })).default([]),
  invocations: z
    .array(
      z.object({
        executionSuccessful: z.boolean().optional(),
        startTimeUtc: text,
        endTimeUtc: text,
        toolExecutionNotifications: z.array(z.object({ level: text, locations })).default([]),
      }),
    )
    .default([]),
  results: z.array(result, 'must be a list; without one the tool did not finish its scan'),
});

/** The parts of SARIF 2.1.0 that scoring reads. */
export const sarifSchema = z.object({ version: z.literal('2.1.0'), runs: z.tuple([run], run) });
export type SarifRun = z.output<typeof run>;
export type SarifResult = z.output<typeof result>;
export type SarifRule = z.output<typeof rule>;
export type ArtifactLocation = z.output<typeof artifactLocation>;
