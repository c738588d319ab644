import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { BUG, CLEAN, Project } from './project.js';
import { artifact, chunksOf, hasArtifact, input, manyFiles, savedPlan } from './runner.js';

const sizes = (chunks: string[][]): number[] => chunks.map((chunk) => chunk.length);

it('A2: without the adaptive options, a chunk holds 30 files and 48,000 tokens', async () => {
  const project = new Project(manyFiles(35));
  expect(sizes(await chunksOf(project))).toEqual([30, 5]);
  expect(savedPlan(project).budgetPolicy.maxSourceTokens).toBe(48_000);
});

it('A2: explicit options win over a profile and over a saved plan', async () => {
  const project = new Project(manyFiles(35));
  const adaptivePlanPath = join(project.home, 'plan.json');
  const fast = { adaptiveProfile: 'fast', adaptivePlanPath } as const;
  expect(sizes(await chunksOf(project, fast))).toEqual([20, 15]);
  const explicit = { confidenceThreshold: 10 };
  for (const source of [{ adaptivePlanPath }, { adaptiveProfile: 'assurance' } as const]) {
    expect(sizes(await chunksOf(project, { ...source, ...explicit, chunkSize: 28 }))).toEqual([
      28, 7,
    ]);
    expect(savedPlan(project).budgetPolicy).toMatchObject(explicit);
    expect(artifact(project, 'fix-plan.json')).toMatchObject({ confidenceThreshold: 10 });
    expect(await chunksOf(project, { ...source, maxSourceTokens: 1 })).toHaveLength(35);
  }
});

it('A3: the saved plan reproduces the run, explicit options included', async () => {
  const project = new Project({ ...manyFiles(9), 'bug.js': BUG });
  const adaptivePlanPath = join(project.home, 'plan.json');
  const options = { adaptiveProfile: 'auto', securityReview: true, chunkSize: 4 } as const;
  const first = await chunksOf(project, { ...options, adaptivePlanPath });
  const saved = readFileSync(adaptivePlanPath, 'utf8');
  expect(JSON.parse(saved)).toMatchObject({ profile: 'assurance' });

  project.write('bug-hunter.config.json', '{"thresholds":{"chunkSize":2}}');
  expect(await chunksOf(project, { adaptivePlanPath })).toEqual(first);
  expect(savedPlan(project)).toEqual(JSON.parse(saved));
  expect(artifact(project, 'fix-plan.json')).toMatchObject({ confidenceThreshold: 70 });
  expect(readFileSync(adaptivePlanPath, 'utf8')).toBe(saved);
});

it("A3: a plan's token limit packs the chunks unless a size is given", async () => {
  const project = new Project(manyFiles(4));
  await project.scan();
  const plan = savedPlan(project);
  plan.budgetPolicy.maxSourceTokens = 1;
  const adaptivePlanPath = input(project, 'plan.json', plan);
  expect(await chunksOf(project, { adaptivePlanPath })).toHaveLength(4);
  expect(await chunksOf(project, { adaptivePlanPath, chunkSize: 2 })).toHaveLength(2);
});

it('A1: a benchmark report with poor recall makes auto choose assurance', async () => {
  const project = new Project(manyFiles(25));
  const benchmarkReport = input(project, 'benchmark.json', { aggregate: { recall: 0.5 } });
  expect(sizes(await chunksOf(project, { adaptiveProfile: 'auto', benchmarkReport }))).toEqual([
    24, 1,
  ]);
  expect(savedPlan(project).reasons.join(' ')).toContain('recall 0.5');
});

it.each([
  ['triagePath', { totalFiles: 'many' }, 'totalFiles'],
  ['benchmarkReport', { aggregate: { recall: 7 } }, 'aggregate.recall'],
  ['adaptivePlanPath', { schemaVersion: 9 }, 'schemaVersion'],
  ['verificationPlan', { schemaVersion: 1, checks: [{ id: 'a', command: 'ls' }] }, 'command'],
])(
  'a malformed %s names the file and the field, and writes nothing',
  async (option, value, field) => {
    const project = new Project({ 'a.js': CLEAN });
    const scanning = project.scan({ [option]: input(project, 'bad.json', value) });
    await expect(scanning).rejects.toThrow('bad.json');
    await expect(scanning).rejects.toThrow(field);
    expect(hasArtifact(project, 'adaptive-plan.json')).toBe(false);
  },
);
