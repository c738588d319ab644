import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { importScan } from '@bug-hunter/benchmark';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { reportLabelled } from '../harness/labelled-report.js';
import { scoreLabelled, type Label } from '../harness/labelled-score.js';
import { readManifest, type LabelledCase } from '../harness/manifest.js';
import type { Scanned } from '../harness/results.js';
import { scanOf, scanSchema, type Finding } from '../harness/scan.js';
import { studyOf } from '../harness/studies.js';

const home = mkdtempSync(join(tmpdir(), 'eval labelled '));
const pin = { repo: 'acme/shop', commit: 'a'.repeat(40) };
afterAll(() => rmSync(home, { recursive: true, force: true }));

function label(start: number, more: Partial<Label> = {}): Label {
  const cwes = ['CWE-89', 'CWE-943'];
  return { file: 'app.py', start, end: start + 2, cwes, class: 'sql', vulnerable: true, ...more };
}

function finding(line: number, more: Partial<Finding> = {}): Finding {
  const kind = { ruleId: 'query', category: 'security', cwes: ['CWE-943'] };
  return { fingerprint: String(line), file: 'app.py', line, claim: '', ...kind, ...more };
}

/** Without findings, the scan failed. */
function app(id: string, labels: Label[], findings?: Finding[]): Scanned<LabelledCase> {
  const head = { schemaVersion: 1, id, ...pin, labels } as const;
  if (!findings) return { ...head, failure: 'timed out' };
  return { ...head, scan: { tool: { name: 't' }, complete: true, unanalysedFiles: [], findings } };
}

function counts(labels: Label[], findings: Finding[]): number[] {
  const { aggregate } = scoreLabelled([app('shop', labels, findings)]);
  return [aggregate.truePositives, aggregate.falsePositives, aggregate.falseNegatives];
}

function report(apps: Scanned<LabelledCase>[], list = false): string {
  return reportLabelled(apps, list).join('\n').replace(/ +/g, ' ');
}

function manifestOf(row: object): string {
  const file = join(home, 'apps.json');
  writeFileSync(file, JSON.stringify([{ id: 'shop', ...pin, ...row }]));
  return file;
}

test.each([
  ['10 lines before the start', [finding(40)], [1, 0, 0]],
  ['11 lines before the start', [finding(39)], [0, 1, 1]],
  ['10 lines after the end', [finding(62)], [1, 0, 0]],
  ['11 lines after the end', [finding(63)], [0, 1, 1]],
  ['no line', [finding(0)], [0, 1, 1]],
  ['another file', [finding(50, { file: 'old/app.py' })], [0, 1, 1]],
  ['another CWE', [finding(50, { cwes: ['CWE-8'] })], [0, 1, 1]],
  ['a repeat', [finding(50), finding(51)], [1, 1, 0]],
  ['a logic bug', [finding(50, { category: 'logic' })], [0, 0, 1]],
  ['a CWE and no category', [finding(50, { category: undefined })], [1, 0, 0]],
  ['neither', [finding(50, { category: undefined, cwes: [] })], [0, 0, 1]],
])('counts hits, false findings and misses: %s', (_name, findings, expected) => {
  expect(counts([label(50)], findings)).toEqual(expected);
});

test('lists every finding and every bug once', () => {
  const lines = fc.array(fc.integer({ min: 1, max: 80 }), { maxLength: 12 });
  const property = fc.property(lines, lines, (starts, places) => {
    const labels = starts.map((start) => label(start, { vulnerable: start % 4 > 0 }));
    const findings = places.map((line) => finding(line, line % 3 ? {} : { category: 'logic' }));
    const { apps } = scoreLabelled([app('shop', labels, findings)]);
    const listed = apps.flatMap(({ hits, wrong, unscored, misses }) => [
      ...hits.flatMap((hit) => [hit.finding, hit.label]),
      ...[wrong, unscored, misses].flat(),
    ]);
    const wanted = [...findings, ...labels.filter(({ vulnerable }) => vulnerable)];
    expect(wanted.filter((item) => !listed.includes(item))).toEqual([]);
    expect(listed).toHaveLength(wanted.length);
  });
  fc.assert(property, { seed: 7, numRuns: 40 });
});

test('reports each application and the total, where a failed scan misses its bugs', () => {
  const labels = [label(50), label(100, { vulnerable: false }), label(200)];
  const findings = [finding(5, { category: 'logic' }), finding(51), finding(100)];
  const apps = [app('shop', labels, findings), app('blog', [label(1), label(30)])];
  const text = report(apps);
  expect(text).toContain('shop 1 1 1 0.50 0.50 0.50 1 1\n blog 0 0 2 - 0.00 0.00 0 0 failed');
  expect(text).toContain('all 1 1 3 0.50 0.25 0.33 1 1');
  expect(text).toContain('recall 0.25 (0.00 to 0.50)');
  expect(text).toContain('sql 1/4 25%');
  expect(text).toContain('hits false rule\n 1 1 query');
  expect(text).not.toContain('app.py');
  expect(report(apps, true)).toContain(
    [
      'shop',
      'hit query app.py:51 CWE-943 = sql app.py:50-52 CWE-89,CWE-943',
      'false query app.py:100 CWE-943',
      'miss sql app.py:200-202 CWE-89,CWE-943',
    ].join('\n '),
  );
});

test.each([
  ['Bandit', ['security', 'external/cwe/cwe-89'], 'all 1 0 0'],
  ['Semgrep', ['CWE-89: Injection', 'LOW CONFIDENCE', 'security'], 'all 1 0 0'],
  ['a peer without CWEs', ['security'], 'name no CWE, and so cannot match: 1'],
])('reads the rule tags of %s', (name, tags, expected) => {
  const physicalLocation = { artifactLocation: { uri: 'app.py' }, region: { startLine: 50 } };
  const run = {
    tool: { driver: { name, rules: [{ id: 'r', properties: { tags } }] } },
    results: [{ ruleId: 'r', locations: [{ physicalLocation }] }],
  };
  const content = JSON.stringify({ version: '2.1.0', runs: [run] });
  const { findings } = scanSchema.parse(scanOf(importScan({ file: 'peer.sarif', content })));
  expect(report([app('shop', [label(50)], findings)])).toContain(expected);
});

test('reads the one CWE of a Bug Hunter finding', () => {
  const { findings } = scanOf({
    ...{ tool: { name: 't' }, complete: true, unanalysedFiles: [], coverage: null, durationMs: 1 },
    findings: [{ file: 'app.py', lines: '50-51', category: 'security', cwe: 'CWE-89' }],
  });
  expect(counts([label(50)], findings)).toEqual([1, 0, 0]);
});

test.each([
  [{ end: 1 }, '[0].labels[0].end'],
  [{ cwes: [] }, '[0].labels[0].cwes'],
  [{ cwes: ['89'] }, 'must look like CWE-79'],
])('refuses the label %j before any scan', (more, message) => {
  expect(() => readManifest(manifestOf({ labels: [label(50, more)] }))).toThrow(message);
});

test('takes --list only for labelled applications, and no --split there', () => {
  const options = { split: 'all', verdicts: home, list: true } as const;
  const labelled = readManifest(manifestOf({ labels: [label(50)] }));
  const lines = studyOf(labelled, options).report([app('shop', [label(50)], [])]);
  expect(lines).toContain('  miss  sql app.py:50-52 CWE-89,CWE-943');
  expect(() => studyOf(labelled, { ...options, split: 'tune' })).toThrow('has no --split');
  const maintained = readManifest(manifestOf({ nonTestLines: 1 }));
  expect(() => studyOf(maintained, options)).toThrow('--list');
});
