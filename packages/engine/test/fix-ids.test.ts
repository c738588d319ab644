import { expect, it } from 'vitest';
import { placesNamed } from '../src/named-findings.js';
import { fix } from '../src/index.js';
import { Project } from './project.js';

const SORT = "exports.sort = (text) => text.split(',').map(Number).sort();\n";
const FILES = {
  'a.js': SORT,
  'b.js': SORT,
  'silent.js': `// bug-hunter-ignore numbers-sorted-as-text: on purpose\n${SORT}`,
  'doubt.js': `const db = require('mysql').createPool({});
exports.find = (req, res) => db.query('SELECT 1 FROM t WHERE name = ?', [req.body.name]);`,
  'twice.js': `const fs = require('fs');
exports.move = (req, res) => {
  const file = 'docs/' + req.query.name;
  fs.writeFileSync(file, '');
  fs.unlinkSync(file);
  res.end();
};`,
};

it('fixes and tells of the named findings only, with their other places, at any confidence', async () => {
  const project = new Project(FILES);
  const { findings } = (await project.scan()).report;
  const idIn = (path: string): string => findings.find(({ file }) => file === path)?.bugId ?? '';
  const ids = [idIn('b.js').slice(0, 6), idIn('twice.js')];
  const { report, changes } = await fix({ ...project.options, ids, confidenceThreshold: 100 });
  expect(changes.map(({ path }) => path)).toEqual(['b.js', 'twice.js']);
  expect(
    report.outcomes.map(({ file, lines, status }) => `${file}:${lines} ${status}`).sort(),
  ).toEqual(['b.js:1 fixed', 'twice.js:4 fixed', 'twice.js:5 fixed']);
});

it('says why an id names nothing to fix', async () => {
  const project = new Project(FILES);
  const { report } = await project.scan();
  const naming =
    (id = '', findings = report.findings) =>
    () =>
      placesNamed({ ...report, findings }, [id]);
  expect(naming(report.hypotheses[0]?.id)).toThrow('is that of a hypothesis');
  expect(naming(report.suppressed?.[0]?.finding.bugId)).toThrow('is that of a suppressed finding');
  const alike = report.findings.map((one, at) => ({ ...one, bugId: `abcd${at}` }));
  expect(naming('abcd', alike)).toThrow('is ambiguous: it fits abcd0, abcd1, abcd2.');
  expect(naming('abc', alike)).toThrow('is too short');
  const dismissed = alike.map((one) => ({ ...one, status: 'dismissed' as const }));
  expect(naming('abcd1', dismissed)).toThrow('is that of a dismissed finding');
  await expect(fix({ ...project.options, ids: ['nothing'] })).rejects.toMatchObject({
    code: 'invalid-option',
    message: expect.stringContaining('"nothing" is unknown'),
  });
  await expect(fix({ ...project.options, ids: [] })).rejects.toThrow('empty');
});
