import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { adaptivePlanSchema } from '@bug-hunter/adaptive-policy';
import { baselineSchema } from '@bug-hunter/changes';
import * as contracts from '@bug-hunter/contracts/internal';
import * as engine from '@bug-hunter/engine/internal';
import { fixReportSchema } from '@bug-hunter/fixer';
import { hypothesesSchema, retrievalPlanSchema } from '@bug-hunter/retrieval-planner';
import { verificationPlanSchema, verificationReportSchema } from '@bug-hunter/verifier';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { root } from '../workspace.mjs';

// `npm run schemas` runs this file with --update, which writes the folder.
const FOLDER = join(root, 'docs/schemas');
const SCHEMAS: Record<string, z.ZodType> = {
  'adaptive-plan': adaptivePlanSchema,
  baseline: baselineSchema,
  config: engine.configSchema,
  coverage: engine.coverageArtifactSchema,
  facts: contracts.factCardSchema,
  findings: z.array(contracts.claimSchema),
  'fix-report': fixReportSchema,
  hypotheses: hypothesesSchema,
  index: contracts.indexArtifactSchema,
  learned: engine.learnedSchema,
  report: contracts.reportSchema,
  'retrieval-plan': retrievalPlanSchema,
  routes: contracts.routeListSchema,
  'scan-report': engine.scanReportSchema,
  triage: contracts.triageArtifactSchema,
  'verification-plan': verificationPlanSchema,
  'verification-report': verificationReportSchema,
};

it.each(Object.entries(SCHEMAS))('G1: the JSON Schema of %s is current', async (name, schema) => {
  // The input side, so that a field with a default stays optional and readers may meet new ones.
  const text = `${JSON.stringify(z.toJSONSchema(schema, { io: 'input' }), null, 2)}\n`;
  await expect(text, 'Run `npm run schemas`').toMatchFileSnapshot(
    join(FOLDER, `${name}.schema.json`),
  );
});

// Vitest writes snapshots last, so a schema that was never checked in fails here.
it.skipIf(process.env['npm_lifecycle_event'] === 'schemas')('has exactly these files', () => {
  const names = Object.keys(SCHEMAS).map((name) => `${name}.schema.json`);
  expect(readdirSync(FOLDER).sort()).toEqual(names.sort());
});
