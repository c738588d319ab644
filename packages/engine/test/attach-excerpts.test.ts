import type { Finding, Report } from '@bug-hunter/contracts';
import { expect, it } from 'vitest';
import { attachExcerpts } from '../src/stages/attach-excerpts.js';
import type { Sources } from '../src/stages/read-sources.js';
import { ScanSecrets } from '../src/stages/scan-secrets.js';

function excerptsOf(text: string, ...found: [line: number, cwe?: string][]) {
  const findings = found.map(([line, cwe]) => {
    const location = { file: 'a.js', startLine: line, startColumn: 1, endLine: line, endColumn: 2 };
    return { location, cwe, hunters: ['model'] } as Finding;
  });
  const sources = { all: new Map([['a.js', { result: { text } }]]) } as unknown as Sources;
  const cache = Object.assign(new Map(), { save() {} });
  return attachExcerpts({ findings } as Report, new ScanSecrets({ cache, host: {} }, sources))
    .excerpts;
}

it('joins places that touch, and stops at the ends of a CRLF file', () => {
  const lines = Array.from({ length: 20 }, (_, at) => `line${at + 1}`);
  expect(excerptsOf(`${lines.join('\r\n')}\r\n`, [20], [1], [8])).toEqual([
    { file: 'a.js', startLine: 1, lines: lines.slice(0, 11) },
    { file: 'a.js', startLine: 17, lines: lines.slice(16) },
  ]);
});

it('leaves out a line that a reviewer calls a credential', () => {
  const excerpts = excerptsOf("const door = 'open sesame';\nrun(door);", [1, 'CWE-798'], [2]);
  expect(excerpts?.[0]?.lines).toEqual(['…', 'run(door);']);
});

it('masks the body of a key whose first line is out of sight', () => {
  const text = `const key = \`-----BEGIN PRIVATE KEY-----\n${'MIIEvQ\n'.repeat(5)}\`;\nrun();`;
  expect(excerptsOf(text, [8])?.[0]?.lines).toEqual(['******', '******', '`;', 'run();']);
});
