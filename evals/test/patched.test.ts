import { expect, test } from 'vitest';
import { reportPatched } from '../harness/patched-report.js';

const at = (line: number, file = 'app.py') => ({ file, line });

function report(finding: { file: string; line: number }, list = false) {
  const findings = [{ fingerprint: 'f', ruleId: 'sql', claim: '', cwes: ['CWE-89'], ...finding }];
  const item = {
    ...{ id: 'case-1', repo: 'acme/shop', class: 'sql-injection', language: 'Python' },
    ...({ schemaVersion: 1, commit: 'a'.repeat(40) } as const),
    locations: [{ ...at(20), endLine: 22 }],
    scan: { tool: { name: 't' }, complete: true, unanalysedFiles: [], findings },
  };
  return reportPatched([item], list).join('\n').replace(/ +/g, ' ');
}

test.each([
  [at(17), 1],
  [at(25), 1],
  [at(16), 0],
  [at(20, 'other.py'), 0],
  [{ ...at(20), cwes: ['CWE-79'] }, 0],
  [{ ...at(90), steps: [at(22)] }, 1],
  [{ ...at(90), steps: [at(23)] }, 0],
  [{ ...at(90), otherPlaces: [at(21)] }, 1],
])('the finding %j is a hit %i times', (finding, hits) => {
  expect(report(finding)).toContain(`all ${hits}/1`);
});

test('names a case only with --list', () => {
  expect(report(at(1))).not.toMatch(/case-1|acme|app\.py/);
  expect(report(at(1), true)).toContain('case-1 acme/shop sql-injection app.py:20');
});
