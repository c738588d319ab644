import { expect, it } from 'vitest';
import { importScan } from '../src/index.js';
import { document } from './tiny-suite.js';

function read(run: object, root?: string) {
  const runs = [{ tool: { driver: { name: 'peer' } }, ...run }];
  return importScan(document('x.sarif', { version: '2.1.0', runs }), { root });
}
const located = (artifactLocation: object) => ({
  locations: [{ physicalLocation: { artifactLocation, region: { startLine: 3, endLine: 4 } } }],
});

it.each([
  [{ uri: 'src/a%20b.js', uriBaseId: '%SRCROOT%' }, undefined],
  [{ uri: '.\\src\\a b.js' }, undefined],
  [{ uri: 'file:///c:/Repo/src/a%20b.js' }, 'C:\\repo\\'],
  [{ uri: '/repo/src/a b.js' }, '/repo'],
  [{ uri: 'file:///ci/src/a%20b.js' }, undefined],
  [{ uri: 'a%20b.js', uriBaseId: 'SRC' }, undefined],
  [{ index: 0 }, undefined],
])('reads the path of %j', (location, root) => {
  const originalUriBaseIds = {
    SRC: { uri: 'src/', uriBaseId: 'TOP' },
    TOP: { uri: 'file:///ci/' },
  };
  const artifacts = [{ location: { uri: 'src/a%20b.js' } }];
  const { findings } = read({ originalUriBaseIds, artifacts, results: [located(location)] }, root);
  expect(findings).toMatchObject([{ file: 'src/a b.js', lines: '3-4', severity: 'Medium' }]);
});

it('takes CWEs and severity from the rule, wherever it is', () => {
  const driver = {
    name: 'peer',
    rules: [
      { id: 'a', defaultConfiguration: { level: 'error' }, properties: { tags: ['CWE-89: SQL'] } },
    ],
  };
  const pack = {
    name: 'pack',
    rules: [
      { id: 'b', properties: { tags: ['external/cwe/cwe-079'], 'security-severity': '9.3' } },
    ],
  };
  const taxa = [{ id: '22', toolComponent: { name: 'CWE' } }];
  const results = [
    { ruleIndex: 0 },
    { rule: { index: 0, toolComponent: { index: 0 } } },
    { ruleId: 'c', level: 'note', taxa },
  ];
  expect(read({ tool: { driver, extensions: [pack] }, results }).findings).toMatchObject([
    { ruleId: 'a', cwes: ['CWE-89'], severity: 'High' },
    { ruleId: 'b', cwes: ['CWE-79'], severity: 'Critical' },
    { ruleId: 'c', cwes: ['CWE-22'], severity: 'Low', file: '(no file)' },
  ]);
});

it('leaves out what the tool does not report', () => {
  const results = [
    { kind: 'pass' },
    { baselineState: 'absent' },
    { suppressions: [{ kind: 'inSource' }] },
    { ruleId: 'kept', suppressions: [{ status: 'rejected' }] },
  ];
  expect(read({ results }).findings).toMatchObject([{ ruleId: 'kept' }]);
});

it('never takes a failed scan for a clean one, or guesses a root', () => {
  expect(() => read({})).toThrow('x.sarif: runs[0].results:');
  expect(read({ results: [], invocations: [{ executionSuccessful: false }] }).complete).toBe(false);
  const flagged = read({ results: [{ ruleId: 'incomplete-scan' }] });
  expect(flagged).toMatchObject({ complete: false, findings: [] });
  expect(() => read({ results: [located({ uri: '/repo/a.js' })] })).toThrow('an absolute path');
});
