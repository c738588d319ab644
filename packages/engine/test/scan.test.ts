import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { indexArtifactSchema, reportSchema, triageArtifactSchema } from '@bug-hunter/contracts';
import { describe, expect, it } from 'vitest';
import { index, triage, type ProgressEvent } from '../src/index.js';
import { ACROSS_FILES, BUG, CLEAN, Project, outcomes, places } from './project.js';
import { chunksOf } from './runner.js';

describe('scope', () => {
  it('E3: a flow is reported at its sink, or at its last step in scope', async () => {
    const project = new Project(ACROSS_FILES);
    const whole = await project.scan({ chunkSize: 1 });
    expect(places(whole)).toEqual(['lib/run.js:3']);
    expect(reportSchema.parse(whole.report)).toEqual(whole.report);
    const sink = await project.scan({ paths: ['lib'] });
    expect(places(sink)).toEqual(['lib/run.js:3']);
    expect(outcomes(sink)).toEqual({ 'lib/run.js': 'scanned' });
    expect(places(await project.scan({ paths: ['web/app.js'] }))).toEqual(['web/app.js:4']);
  });

  it('S4: lists what was left out, and counts only analysed lines as covered', async () => {
    const project = new Project({
      'a.js': CLEAN,
      'a.test.js': BUG,
      'main.rs': 'fn main() {}\n\n\n',
    });
    const result = await project.scan();
    expect(outcomes(result)).toEqual({
      'a.js': 'scanned',
      'a.test.js': 'skipped test',
      'main.rs': 'not-analysed no-hunter',
    });
    expect(result.report.summary.lines).toEqual({ total: 4, analysed: 1 });
    expect(result.verdict).toBe('incomplete');
  });

  it('S2: plans chunks in the risk order of triage', async () => {
    const project = new Project({ 'a.js': CLEAN, 'z.js': BUG });
    const { artifact } = await triage(project.options);
    expect(triageArtifactSchema.parse(artifact).scanOrder).toEqual(['z.js', 'a.js']);
    expect(await chunksOf(project, { chunkSize: 1 })).toEqual([['z.js'], ['a.js']]);
  });

  it('indexes the named paths, with their links to the rest', async () => {
    const { artifact } = await index({ ...new Project(ACROSS_FILES).options, paths: ['web'] });
    expect(indexArtifactSchema.safeParse(artifact).error).toBeUndefined();
    expect(Object.keys(artifact.files)).toEqual(['web/app.js']);
    expect(artifact.files['web/app.js']?.dependencies).toEqual(['lib/run.js']);
    expect(artifact.metrics.filesIndexed).toBe(1);
    expect(artifact.symbolDefinitions).not.toHaveProperty('run');
  });
});

describe('files that change during a scan', () => {
  const at = (stage: string, action: () => void) => (event: ProgressEvent) => {
    if (event.type === 'stage' && event.stage === stage) action();
  };

  it.each(['index', 'analyze', 'commit', 'report'])(
    'I3: an edit at the %s stage fails the file, and resumes once undone',
    async (stage) => {
      const project = new Project({ 'a.js': BUG });
      const onProgress = at(stage, () => project.write('a.js', `\n${BUG}`));
      const spoiled = await project.scan({ onProgress });
      expect(outcomes(spoiled)).toEqual({ 'a.js': 'failed changed' });
      expect(spoiled.verdict).toBe('incomplete');

      await expect(project.scan({ resume: true })).rejects.toMatchObject({ code: 'source-drift' });
      project.write('a.js', BUG);
      const resumed = await project.scan({ resume: true });
      expect(resumed.report.run).toMatchObject({ id: spoiled.report.run.id, resumed: true });
      expect([resumed.verdict, places(resumed)]).toEqual(['findings', ['a.js:5']]);
    },
  );

  it('I2: a cited file outside the scope is checked at commit', async () => {
    const project = new Project(ACROSS_FILES);
    const onProgress = at('commit', () => rmSync(join(project.root, 'web/app.js')));
    const result = await project.scan({ paths: ['lib'], onProgress });
    expect([result.verdict, places(result)]).toEqual(['incomplete', []]);
  });

  it('I3: a file outside the scope that no finding cites must hold still too', async () => {
    const project = new Project({ 'a.js': CLEAN, 'b.js': CLEAN, 'package.json': '{}' });
    const onProgress = at('commit', () => project.write('b.js', BUG));
    const { report } = await project.scan({ paths: ['a.js'], onProgress });
    expect(report.incompleteReasons).toEqual([expect.stringContaining('b.js (changed)')]);
  });

  it('I4: a resume rejects a changed manifest, other settings and an unknown id', async () => {
    const project = new Project({ 'a.js': BUG, 'package.json': '{}' });
    const abort = new AbortController();
    const onProgress = at('commit', () => abort.abort());
    await expect(project.scan({ onProgress, signal: abort.signal })).rejects.toThrow(/abort/);
    await expect(project.scan({ resume: true, chunkSize: 2 })).rejects.toThrow(/chunkSize/);
    await expect(project.scan({ resume: 'src' })).rejects.toThrow(/no run "src"/);
    project.write('package.json', '{"main":"a.js"}');
    await expect(project.scan({ resume: true })).rejects.toThrow(/package\.json/);
  });

  it('starts a new run, and says so, when there is none to resume', async () => {
    const { report } = await new Project({ 'a.js': BUG }).scan({ resume: true });
    expect(report.run).toMatchObject({
      resumed: false,
      notices: [expect.stringMatching(/no unfinished/)],
    });
    expect(report.findings).toHaveLength(1);
  });

  it('I7: two scans at once give the same report', async () => {
    const project = new Project({ ...ACROSS_FILES, 'b.js': BUG });
    const [one, two] = await Promise.all([project.scan(), project.scan()]);
    expect(places(one)).toHaveLength(2);
    expect({ ...one.report, run: 0 }).toEqual({ ...two.report, run: 0 });
  });
});
