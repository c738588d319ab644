import { renderReport } from '@bug-hunter/reporters';
import { expect, it } from 'vitest';
import type { ScanResult } from '../src/index.js';
import { app, repository, route } from './git-project.js';

const undecided = (name: string): string =>
  route(`/${name}`, `exec(require('odd').${name}(req.query.cmd));`);
const states = ({ report }: ScanResult): string[] =>
  report.hypotheses.map(({ baselineState, file, lines }) => `${baselineState} ${file}:${lines}`);

it("lists a change's hypotheses, and only counts those of the base", async () => {
  const repo = repository({ 'app.js': app(undecided('old')) });
  repo.write('app.js', app(undecided('fresh'), undecided('old')));
  const result = await repo.scan({ base: 'main' });
  expect(states(result).sort()).toEqual(['new app.js:5', 'unchanged app.js:8']);
  for (const format of ['pretty', 'markdown'] as const) {
    const text = renderReport(result.report, format, { showHypotheses: true });
    expect(text).toContain('app.js:5');
    expect(text).not.toContain('.old(req');
    expect(text).toContain('1 hypothesis was there before.');
  }
  expect(renderReport(result.report, 'pretty')).toContain('1 undecided hypothesis:');
  expect(renderReport(result.report, 'html')).toContain('["old-hypothesis"]');
});

it('follows a hypothesis into a renamed file, and marks none outside a diff scan', async () => {
  const repo = repository({ 'app.js': app(undecided('old')) });
  repo.git('mv', 'app.js', 'server.js');
  expect(states(await repo.scan({ base: 'main' }))).toEqual(['unchanged server.js:5']);
  expect(states(await repo.scan({}))).toEqual(['undefined server.js:5']);
});
