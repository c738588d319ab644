import type { AdaptivePlan } from '@bug-hunter/adaptive-policy';
import { expect, test } from 'vitest';
import type { WorkerOptions } from '../src/internal.js';
import { BUG, CLEAN } from './project.js';
import { artifact, input, savedPlan } from './runner.js';
import { GO, WorkerProject } from './worker-project.js';

const DAY_MS = 24 * 60 * 60 * 1000;

/** Saves the plan of a plain scan with some values changed, and gives its path. */
async function planWith(
  project: WorkerProject,
  cache: Partial<AdaptivePlan['cachePolicy']>,
): Promise<string> {
  await project.scan();
  const plan = savedPlan(project);
  return input(project, 'plan.json', { ...plan, cachePolicy: { ...plan.cachePolicy, ...cache } });
}

test("A3: the plan's retrieval limits bound a worker's context, unless an option gives more", async () => {
  const project = new WorkerProject({
    'a.js': "import { b } from './b.js';\nexport const a = () => b();\n",
    'b.js': "import { c } from './c.js';\nexport const b = () => c();\n",
    'c.js': 'export const c = () => 1;\n',
  });
  await project.scan();
  const plan = savedPlan(project);
  async function context(
    limits: Partial<AdaptivePlan['retrievalPolicy']>,
    retrieval?: WorkerOptions['retrieval'],
  ): Promise<string[] | undefined> {
    const retrievalPolicy = { ...plan.retrievalPolicy, ...limits };
    const adaptivePlanPath = input(project, 'plan.json', { ...plan, retrievalPolicy });
    await project.hunt({ retrieval }, { adaptivePlanPath, paths: ['a.js'], cache: false });
    return project.calls()[0]?.retrievalPlan.selected.map(({ file }) => file);
  }
  expect(await context({ dependencyHops: 1 })).toEqual(['a.js', 'b.js']);
  expect(await context({ maxFiles: 1 })).toEqual(['a.js', 'b.js']);
  expect(await context({ maxTokens: 1 })).toEqual(['a.js']);
  const generous = { maxFiles: 5, maxTokens: 1000 };
  expect(await context({ maxFiles: 1, maxTokens: 1 }, generous)).toEqual(['a.js', 'b.js', 'c.js']);
});

test.each([
  [{ maximumEntries: 1 }, { maxEntries: 10 }, 1],
  [{ maximumBytes: 1 }, { maxBytes: 100_000 }, 2],
])(
  "A3: the plan's cache limit %j takes effect, unless an option gives more",
  async (limit, cache, askedAgain) => {
    const project = new WorkerProject({ 'a.go': GO, 'b.go': GO });
    const adaptivePlanPath = await planWith(project, limit);
    await project.hunt({}, { adaptivePlanPath });
    expect(project.calls()).toHaveLength(2);
    await project.hunt({}, { adaptivePlanPath, cache });
    expect(project.calls()).toHaveLength(askedAgain);
    await project.hunt({}, { adaptivePlanPath, cache });
    expect(project.calls()).toEqual([]);
  },
);

test("A3: the plan's cache age outdates an answer, unless an option gives more", async () => {
  const project = new WorkerProject();
  const adaptivePlanPath = await planWith(project, { maximumAgeDays: 1 });
  await project.hunt({}, { adaptivePlanPath, cache: { maxAgeDays: 3 } });
  expect(project.calls()).toHaveLength(1);
  const later = { adaptivePlanPath, now: () => Date.now() + 2 * DAY_MS };
  await project.hunt({}, { ...later, cache: { maxAgeDays: 3 } });
  expect(project.calls()).toEqual([]);
  await project.hunt({}, later);
  expect(project.calls()).toHaveLength(1);
});

test("workers.json holds each chunk's retrieval plan", async () => {
  const project = new WorkerProject({ 'a.js': `${BUG}require('./b.js');\n`, 'b.js': CLEAN });
  await project.hunt({}, { chunkSize: 1 });
  expect(artifact(project, 'workers.json')).toMatchObject({
    chunks: ['a.js', 'b.js'].map((file) => ({ files: [file], retrievalPlan: expect.any(Object) })),
  });
});
