import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { gzipSync } from 'node:zlib';
import type { Finding, Report, TraceStep } from '@bug-hunter/contracts/internal';
import Ajv from 'ajv';
import fc from 'fast-check';
import type { Log, Notification, PhysicalLocation, Run, ThreadFlowLocation } from 'sarif';
import { describe, expect, it } from 'vitest';
import { renderReport } from '../src/index.js';
import { MIDDLE, RULE, SINK, SOURCE, finding, report, reportFilledWith } from './sample-report.js';

const load: (id: string) => object = createRequire(import.meta.url);
const validate = new Ajv({ format: 'full', schemaId: 'auto' })
  .addMetaSchema(load('ajv/lib/refs/json-schema-draft-04.json'))
  .compile(load('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'));

/** The only run of a log that has passed the schema. */
function validRun(changes: Partial<Report>): Run {
  const log = JSON.parse(renderReport(report(changes), 'sarif')) as Log;
  void validate(log);
  expect(validate.errors).toBeNull();
  expect(log.runs).toHaveLength(1);
  return log.runs[0] as Run;
}

const flowOf = (run: Run): ThreadFlowLocation[] =>
  run.results?.[0]?.codeFlows?.[0]?.threadFlows[0]?.locations ?? [];
const noticesOf = (run: Run): Notification[] =>
  run.invocations?.[0]?.toolExecutionNotifications ?? [];
const placeOf = (run: Run): PhysicalLocation | undefined =>
  run.results?.[0]?.locations?.[0]?.physicalLocation;

it('checks against a schema that can refuse a log', () => {
  const text = renderReport(report(), 'sarif').replace('"startLine": 14', '"startLine": 0');
  expect(validate(JSON.parse(text))).toBe(false);
});

it('gives a result its rule, range, fingerprint and code flow', () => {
  const run = validRun({});
  expect(run.tool.driver.rules).toMatchObject([
    {
      id: 'command-injection',
      shortDescription: { text: RULE.title },
      fullDescription: { text: RULE.description },
      help: { text: RULE.help },
      properties: { 'security-severity': '8.0' },
    },
  ]);
  expect(run.results).toMatchObject([
    {
      ruleId: RULE.id,
      level: 'error',
      partialFingerprints: { primaryLocationLineHash: 'v1:7c1e40ab' },
    },
  ]);
  expect(placeOf(run)?.region).toEqual({
    startLine: 31,
    startColumn: 18,
    endLine: 31,
    endColumn: 26,
  });
  expect(flowOf(run).map((at) => at.location?.message?.text)).toEqual([
    SOURCE.note,
    MIDDLE.note,
    SINK.note,
  ]);
});

it('calls a finding unverified where the terminal does, and keeps its status', () => {
  const reason = 'No check covers it.';
  const verification = { status: 'unverified' as const, reason, checkIds: [], confidenceDelta: 0 };
  const findings = [finding({ verification })];
  const [result] = validRun({ findings }).results ?? [];
  expect(renderReport(report({ findings }), 'pretty')).toContain(`unverified: ${reason}`);
  expect(result?.message.text).toContain(`\nVerification: unverified: ${reason}\n`);
  expect(result?.properties).toMatchObject({ status: 'confirmed', verification: 'unverified' });
});

describe('what GitHub has refused', () => {
  const zero = { file: 'a.js', startLine: 0, startColumn: 0, endLine: 0, endColumn: 0 };
  const one = { startLine: 1, startColumn: 1, endLine: 1, endColumn: 1 };

  it('starts a whole-file finding and a flow step at 1', () => {
    const run = validRun({
      findings: [finding({ location: zero, trace: [{ ...SINK, location: zero }] })],
    });
    expect(placeOf(run)?.region).toEqual(one);
    expect(flowOf(run)[0]?.location?.physicalLocation?.region).toEqual(one);
  });

  it('lists each rule and tag once', () => {
    const run = validRun({ findings: [finding(), finding()], rules: [RULE, RULE] });
    expect(run.results).toHaveLength(2);
    expect(run.tool.driver.rules?.map((rule) => rule.properties?.tags)).toEqual([
      ['security', 'external/cwe/cwe-078'],
    ]);
  });

  it('keeps a prose fix out of fixes', () => {
    const [result] = validRun({}).results ?? [];
    expect(result).not.toHaveProperty('fixes');
    expect(result?.message.text).toContain('Fix: call execFile');
  });

  it('leaves out dismissed findings and hypotheses, which would open alerts', () => {
    const hypotheses = [{ id: 'h', file: 'a.js', claim: 'c', priority: 1, crossReferences: [] }];
    const run = validRun({ findings: [finding(), finding({ status: 'dismissed' })], hypotheses });
    expect(run.results).toHaveLength(1);
    expect(noticesOf(run)[0]?.message.text).toContain('1 dismissed');
  });
});

it('makes a rule for a finding that has none', () => {
  const bare = finding({ ruleId: undefined, cwe: undefined, category: 'logic', severity: 'Low' });
  const run = validRun({ findings: [bare], rules: [] });
  expect(run.results?.[0]).toMatchObject({ ruleId: 'logic', level: 'note' });
  expect(run.tool.driver.rules?.[0]?.properties).toEqual({
    tags: ['logic'],
    'problem.severity': 'recommendation',
  });
});

it('encodes paths, and lets no message hold a link or a placeholder', () => {
  const location = { ...SINK.location, file: 'c:d/[id] #é%.js' };
  const run = validRun({ findings: [finding({ location, claim: '[a](b) \\[c\\](d) {0} \\n' })] });
  expect(placeOf(run)?.artifactLocation?.uri).toBe('c%3Ad/%5Bid%5D%20%23%C3%A9%25.js');
  expect(run.results?.[0]?.message.text?.split('\n')[0]).toBe(
    String.raw`\[a\](b) \\\[c\\\](d) {{0}} \n`,
  );
});

it('marks an incomplete scan as unsuccessful, and names the file', () => {
  const files: Report['files'] = [{ path: 'a.js', outcome: 'failed', reason: 'unreadable' }];
  const run = validRun({ findings: [], complete: false, incompleteReasons: ['1 failed'], files });
  expect(run.invocations?.[0]?.executionSuccessful).toBe(false);
  expect(noticesOf(run).at(-1)).toMatchObject({
    level: 'error',
    message: { text: 'Failed: unreadable' },
    locations: [{ physicalLocation: { artifactLocation: { uri: 'a.js' } } }],
  });
});

it("delivers an incomplete scan's findings, with an alert that says what is missing", () => {
  const files: Report['files'] = [
    { path: 'a.js', outcome: 'scanned' },
    { path: 'b.js', outcome: 'failed', reason: 'unreadable' },
  ];
  const run = validRun({ complete: false, incompleteReasons: ['1 failed'], files });
  expect(run.invocations?.[0]?.executionSuccessful).toBe(true);
  expect(run.tool.driver.rules?.map(({ id }) => id)).toEqual([RULE.id, 'incomplete-scan']);
  expect(run.results).toMatchObject([
    { ruleId: RULE.id },
    {
      ...{ ruleId: 'incomplete-scan', level: 'error' },
      message: { text: expect.stringMatching(/incomplete.*\n1 failed$/) },
      locations: [{ physicalLocation: { artifactLocation: { uri: 'b.js' } } }],
    },
  ]);
});

it('ranks each alert by its own severity, under the same rule id', () => {
  const findings = [finding({ severity: 'Medium' }), finding({ severity: 'High' })];
  const run = validRun({ findings, rules: [{ ...RULE, severity: 'Critical' }] });
  const ranked = (score: string) => ({ properties: { 'security-severity': score } });
  expect(run.results).toMatchObject([ranked('8.0'), ranked('5.5')]);
  expect(run.results?.map(({ ruleId }) => ruleId)).toEqual([RULE.id, RULE.id]);
  expect(run.tool.driver.rules).toMatchObject([ranked('8.0')]);
});

it('is valid for any text', () => {
  const texts = fc.string({ unit: 'binary', minLength: 1 });
  const property = fc.property(texts, (text) => {
    expect(validRun(reportFilledWith(text)).results).toHaveLength(3);
  });
  fc.assert(property, { seed: 1, numRuns: 60, examples: [['\ud800']] });
});

describe("GitHub's limits", () => {
  it('clips descriptions', () => {
    const [rule] =
      validRun({ rules: [{ ...RULE, description: 'a'.repeat(2000) }] }).tool.driver.rules ?? [];
    expect(rule?.fullDescription?.text).toHaveLength(1024);
  });

  it('keeps both ends of a very long flow', () => {
    const trace = [SOURCE, ...Array<TraceStep>(1500).fill(MIDDLE), SINK];
    const flow = flowOf(validRun({ findings: [finding({ trace })] }));
    expect(flow).toHaveLength(1000);
    expect([flow[0], flow[999]].map((at) => at?.location?.message?.text)).toEqual([
      SOURCE.note,
      SINK.note,
    ]);
  });

  it('keeps the 25,000 most severe results, and says so', () => {
    const low = finding({ severity: 'Low', trace: undefined });
    const run = validRun({ findings: [...Array<Finding>(25_000).fill(low), finding()] });
    expect(run.results?.length).toBe(25_000);
    expect(run.results?.[0]?.level).toBe('error');
    expect(noticesOf(run)[1]?.message.text).toContain('1 less severe result');
  });

  it('gives up code flows before results to stay under 10 MB', () => {
    const noise = (seed: number): string =>
      createHash('shake256', { outputLength: 3000 }).update(String(seed)).digest('base64');
    const findings = Array.from({ length: 3500 }, (_, seed) =>
      finding({ trace: [{ ...SINK, note: noise(seed) }] }),
    );
    const run = validRun({ findings });
    expect(gzipSync(JSON.stringify(run)).length).toBeLessThan(10_000_000);
    expect(run.results?.length).toBe(3500);
    expect(noticesOf(run)[1]?.message.text).toContain('all code flows');
  });
});
