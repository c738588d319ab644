import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { readCases, readLabels, withId, type Labels, type StudyCase } from '../review/cases.js';
import { sheetOf, withVerdicts } from '../review/judging.js';
import { reset, writeTools, writeTree, writeWrappers } from '../review/prepare.js';
import { recordOf } from '../review/record.js';
import { readRecords, writeRecord } from '../review/records.js';
import type { RecordedFinding, RunRecord } from '../review/records.js';
import { report } from '../review/report.js';
import { tallyOf } from '../review/score.js';
import { givesAnswers, scopeAbove } from '../review/source.js';
import { ARMS, CaseFolder, type Arm } from '../review/wrappers/case-folder.js';

const work = mkdtempSync(join(tmpdir(), 'review-study-'));
const exported = join(work, 'exported');
const folder = new CaseFolder(join(work, 'case-01'));
const item: StudyCase = { name: 'case-01', set: 'python', id: 'a', scope: 'app', sourceTokens: 9 };
const counter = { count: (text: string): number => text.length };

const REPORTED = {
  location: { file: 'app/web/a.py', startLine: 2, endLine: 2 },
  ...{ cwe: 'CWE-95', category: 'security', severity: 'High', confidenceScore: 90 },
  ...{ status: 'confirmed', hunters: ['agent'], claim: 'Runs input.', runtimeTrigger: 'x=1' },
  crossReferences: ['app/web/a.py:1-2', 'app/web/a.py'],
};
const CLI = `
const args = process.argv.slice(2).join(' ');
if (args === 'next -f json') {
  console.log('${JSON.stringify({ status: 'done', report: { complete: true, findings: [REPORTED] } })}');
} else if (args === 'submit t-2 --next') console.log('A bug.\\nThe review is over (clean).');
else if (args.includes('judge')) console.log('# Task t-2: skeptic');
else if (args.startsWith('next')) console.log('# Task t-1: hunter\\n' + args);
else console.log(require('node:fs').readFileSync(0, 'utf8'));`;
const FILES = {
  'app/web/a.py': 'x = input()\neval(x)\n',
  'app/web/test_a.py': 'x'.repeat(130_000),
  'big.py': 'y = 1\n'.repeat(30_000),
  'README.md': 'The bug is eval.',
  'Solutions/one.py': 'eval',
};

function call(wrapper: string, args: string, input: string = ''): string {
  const options = { input, encoding: 'utf8' } as const;
  return spawnSync(join(folder.path, wrapper), args.split(' '), options).stdout;
}

function recorded(arm: Arm, earlier: RunRecord[] = []): RunRecord[] {
  const record = recordOf(folder, item, arm, { model: 'm', counter, earlier });
  return record ? [record] : [];
}

function submit(change: object = {}): string {
  const { cwe, category, severity, claim } = REPORTED;
  const rest = { file: './app/web/a.py', line: 2, confidence: 90, trigger: 'x=2' };
  const findings = [{ cwe, category, severity, claim, ...rest, ...change }];
  return call('read', 'submit', JSON.stringify({ findings }));
}

beforeAll(async () => {
  for (const [file, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(exported, file)), { recursive: true });
    writeFileSync(join(exported, file), text);
  }
  await writeWrappers(work);
  writeTree(folder, item, exported);
  writeTools(folder, item);
  writeFileSync(join(work, 'cli.cjs'), CLI);
  writeFileSync(folder.cliFile, join(work, 'cli.cjs'));
});
beforeEach(() => ARMS.forEach((arm) => reset(folder, arm)));
afterAll(() => rmSync(work, { recursive: true }));

describe('cases', () => {
  it('takes the topmost folder that fits, without its tests', () => {
    expect(scopeAbove(exported, 'app/web/a.py', counter)).toEqual({
      scope: 'app',
      sourceTokens: 20,
    });
    expect(scopeAbove(exported, 'big.py', counter)).toBeUndefined();
  });

  it('removes no labelled file', () => {
    const { python } = readLabels();
    const small = readCases().filter(({ set }) => set === 'python');
    const files = small.flatMap(({ id }) => withId(python, id).labels.map(({ file }) => file));
    expect(small).toHaveLength(3);
    expect(files.filter(givesAnswers)).toEqual([]);
  });
});

describe('wrappers', () => {
  it('shows the baseline the tree without its answers, and logs what it prints', () => {
    const commands = ['ls', 'grep -i EVAL', 'lines app/web/a.py 2 9', 'cat ../scope.txt'];
    const printed = commands.map((args) => call('read', args));
    expect(printed).toEqual([
      ...['app/\nbig.py\n', 'app/web/a.py:2:eval(x)\n', '2\teval(x)\n'],
      '../scope.txt: not in the tree\n',
    ]);
    expect(folder.log('baseline').map(({ text }) => text)).toEqual(printed);
  });

  it('cuts long output with a note', () => {
    const text = call('read', 'cat big.py');
    expect(text.length).toBeLessThanOrEqual(30_000);
    expect(text).toMatch(/\ty = 1\n\[Cut at 30,000 characters: \d+ more lines/);
  });

  it('rejects a security finding without a CWE', () => {
    expect(submit({ cwe: '' })).toContain('needs one CWE');
    expect(recorded('baseline')).toEqual([]);
  });

  it('passes arguments and stdin on, hides the report, and counts by role', () => {
    const first = call('review', 'start --page 2');
    expect(first).toBe('# Task t-1: hunter\nnext --start app --page 2\n');
    call('review', 'next --role judge');
    expect(call('review', 'submit t-1', 'answer')).toBe('answer\n');
    expect(recorded('review')).toEqual([]);
    expect(call('review', 'submit t-2 --next')).toBe('The review is over.\n');

    const [record] = recorded('review');
    const characters =
      readFileSync(join(folder.path, 'hunter.md'), 'utf8').length + first.length + 7;
    expect(record?.shown).toMatchObject({
      hunter: { characters, commands: 2, tasks: 1 },
      skeptic: { commands: 2, tasks: 1 },
    });
    expect(record?.findings[0]?.related).toEqual([{ file: 'app/web/a.py', line: 1 }]);
  });

  it('refuses output that it could not count', () => {
    expect(call('review', 'next --output task.txt')).toContain('without --output');
  });

  it('takes a blind verdict into the record, where it stays', async () => {
    submit();
    call('review', 'submit t-2 --next');
    const records = ARMS.flatMap((arm) => recorded(arm));
    const sheet = sheetOf(work, records, true).map((line) => JSON.parse(line) as object);
    const id = records[0]?.findings[0]?.id;
    const place = { root: folder.tree, file: 'app/web/a.py', line: 2 };
    expect(sheet).toHaveLength(2);
    expect(sheet).toContainEqual({ id, ...place, claim: 'Runs input.', trigger: 'x=2' });

    const runs = join(work, 'runs');
    const verdict = { real: true, reason: 'Nothing stops it.' };
    for (const record of withVerdicts(records, JSON.stringify({ id, ...verdict }))) {
      await writeRecord(runs, record);
    }
    expect(readFileSync(join(runs, 'case-01.baseline.json'), 'utf8')).not.toMatch(/x=2|study-/);
    expect(recorded('baseline', readRecords(runs))[0]?.findings[0]?.verdict).toEqual(verdict);
    expect(() => withVerdicts(records, JSON.stringify({ id: 'x', ...verdict }))).toThrow(
      'is in no record',
    );
  });
});

describe('scores', () => {
  const head = { id: 'a', repo: 'o/n', commit: '0' };
  const label = { file: 'a.py', cwes: ['CWE-89'], class: 'sql', vulnerable: true };
  const locations = [{ file: 'a.py', line: 20, endLine: 22 }];
  const labels: Labels = {
    python: [{ ...head, labels: [20, 60, 100].map((start) => ({ ...label, start, end: start })) }],
    'apps-dev': [{ ...head, class: 'sql-injection', language: 'Python', locations }],
  };
  const run = (set: StudyCase['set'], ...findings: Partial<RecordedFinding>[]): RunRecord => ({
    ...{ ...item, set, schemaVersion: 1, arm: 'review', model: 'm', complete: true },
    shown: { hunter: { characters: 400, tokens: 100, commands: 1, tasks: 1 } },
    findings: findings.map((finding, index) => ({
      ...{ id: `f${index}`, file: 'a.py', line: 20, endLine: 20, related: [], cwe: 'CWE-89' },
      ...{ category: 'security', severity: 'High', confidence: 90, claim: 'A bug.' },
      ...{ status: 'confirmed', foundBy: ['agent'], ...finding },
    })),
  });

  it('counts each label once, and only confirmed findings', () => {
    const findings = [{ foundBy: ['analyzer'] }, { line: 70 }, { line: 61 }];
    const record = run('python', ...findings, { line: 100, status: 'needs-review' });
    const expected = { labelled: 3, found: 2, byAnalyzer: 1, right: 2, judged: 3 };
    expect(tallyOf(record, labels)).toMatchObject(expected);
  });

  it.each([
    [{ line: 25 }, 1],
    [{ line: 26 }, 0],
    [{ cwe: 'CWE-79' }, 0],
    [{ line: 90, related: [{ file: 'a.py', line: 22 }] }, 1],
    [{ line: 90, related: [{ file: 'a.py', line: 23 }] }, 0],
  ])('holds %j against a fix', (finding, found) => {
    expect(tallyOf(run('apps-dev', finding), labels).found).toBe(found);
  });

  it("takes a fix's precision from the verdicts", () => {
    const judged = [true, false].map((real) => ({ verdict: { real, reason: 'Read.' } }));
    const record = run('apps-dev', ...judged, {}, { category: 'logic' });
    expect(tallyOf(record, labels)).toMatchObject({ found: 1, right: 1, judged: 2, unjudged: 1 });
  });

  it('compares the text for each bug', () => {
    const baseline: RunRecord = { ...run('python', {}), arm: 'baseline' };
    expect(report([baseline, run('python', {}, { line: 60 })], labels).at(-1)).toContain(
      '1.00 times the tokens, 0.50 times the tokens a bug',
    );
  });
});
