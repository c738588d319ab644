import { FOLDER } from './probe.js';

/** An input, and whether the call must give true for it; a call that throws gives false. */
type Case = readonly [input: unknown, verdict: boolean];

/** `x` is the text and a part of it. A probe of a `position` compares it with -1. */
const PARTS: Case[] = [
  [['a/../b', '..'], true],
  [['../b', '..'], true],
  [['a/b', '..'], false],
  [['a\n;b', ';'], true],
];
/** `x` is a list and a value. The probe makes the set, map or object from the list. */
const MEMBERS: Case[] = [
  [[['a', 'b'], 'b'], true],
  ...['b;id', 'ab', '', 'constructor', '__proto__'].map((text): Case => [
    [['a', 'b'], text],
    false,
  ]),
];
/** `x` is the text and its start. */
const PREFIXES: Case[] = [
  [[`${FOLDER}/a`, `${FOLDER}/`], true],
  [[`/a${FOLDER}/a`, `${FOLDER}/`], false],
  [[`/a\n${FOLDER}/a`, `${FOLDER}/`], false],
  [['/srv', `${FOLDER}/`], false],
];
/** `x` is the text and the source of a pattern. */
const PATTERNS: Case[] = [
  [['abc', '^[a-z]+$'], true],
  [['a;id', '^[a-z]+$'], false],
  [['a\nid', '^[a-z]+$'], false],
];
/** `x` is a path and a folder. */
const FOLDERS: Case[] = [
  [[`${FOLDER}/a`, FOLDER], true],
  [[`${FOLDER}-old/a`, FOLDER], false],
  [['/etc/passwd', FOLDER], false],
];

/** What the analyzer expects of each `test` of a guard that is not simply `safe`. */
export const BEHAVIOURS: Readonly<Record<string, readonly Case[]>> = {
  includes: [...PARTS, ...MEMBERS],
  position: PARTS,
  has: MEMBERS,
  owns: MEMBERS,
  'has-own': MEMBERS,
  'starts-with': PREFIXES,
  'has-prefix': PREFIXES,
  tests: PATTERNS,
  matches: PATTERNS,
  // `x` is a list of what the callback gives.
  some: [
    [[false, true], true],
    [[false, false], false],
  ],
  every: [
    [[true, true], true],
    [[true, false], false],
  ],
  within: FOLDERS,
  inside: FOLDERS,
  absolute: [
    ['/etc/passwd', true],
    ['//etc/passwd', true],
    ['a/b', false],
    ['../a', false],
  ],
  // The server's own host is `own.test`.
  'own-url': [
    ['/a', true],
    ['https://own.test/a', true],
    ...[
      'https://a.example',
      'http:a.example',
      ' //a.example',
      '///a.example',
      '/\\a.example',
      '/\t/a.example',
      'https://own.test@a.example',
      'https://own.test.a.example',
      'javascript:a',
    ].map((url): Case => [url, false]),
  ],
  // The probe gives true after the call.
  throws: [['/a', false]],
  asserts: [
    [true, true],
    [false, false],
    [null, false],
  ],
};
