import { join } from 'node:path';
import { readJsonFile } from '@bug-hunter/contracts';
import { z } from 'zod';
import { readManifest, type LabelledCase, type PatchedCase } from '../harness/manifest.js';
import { REPOSITORY } from '../harness/options.js';

export const STUDY: string = join(REPOSITORY, 'evals', 'review');
export const CASES_FILE: string = join(STUDY, 'cases.json');
export const SETS = ['python', 'apps-dev'] as const;

export const caseSchema = z.object({
  /** All that an agent learns of the case. */
  name: z.string().regex(/^case-\d+$/),
  set: z.enum(SETS),
  id: z.string(),
  /** A folder, or `.` for the whole tree. */
  scope: z.string(),
  sourceTokens: z.int().min(0),
});
export type StudyCase = z.output<typeof caseSchema>;

export interface Labels {
  python: LabelledCase[];
  'apps-dev': PatchedCase[];
}

export function manifestFile(set: StudyCase['set']): string {
  return join(REPOSITORY, 'evals', 'cases', `${set}.json`);
}

export function readLabels(): Labels {
  const python = readManifest(manifestFile('python'));
  const fixes = readManifest(manifestFile('apps-dev'));
  if (python.kind !== 'labelled' || fixes.kind !== 'patched') {
    throw new Error('python.json or apps-dev.json has another shape');
  }
  return { python: python.cases, 'apps-dev': fixes.cases };
}

export function withId<C extends { id: string }>(cases: readonly C[], id: string): C {
  const found = cases.find((item) => item.id === id);
  if (!found) throw new Error(`no manifest has the case ${id}`);
  return found;
}

/** All of them, or those with these names. */
export function readCases(names?: readonly string[]): StudyCase[] {
  const cases = readJsonFile(CASES_FILE, z.array(caseSchema));
  const unknown = names?.find((name) => !cases.some((item) => item.name === name));
  if (unknown !== undefined) throw new Error(`there is no case ${unknown}`);
  return cases.filter(({ name }) => names?.includes(name) ?? true);
}
