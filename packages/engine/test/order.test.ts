import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { BUG, CLEAN, Project, outcomes, places } from './project.js';
import { artifact, chunksOf, input, manyFiles, savedPlan, stopAfter } from './runner.js';

describe('a triage file', () => {
  it('S2: gives the exact order of 250 files, through chunks and a resume', async () => {
    const files = manyFiles(250);
    const project = new Project(files);
    const names = Object.keys(files);
    const scanOrder = names.map((_, at) => names[(at * 77) % 250]);
    const triagePath = input(project, 'triage.json', { totalFiles: 250, scanOrder });
    await expect(project.scan({ triagePath, ...stopAfter('chunk-2') })).rejects.toThrow('stopped');
    expect((await chunksOf(project, { resume: true })).flat()).toEqual(scanOrder);
  });

  it('S2: falls back from prose to the risk map, and keeps the files that it lacks', async () => {
    const project = new Project({ 'a.js': BUG, 'lib/b.js': CLEAN, 'lib/c.js': CLEAN });
    const triage = {
      target: 'C:\\elsewhere',
      totalFiles: 300,
      scanOrder: ['lib/ (31 files, HIGH)'],
      riskMap: { high: ['./lib/b.js'], critical: ['lib\\c.js', 'gone.js'] },
    };
    const triagePath = input(project, 'triage.json', `\uFEFF${JSON.stringify(triage)}\r\n`);
    expect(await chunksOf(project, { triagePath })).toEqual([['lib/c.js', 'lib/b.js', 'a.js']]);
  });

  it('is not overwritten when it lies among the artifacts', async () => {
    const triage = { totalFiles: 2, scanOrder: ['b.js', 'a.js'] };
    const files = { 'a.js': BUG, 'b.js': CLEAN, '.bug-hunter/triage.json': JSON.stringify(triage) };
    const project = new Project(files);
    await project.scan({ triagePath: join('.bug-hunter', 'triage.json') });
    expect(artifact(project, 'triage.json')).toEqual(triage);
  });

  it('is refused when it is about another repository', async () => {
    const project = new Project({ 'a.js': CLEAN });
    const triagePath = input(project, 'triage.json', { totalFiles: 1, scanOrder: ['other.js'] });
    await expect(project.scan({ triagePath })).rejects.toThrow('orders no source file');
  });
});

describe('a delta scan', () => {
  const importing = (...names: string[]): string =>
    names.map((name) => `require('./${name}.js');\n`).join('');
  const FILES = {
    'bug.js': BUG + importing('x', 'y', 'z'),
    'x.js': importing('far'),
    'y.js': CLEAN,
    'z.js': CLEAN,
    'far.js': CLEAN,
    'user.js': importing('bug'),
    'unrelated.js': BUG,
  };
  const ORDER = ['far.js', 'z.js', 'user.js', 'unrelated.js', 'x.js', 'bug.js', 'y.js'];
  const setUp = (changed: string[] = ['bug.js']) => {
    const project = new Project(FILES);
    const triagePath = input(project, 'triage.json', { totalFiles: 7, scanOrder: ORDER });
    return { project, triagePath, changedFilesJson: input(project, 'changed.json', changed) };
  };
  const DOUBTING = { deltaHops: 0, confidenceThreshold: 100 };

  it('S2: takes importers and imports within the hops, in risk order', async () => {
    const { project, ...delta } = setUp();
    expect(await chunksOf(project, { ...delta, deltaHops: 1 })).toEqual([
      ['z.js', 'user.js', 'x.js', 'bug.js', 'y.js'],
    ]);
  });

  it('S4: lists what lies outside the delta', async () => {
    const { project, ...delta } = setUp();
    const result = await project.scan(delta);
    expect(places(result)).toEqual(['bug.js:5']);
    expect(outcomes(result)).toMatchObject({
      'far.js': 'scanned',
      'unrelated.js': 'skipped outside-delta',
    });
  });

  it('S2: expands around a low-confidence finding in risk order, up to the cap', async () => {
    const { project, ...delta } = setUp();
    const options = { ...delta, ...DOUBTING, expansionCap: 3, chunkSize: 2 };
    const expected = [['bug.js'], ['z.js', 'user.js'], ['x.js']];
    expect(await chunksOf(project, options)).toEqual(expected);
    await expect(project.scan({ ...options, ...stopAfter('chunk-2') })).rejects.toThrow('stopped');
    expect(await chunksOf(project, { ...options, resume: true })).toEqual(expected);
  });

  it('does not expand around a confident finding, or when told not to', async () => {
    const { project, ...delta } = setUp();
    const trusting = { ...delta, deltaHops: 0, confidenceThreshold: 50 };
    expect(await chunksOf(project, trusting)).toEqual([['bug.js']]);
    const off = { ...delta, ...DOUBTING, expandOnLowConfidence: false };
    expect(await chunksOf(project, off)).toEqual([['bug.js']]);
  });

  it('reports a flow once when the expansion reaches its sink', async () => {
    const project = new Project({
      'app.js': BUG.replace("require('child_process')", "require('./run.js')"),
      'run.js': "exports.exec = (text) => require('child_process').exec(text);\n",
    });
    const changedFilesJson = input(project, 'changed.json', ['app.js']);
    const narrow = await project.scan({ changedFilesJson, deltaHops: 0 });
    expect(narrow.report.findings).toHaveLength(1);
    const grown = await project.scan({ changedFilesJson, ...DOUBTING });
    expect(outcomes(grown)).toEqual({ 'app.js': 'scanned', 'run.js': 'scanned' });
    expect(places(grown)).toEqual(['run.js:1']);
  });

  it('A3: takes its hops, cap and threshold from a saved plan', async () => {
    const { project, ...delta } = setUp();
    await project.scan();
    const plan = savedPlan(project);
    Object.assign(plan.budgetPolicy, DOUBTING, { expansionCap: 1 });
    const adaptivePlanPath = input(project, 'plan.json', plan);
    expect(await chunksOf(project, { ...delta, adaptivePlanPath })).toEqual([['bug.js'], ['z.js']]);
  });

  it.each([
    [['README.md'], 'clean'],
    [[], 'clean'],
    [['misspelt.js'], 'incomplete'],
  ])('of %j is %s', async (changed, verdict) => {
    const { project, ...delta } = setUp(changed);
    expect((await project.scan(delta)).verdict).toBe(verdict);
  });
});
