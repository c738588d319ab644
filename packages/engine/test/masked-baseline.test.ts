import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { Project } from './project.js';

const sample = (name: string): string =>
  readFileSync(new URL(`fixtures/secret-anchors/${name}`, import.meta.url), 'utf8');

it('findings with secrets in their code keep the fingerprints of a 0.1.0 baseline', async () => {
  const baseline = sample('bug-hunter.baseline.json');
  const project = new Project({ 'app.js': sample('app.js'), 'bug-hunter.baseline.json': baseline });
  const { report, verdict } = await project.scan();
  const prints = report.findings.map(({ fingerprint }) => fingerprint);
  expect(prints.sort()).toEqual(baseline.match(/v1:\w+/g)?.sort());
  expect(verdict).toBe('clean');
});

it("a rule's payload stays legible in a field with a telling name", async () => {
  const route = "app.get('/', (req, res) => res.json(eval(req.query.password)));";
  const project = new Project({ 'app.js': `const app = require('express')();\n${route}\n` });
  const { report } = await project.scan();
  expect(report.findings[0]?.runtimeTrigger).toMatch(/\?password=[^*]+$/);
});
