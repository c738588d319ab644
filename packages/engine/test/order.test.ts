import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { BUG, CLEAN, Project } from './project.js';
import { artifact, chunksOf, input, manyFiles, stopAfter } from './runner.js';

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
