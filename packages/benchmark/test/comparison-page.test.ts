import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { compare, createSuite, renderComparisonPage, runBenchmarkCommand } from '../src/index.js';
import type { MatchingInput } from '../src/index.js';
import { HEAD, label, runsOf } from './tiny-suite.js';

const cases = [{ id: 'c', findings: ['1', '2', '3', '4'].map((line) => label(line, line)) }];

/** Lines 1 to 4 hold the bugs. */
function tool(name: string, ...findings: [line: number, confidence?: number][]) {
  const found = findings.map(([lines, confidenceScore]) => ({
    file: 'a.js',
    lines,
    confidenceScore,
  }));
  return { ...runsOf({ findings: found }), tool: { name } };
}

const sure = tool('sure', [1, 90], [2, 60], [9, 60], [8, 20]);
const silent = tool('silent', [1, 90], [9]);

function compared(matching: MatchingInput, tools = [sure, silent]) {
  return compare(createSuite({ ...HEAD, matching, cases: [{ id: 'c' }] }, cases), tools);
}

it('gives a curve point for each confidence, and no curve when a finding has none', () => {
  const [first, second] = compared({ unlabelled: 'false' }).tools;
  expect(first?.precisionRecall).toEqual([
    { confidence: 90, precision: 1, recall: 0.25 },
    { confidence: 60, precision: 2 / 3, recall: 0.5 },
    { confidence: 20, precision: 0.5, recall: 0.5 },
  ]);
  expect(second?.precisionRecall).toEqual([]);
});

it('draws the curve and the calibration bins where they belong', () => {
  const page = renderComparisonPage(compared({ unlabelled: 'false' }));
  // The unit square runs from 52,334 to 372,14.
  expect(page).toContain('class="curve s0" points="132,14 212,120.7 212,174"');
  expect(page).toContain('class="curve s0" points="116,334 244,174 340,14"');
  expect(page).toContain('sure: 1 of 2 right at confidence 0.60');
  expect(page).toContain('No curve: silent.');
});

it('plots only recall when the labels do not judge every finding', () => {
  const page = renderComparisonPage(compared({ unlabelled: 'unjudged' }));
  expect([...page.matchAll(/aria-label="(.*?)"/g)].map(([, name]) => name)).toEqual(['Recall']);
  expect(page.match(/Not measured:/g)).toHaveLength(2);
});

it("keeps a tool's name as text", () => {
  const name = `</title></svg><img src=x>"'&\u202e`;
  const page = renderComparisonPage(
    compared({ unlabelled: 'false' }, [tool(name, [1, 50]), silent]),
  );
  expect(page).not.toMatch(/<img|\u202e/);
  expect(page).toContain('&#60;img src=x&#62;&#34;&#39;&#38;\\u202e');
});

it('writes the page from the command, over an earlier one', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'benchmark-page-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = (name: string, value: unknown): string => {
    writeFileSync(join(folder, name), JSON.stringify(value));
    return join(folder, name);
  };
  const manifest = file('manifest.json', { ...HEAD, cases: [{ id: 'c' }] });
  const publicManifestSha256 = createHash('sha256').update(readFileSync(manifest)).digest('hex');
  const labels = file('labels.json', { ...HEAD, publicManifestSha256, cases });
  const output = file('page.html', 'earlier');
  const args = [
    'compare',
    '--manifest',
    manifest,
    '--labels',
    labels,
    '--format',
    'html',
    '-o',
    output,
  ];
  const said: string[] = [];
  const say = (text: string): void => void said.push(text);
  const host = { name: 'b', stdout: say, stderr: say, now: () => new Date(0) };
  await runBenchmarkCommand(
    [...args, '--runs', file('a.json', sure), file('b.json', silent)],
    host,
  );
  expect(said).toEqual([]);
  expect(readFileSync(output, 'utf8')).toContain('aria-label="Precision and recall"');
});
