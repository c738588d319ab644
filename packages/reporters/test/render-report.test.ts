import { reportSchema } from '@bug-hunter/contracts';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { REPORT_FORMATS, harmlessText, renderReport, type ReportFormat } from '../src/index.js';
import { report, reportFilledWith } from './sample-report.js';

const UNSAFE = [
  ...'\u001b\u0007\r\b\0\u007f\u009b\u0085\u2028\u202e\u2066\u200f\u061c\u{e0041}\ud800',
];
const unit = fc.constantFrom(...UNSAFE, '\n', '\t', ' ', 'a', '名', '[2J', '\\', '"');
const hostileText = fc.string({ unit, minLength: 1 });

it('writes JSON that the report schema reads back', () => {
  expect(reportSchema.parse(JSON.parse(renderReport(report(), 'json')))).toEqual(report());
});

it.each(REPORT_FORMATS)('lets no control or bidi character into %s', (format) => {
  const property = fc.property(hostileText, (text) => {
    const output = renderReport(reportFilledWith(text), format, { showHypotheses: true });
    expect([...output].filter((found) => found === '\t' || UNSAFE.includes(found))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

it('loses nothing by escaping JSON', () => {
  const property = fc.property(hostileText, (text) => {
    const filled = reportFilledWith(text);
    expect(JSON.parse(renderReport(filled, 'json'))).toEqual(filled);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

it('lets repository text forge neither a line nor a CI command', () => {
  const text = '::error::a\n0 findings ##[error]b ##vso[task.complete]';
  const output = renderReport(reportFilledWith(text), 'pretty', { showHypotheses: true });
  expect(output).not.toMatch(/^0 findings|^\s*::|##(vso)?\[/m);
});

it.each(REPORT_FORMATS)('leaves no command for a CI runner in %s output', (format) => {
  const hostile = reportFilledWith('##[error]a \\###[group]b ##VSO[task.complete]');
  const output = renderReport(hostile, format, { showHypotheses: true });
  expect(output).not.toMatch(/##(vso)?\[/i);
  if (format === 'json') expect(JSON.parse(output)).toEqual(hostile);
});

it('shows unsafe characters as escapes, and keeps ordinary text', () => {
  expect(harmlessText('é名👨‍👩‍👧\u001b[0m\u202e\n')).toBe('é名👨‍👩‍👧\\u001b[0m\\u202e\\u000a');
});

it.each(['xml', 'constructor'])('refuses the format %s, and names the known ones', (format) => {
  expect(() => renderReport(report(), format as ReportFormat)).toThrow(
    expect.objectContaining({ code: 'unknown-format', hint: expect.stringContaining('sarif') }),
  );
});
