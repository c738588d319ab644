import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withReach } from '../src/regex/dialect.js';
import { translatePattern, translateTemplate } from '../src/regex/python-syntax.js';

const REACHES = ['own', 'start', 'whole'] as const;
const ORACLE = `
import json, re, sys
cases = json.load(sys.stdin)
print(json.dumps([[bool(f(p, t)) for f in (re.search, re.match, re.fullmatch)] for p, t in cases]))`;
const hasPython = spawnSync('python3', ['-c', 'import re; re.compile("a++")']).status === 0;

function outcomes(source: string, text: string): boolean[] | undefined {
  const pattern = translatePattern(source, '');
  return (
    pattern &&
    REACHES.map((reach) => new RegExp(withReach(pattern, reach).source, pattern.flags).test(text))
  );
}

test.each([
  ['a$', 'a\n', [true, true, false]],
  [String.raw`a\Z`, 'a\n', [false, false, false]],
  [String.raw`(?m)\Ab|^c`, 'a\nb', [false, false, false]],
  ['(?x) a [ ] b # c', 'a b', [true, true, true]],
  ['(?P<q>a|b)(?P=q)', 'abb', [true, false, false]],
  ['a*+a', 'aaa', [false, false, false]],
  ['(?i)[]a]{,2}', ']A', [true, true, true]],
])('%j on %j', (source, text, expected) => {
  expect(outcomes(source, text)).toEqual(expected);
});

test.each([
  '(a)(?(1)b|c)',
  '(?i:a)b',
  String.raw`\N{DASH}`,
  '(a',
  'a)',
  '[a',
  '*',
  '('.repeat(9999),
])('gives up on what has no translation (%#)', (source) =>
  expect(translatePattern(source, '')).toBeUndefined(),
);

test('a replacement keeps its groups, and a dollar sign stays text', () => {
  expect(translateTemplate(String.raw`\\\1$\g<0>\n`)).toBe('\\$1$$$&\n');
});

test.skipIf(!hasPython)('translations match what Python 3.11 or later matches', () => {
  const atom = fc.constantFrom(...String.raw`a B . \w \s [^a] [a-c-] \n \x61 \.`.split(' '));
  const repeat = fc.constantFrom('', '', '*', '+?', '?', '{,2}', '*+', '++');
  const anchor = fc.constantFrom('^', '$', '\\A', '\\Z', '\\b', '|', ' ');
  const part = fc.oneof(
    anchor,
    fc.tuple(atom, repeat).map(([a, b]) => a + b),
  );
  const run = fc.array(part, { maxLength: 3 }).map((parts) => parts.join(''));
  const opening = fc.constantFrom('(', '(?:', '(?>', '(?=', '(?!', '(?s:', '(?m:');
  const flags = fc.constantFrom('', '(?i)', '(?m)', '(?s)', '(?x)');
  const source = fc
    .tuple(flags, run, opening, run, fc.constant(')'), run)
    .map((parts) => parts.join(''));
  const text = fc.string({ unit: fc.constantFrom(...'aab.- \n\r'), minLength: 1, maxLength: 4 });
  const cases = fc.sample(fc.tuple(source, text), { seed: 7, numRuns: 1000 });
  const { stdout } = spawnSync('python3', ['-c', ORACLE], {
    input: JSON.stringify(cases),
    encoding: 'utf8',
  });
  const expected = JSON.parse(stdout) as boolean[][];
  expect(cases.filter(([p, t], at) => `${outcomes(p, t)}` !== `${expected[at]}`)).toEqual([]);
});
