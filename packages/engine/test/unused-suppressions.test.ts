import { expect, it } from 'vitest';
import type { ScanResult } from '../src/index.js';
import { app, repository, route } from './git-project.js';
import { ACROSS_FILES, CLEAN, Project } from './project.js';
import { WorkerProject } from './worker-project.js';

const comment = (names: string = 'command-injection'): string =>
  `// bug-hunter-ignore ${names}: reviewed\n`;
const unused = ({ report }: ScanResult): string[] =>
  (report.unusedSuppressions ?? []).map(({ file, line }) => `${file}:${line}`);

it('lists a comment over nothing or over another rule, and no comment that is of use', async () => {
  const project = new Project({
    'idle.js': comment() + CLEAN,
    'other.js': app(route('/a', `${comment('sql-injection')}exec(req.query.cmd);`)),
    'used.js': app(
      route('/b', `${comment('sql-injection, command-injection')}exec(req.query.cmd);`),
    ),
  });
  expect(unused(await project.scan())).toEqual(['idle.js:1', 'other.js:5']);
});

it('spares a comment over a hypothesis', async () => {
  const body = `const cmd = require('unknown').tidy(req.query.cmd);\n${comment()}exec(cmd);`;
  const result = await new Project({ 'a.js': app(route('/a', body)) }).scan();
  expect(result.report.hypotheses).toMatchObject([{ ruleId: 'command-injection', lines: '7' }]);
  expect(unused(result)).toEqual([]);
});

it.each([
  ['its rule is off', { 'bug-hunter.config.json': '{"rules":{"command-injection":false}}' }],
  ['its file is excluded', { 'bug-hunter.config.json': '{"exclude":["a.js"]}' }],
  ['its file does not parse', { 'a.js': `${comment()}function ( {` }],
  ['no rule reads its language', { 'a.js': CLEAN, 'a.rs': `${comment()}fn a() {}\n` }],
  ['only a reviewer finds its category', { 'a.js': comment('logic') + CLEAN }],
  ['a reviewer may find its CWE', { 'a.js': comment('command-injection, CWE-78') + CLEAN }],
  ['its rule needs a base', { 'a.js': comment('weakened-access') + CLEAN }],
  ['its rule needs a policy', { 'a.js': comment('access-policy') + CLEAN }],
])('says nothing when %s', async (_, files) => {
  const project = new Project({
    'a.js': comment() + CLEAN,
    'b.js': CLEAN + '\n'.repeat(9),
    ...files,
  });
  expect(unused(await project.scan())).toEqual([]);
});

it('says nothing when the file with the source does not parse, even out of scope', async () => {
  const sink = ACROSS_FILES['lib/run.js'].replace('  exec(', `${comment()}  exec(`);
  const project = new Project({
    ...ACROSS_FILES,
    'lib/run.js': sink,
    'web/app.js': 'function ( {',
  });
  expect(unused(await project.scan({ paths: ['lib'] }))).toEqual([]);
  project.write('web/app.js', CLEAN);
  expect(unused(await project.scan({ paths: ['lib'] }))).toEqual(['lib/run.js:3']);
});

it("lists a comment for a reviewer's finding once a reviewer has read the file", async () => {
  const project = new WorkerProject({ 'a.js': comment('logic, CWE-78') + CLEAN });
  expect(unused(await project.script({}).hunt())).toEqual(['a.js:1']);
});

it('keeps to the changed files in a diff scan', async () => {
  const repo = repository({ 'a.js': comment() + CLEAN, 'b.js': comment() + CLEAN });
  repo.write('b.js', `${comment()}export const one = 1;\n`);
  expect(unused(await repo.scan({ base: 'main' }))).toEqual(['b.js:1']);
});
