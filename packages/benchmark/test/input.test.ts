import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { parseSuite, validatePublic } from '../src/index.js';
import { HEAD, document, label, scoreCase } from './tiny-suite.js';

function files(more: object = {}, saved = (text: string): string | Buffer => text) {
  const cases = [{ id: 'c', sourceFiles: ['src/a.js', 'src/b.js'], tags: ['xss'], ...more }];
  const content = saved(JSON.stringify({ ...HEAD, cases }, null, 2));
  const publicManifestSha256 = createHash('sha256').update(content).digest('hex');
  const findings = [label('L', '4', { file: 'src\\a.js', keywordGroups: [['innerHTML', 'xss']] })];
  const labels = document('l.json', {
    ...HEAD,
    publicManifestSha256,
    cases: [{ id: 'c', findings }],
  });
  return [{ file: 'm.json', content }, labels] as const;
}

it.each([
  [{ meta: [{ bug_ids: [1] }] }, 'meta[0].bug_ids: this key belongs in the private labels'],
  [{ note: 'see src\\a.js' }, 'note: leaks the path "src/a.js"'],
  [{ sourceFiles: ['src/a.js:4'] }, 'sourceFiles[0]: leaks a place in "src/a.js"'],
  [{ tags: ['uses-innerhtml'] }, 'tags[0]: leaks the keyword "innerHTML"'],
])('B2: rejects %j', (more, error) => {
  expect(validatePublic(...files(more))).toMatchObject({
    ok: false,
    errors: [`m.json: cases[0].${error}`],
  });
});

it.each([
  (text: string) => `\ufeff${text}`,
  (text: string) => text.replaceAll('\n', '\r\n'),
  (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'),
])('B2: a file from Windows is ordinary, and its digest is of the raw bytes (%#)', (saved) => {
  expect(validatePublic(...files({}, saved)).errors).toEqual([]);
  const stale = [files({}, saved)[0], files()[1]] as const;
  expect(validatePublic(...stale).errors).toEqual([
    expect.stringContaining('does not match m.json'),
  ]);
  expect(() => parseSuite(...stale)).toThrow('l.json: publicManifestSha256: does not match');
});

it.each<[() => unknown, string]>([
  [() => parseSuite({ file: 'm.json', content: '{' }, files()[1]), 'm.json is not JSON'],
  [() => parseSuite(...files({ kloc: -1 })), 'm.json: cases[0].kloc:'],
  [() => parseSuite(...files({ id: 'd' })), 'l.json: cases[0].id: the manifest has no case "c"'],
  [() => scoreCase({}, [label('L', '1'), label('L', '2')], {}), 'findings[1].labelId: "L" repeats'],
  [
    () => scoreCase({}, [label('L', '1', { lines: undefined })], {}),
    'findings[0].lines: is missing',
  ],
  [() => scoreCase({ requireCwe: true }, [label('L', '1')], {}), 'findings[0].cwes: is empty'],
  [() => scoreCase({ tolerance: 1 } as object, [], {}), 'matching: Unrecognized key: "tolerance"'],
  [() => scoreCase({}, [], {}, {}), 'runs: runs[1].repeat:'],
  [() => scoreCase({}, [], { coverage: { filesDone: 2, filesTotal: 1 } }), 'runs[0].coverage:'],
])('bad input names the file and the field (%#)', (act, message) => {
  expect(act).toThrow(message);
});
