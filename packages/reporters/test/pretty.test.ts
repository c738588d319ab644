import type { Report, TraceStep } from '@bug-hunter/contracts/internal';
import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { describe, expect, it } from 'vitest';
import { renderReport, type RenderOptions } from '../src/index.js';
import { MIDDLE, SINK, SOURCE, finding, report, step } from './sample-report.js';

const pretty = (changes: Partial<Report>, options: RenderOptions = {}): string =>
  renderReport(report(changes), 'pretty', { width: 80, ...options });
const lastLine = (text: string): string | undefined => text.trimEnd().split('\n').at(-1);

/** The code line, its underline and its note. */
function frame(only: TraceStep, width: number = 80): string[] {
  const text = pretty({ findings: [finding({ trace: [only] })] }, { width });
  return text.split('\n').filter((line) => line.includes('│'));
}

describe('a finding', () => {
  it('shows its trace, trigger, checks and fix', () => {
    expect(pretty({})).toBe(`\
HIGH  command-injection  CWE-78  confidence 0.93                     id 7c1e40ab
A query parameter reaches a shell command unquoted.

  source  src/routes/export.ts:14
      14 │ const name = req.query.name;
         │              ╰─────┬──────╯
         │                    set by whoever calls GET /export
  step 1  src/routes/export.ts:16
      16 │ await archive({ name });
         │                 ╰┬─╯
         │                  enters archive() as job.name
  sink    src/archive.ts:31
      31 │ exec(\`tar czf \${job.name}.tgz data\`);
         │                 ╰──┬───╯
         │                    the shell reads this as syntax

  trigger   GET /export?name=a;id;
  checked   no guard on this path · the skeptic could not refute it
  fix       call execFile with an argument array, and allow-list the name

1 finding · 1 of 1 file analysed (100% of source lines)
`);
  });

  it('reads the same with colour', () => {
    const coloured = pretty({}, { color: true });
    expect(coloured).toContain('\u001b[1;31mHIGH');
    expect(stripVTControlCharacters(coloured)).toBe(pretty({}));
  });

  it('shows its place and evidence when it has no trace', () => {
    const text = pretty({ findings: [finding({ trace: undefined, evidence: 'a();\nb();' })] });
    expect(text).toContain('  at        src/archive.ts:31\n  evidence  a();\n            b();\n');
  });

  it('keeps a huge word whole, on a line of its own', () => {
    const word = '名'.repeat(200_000);
    const lines = pretty({ findings: [finding({ claim: `a ${word} b` })] }).split('\n');
    expect(lines.slice(1, 4).map((line) => line.length)).toEqual([1, word.length, 1]);
  });

  it('folds the middle of a long trace', () => {
    const trace = [SOURCE, ...Array<TraceStep>(10).fill(MIDDLE), SINK];
    const labels = pretty({ findings: [finding({ trace })] }).match(
      /source(?= {2})|step \d+|sink|\d+ more steps/g,
    );
    expect(labels?.join()).toBe('source,step 1,step 2,6 more steps,step 9,step 10,sink');
  });

  it('is marked when it needs review, and only counted when dismissed', () => {
    const findings = [
      finding({ status: 'needs-review' }),
      finding({ status: 'dismissed', claim: 'Disproved.' }),
    ];
    const text = pretty({ findings });
    expect(text).toContain('confidence 0.93  needs review');
    expect(text).not.toContain('Disproved.');
    expect(lastLine(text)).toMatch(/^1 finding \(1 needs review\) · 1 dismissed · /);
  });
});

describe('the underline', () => {
  it.each([
    ['wide characters', '名前 = ', 7],
    ['an emoji sequence', '"👨‍👩‍👧" + ', 7],
    ['combining marks', 'e\u0301 = ', 4],
    ['tabs', '\t\ta\t=\t', 6],
    ['an escaped control character', '"\u001b" + ', 11],
  ])('stays aligned after %s', (_, lead, columns) => {
    const [, mark] = frame(step('sink', 'a.js', 1, `${lead}input;`, 'input', 'here'));
    expect(mark).toBe(`         │ ${' '.repeat(columns)}╰─┬─╯`);
  });

  it('counts from the start of a window, and runs to the end of a first line', () => {
    const location = { file: 'a.js', startLine: 1, startColumn: 503, endLine: 3, endColumn: 2 };
    expect(frame({ role: 'sink', location, code: 'f(a + b', codeColumn: 501, note: 'n' })).toEqual([
      '       1 │ …f(a + b',
      '         │    ╰─┬─╯',
      '         │      n',
    ]);
  });

  it('sits under its range and inside the width, on any line', () => {
    const unit = fc.constantFrom('a', ' ', '\t', '名', '😀', 'e\u0301', '\u202e', 'x'.repeat(400));
    const filler = fc.string({ unit, maxLength: 60, size: 'max' });
    const widths = fc.integer({ min: 40, max: 160 });
    const property = fc.property(filler, filler, widths, (lead, tail, width) => {
      const lines = frame(step('sink', 'a.js', 1, `${lead}INPUT${tail}`, 'INPUT', 'a note'), width);
      const [code = '', mark = ''] = lines;
      expect(mark.indexOf('╰─┬─╯')).toBe(stringWidth(code.slice(0, code.indexOf('INPUT'))));
      expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(width);
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe('coverage', () => {
  it('names each shortfall with its reason, and counts them all', () => {
    const text = pretty({
      findings: [],
      complete: false,
      incompleteReasons: ['1 file changed'],
      files: [
        { path: 'a.js', outcome: 'limited', reason: 'parse-error', lines: 10 },
        { path: 'a.min.js', outcome: 'skipped', reason: 'minified' },
        { path: 'a.test.js', outcome: 'skipped', reason: 'test' },
        { path: 'b.js', outcome: 'failed', reason: 'changed', detail: 'new hash', lines: 10 },
        { path: 'main.go', outcome: 'not-analysed', reason: 'no-hunter', lines: 80 },
      ],
      gaps: [{ file: 'a.js', line: 3, symbol: 'f', reason: 'parse-error', detail: 'no brace' }],
    });
    expect(text).toBe(`\
Skipped by rule
  a.min.js  minified

Not analysed
  main.go  no hunter

Analysed with gaps
  a.js:3 in f  parse error: no brace

Failed
  b.js  changed: new hash

The scan is incomplete: bugs may be missing.
  because   1 file changed

INCOMPLETE · 0 findings so far · 1 of 3 files analysed (10% of source lines) · 1 with a limit · 1 not analysed (1 needs a model) · 1 failed · 2 skipped by rule (1 minified, 1 test) · 1 gap (1 parse error)
`);
  });

  it.each([
    [9999, 1, '(99% of source lines)'],
    [1, 9999, '(<1% of source lines)'],
    [10, undefined, '(100% of the lines that were read)'],
  ])('does not overstate %s lines beside %s others', (lines, others, share) => {
    const files: Report['files'] = [
      { path: 'a.js', outcome: 'scanned', lines },
      { path: 'b.js', outcome: 'not-analysed', reason: 'too-large', lines: others },
    ];
    expect(lastLine(pretty({ files }))).toContain(share);
  });

  it('is green only when the scan is whole and clean', () => {
    const green = '\u001b[32m';
    expect(pretty({ findings: [] }, { color: true })).toContain(green);
    const empty = pretty({ findings: [], files: [], complete: false }, { color: true });
    expect(empty).not.toContain(green);
    expect(empty).toContain('INCOMPLETE · 0 findings so far · 0 of 0 files analysed');
  });
});

it('counts hypotheses, and lists them on request', () => {
  const lead = { id: 'h1', file: 'a.js', lines: '4', claim: 'May escape.', priority: 50 };
  const hypotheses = [{ ...lead, question: 'Does clean() remove dots?', crossReferences: [] }];
  expect(pretty({ hypotheses })).toContain('1 undecided hypothesis: see --show-hypotheses');
  expect(pretty({ hypotheses })).not.toContain('May escape.');
  expect(pretty({ hypotheses: [] }, { showHypotheses: true })).toContain('No hypotheses.');
  expect(pretty({ hypotheses }, { showHypotheses: true })).toMatch(
    /^HYPOTHESIS {2}priority 50 +id h1\nMay escape\.\n\n {2}at +a\.js:4\n\n {2}question {2}Does clean/,
  );
});

it('sets notices apart from the last finding', () => {
  const notices = [`${'word '.repeat(15)}wraps.`, 'Another.'];
  const blocks = pretty({ run: { ...report({}).run, notices } }).split('\n\n');
  expect(blocks.at(-2)).toBe(`Notes\n  -${' word'.repeat(15)}\n    wraps.\n  - Another.`);
});
