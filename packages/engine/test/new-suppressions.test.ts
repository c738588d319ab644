import { expect, it } from 'vitest';
import { app, repository, route } from './git-project.js';

const MAIN = { base: 'main' };
const SINK = 'exec(req.query.cmd);';
const OTHER = "exec('ls ' + req.query.dir);";
const ignore = (rule = 'command-injection', reason = 'admins only') =>
  `// bug-hunter-ignore ${rule}: ${reason}\n  `;
const file = (...bodies: string[]) => app(...bodies.map((body, at) => route(`/${at}`, body)));

it.each([
  ['adds a bug with its comment', file(), file(ignore() + SINK)],
  ['adds a comment to an old bug', file(SINK), file(ignore() + SINK)],
  ['moves a comment to a new bug', file(ignore() + SINK), file('', ignore() + OTHER)],
  ['puts a bug below an idle comment', file(`${ignore()}run();`), file(ignore() + SINK)],
  ['widens the statement', file(ignore() + SINK), file(`${ignore()}${SINK} ${OTHER}`)],
  [
    'adds a rule to a comment',
    file(ignore('xss') + SINK),
    file(ignore('xss, command-injection') + SINK),
  ],
])('fails a change that %s', async (_, before, after) => {
  const repo = repository({ 'a.js': before });
  repo.write('a.js', after);
  const { verdict, report } = await repo.scan(MAIN);
  expect(verdict).toBe('findings');
  expect(report.run.notices.join()).toContain('--allow-new-suppressions');
  expect((await repo.scan({ ...MAIN, allowNewSuppressions: true })).verdict).toBe('clean');
});

it('passes an old suppression that is renamed, shifted and reworded', async () => {
  const repo = repository({ 'a.js': file(ignore() + SINK) });
  repo.git('mv', 'a.js', 'b.js');
  repo.write('b.js', `\n\n${file(ignore('CWE-78', 'for admins') + SINK)}`);
  const { verdict, report } = await repo.scan(MAIN);
  expect([verdict, report.suppressed?.length]).toEqual(['clean', 1]);
});

it('passes a new suppression of a lesser finding', async () => {
  const repo = repository({ 'a.js': file() });
  repo.write('a.js', file(`${ignore('open-redirect')}res.redirect(req.query.to);`));
  const { verdict, report } = await repo.scan(MAIN);
  expect([verdict, report.suppressed?.[0]?.finding.severity]).toEqual(['clean', 'Medium']);
});

it("takes the permission from the base commit's config, never from the change", async () => {
  const repo = repository({ 'a.js': file() });
  repo.write('a.js', file(ignore() + SINK));
  repo.write('bug-hunter.config.json', '{"allowNewSuppressions":true}');
  repo.git('add', '.');
  expect((await repo.scan({ staged: true })).verdict).toBe('findings');
  repo.git('commit', '-m', 'Allow', 'bug-hunter.config.json');
  expect((await repo.scan({ staged: true })).verdict).toBe('clean');
});

it.each([
  ['a header', 'api/a.js', { 'api/a.js': `// @generated\n${file('', SINK)}` }],
  ['a virtual environment', 'api/a.js', { 'api/a.js': file('', SINK), 'api/pyvenv.cfg': '' }],
  ['a move', 'test/a.js', { 'test/a.js': file('', SINK) }],
  ['packed code', 'api/a.js', { 'api/a.js': file('', SINK) + 'if(a)f(b);'.repeat(300) }],
])('analyses a file that the change takes out of the scan by %s', async (_, path, after) => {
  const repo = repository({ 'api/a.js': file(''), 'b.js': file() });
  repo.git('rm', 'api/a.js');
  for (const [name, text] of Object.entries(after)) repo.write(name, text);
  const { verdict, report } = await repo.scan(MAIN);
  expect([verdict, report.findings[0]?.file]).toEqual(['findings', path]);
  expect(report.comparison?.newlySkipped.map((one) => one.path)).toEqual([path]);
  expect((await repo.scan({ ...MAIN, allowNewSuppressions: true })).verdict).toBe('clean');
});

it('passes a move into an excluded folder only when the file stays as it was', async () => {
  const repo = repository({ 'a.js': file(''), 'b.js': 'run();\n', 'old/c.js': 'stop();\n' });
  repo.git('mv', 'a.js', 'old/a.js');
  expect((await repo.scan({ ...MAIN, exclude: ['old'] })).verdict).toBe('clean');
  repo.write('old/a.js', file('', SINK));
  expect((await repo.scan({ ...MAIN, exclude: ['old'] })).verdict).toBe('incomplete');
});
