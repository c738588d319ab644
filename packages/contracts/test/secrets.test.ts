import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { maskFields, maskSecrets, repositoryMask, restoreSecrets } from '../src/internal.js';
import { secretsIn, usedSecretsIn } from '../src/internal.js';

const plain = (marked: string): string => marked.replace(/[«»]/g, '');
const starred = (marked: string): string =>
  marked.replace(/«([^»]*)»/g, (_, secret: string) => secret.replace(/\S/g, '*'));

/** Each line is a file of the name above it. « and » mark what is masked, and ⏎ breaks a line. */
const CASES = readFileSync(new URL('fixtures/secrets.txt', import.meta.url), 'utf8')
  .split(/^== /m)
  .flatMap((section) => {
    const [path = '', ...lines] = section.trim().split('\n');
    return lines.map((line) => [path, line] as const);
  });

test.each(CASES)('%s: %s', (path, line) => {
  for (const ending of ['\n', '\r\n']) {
    const marked = line.replaceAll('⏎', ending);
    expect(maskSecrets(plain(marked), path)).toBe(starred(marked));
    expect(maskSecrets(starred(marked), path)).toBe(starred(marked));
  }
});

// Built from parts, so that secret scanners leave this file alone.
const filler = 'a1B2'.repeat(9);

test.each([
  `use("ghp_«${filler}»")`,
  `id: AKIA«${'Q7'.repeat(8)}»`,
  `new Client("sk-«ant-api03-${filler}»")`,
  `stripe("sk_live_«${filler}»")`,
  `Authorization: Bearer «${filler}»`,
  `x = eyJ«${filler}.eyJ${filler}.${filler}»;`,
  `https://hooks.slack.com/services/T01/B01/«${filler}»`,
  `-----BEGIN RSA PRIVATE KEY-----«${filler}»-----END RSA PRIVATE KEY-----`,
  'DB_PASSWORD=«letmein»',
  "The user's password = '«letmein»' is written here.",
  'It compares the password: `req.body.password`, in `connect(password=pw)`.',
  'POST /login with the body {"password":{"$ne":null}}',
  "GET /login?password=' OR '1'='1",
])('in output and prose: %s', (marked) => {
  expect(maskSecrets(plain(marked))).toBe(starred(marked));
});

test('masking changes characters only into asterisks, and no whitespace', () => {
  const words = ['password', 'curl', '-u', 'ghp_', filler, '://u:', '😀', '<<EOT', 'EOT', '||'];
  const part = fc.constantFrom(...words, ...'="\'` \n@:\\(),#');
  fc.assert(
    fc.property(fc.array(part, { size: 'large' }), (parts) => {
      const text = parts.join('');
      const masked = maskSecrets(text, 'a.js').split('');
      const restored = masked.map((one, at) => (one === '*' ? text.charAt(at).trim() : one));
      expect(restored.join('')).toBe(text);
    }),
    { seed: 1, numRuns: 300 },
  );
});

describe("a repository's mask", () => {
  const files: Record<string, string> = {
    'a.js': "const DB_PASS = 'hunter22x'; const apiKey = 'k9Zq7Lm2xPw4'; const pass = 'postgres';",
    'b.js': "sign('kumquat'); sign('plum orchard'); sign('run(input)');",
  };
  const concealed = "sign('*******'); sign('**** *******'); sign('**********');";
  const places = [
    ...secretsIn('a.js', files['a.js']!),
    ...usedSecretsIn('b.js', files['b.js']!, concealed),
  ];
  const mask = repositoryMask(places, (path) => files[path]);

  test.each([
    'login("«hunter22x»", "«kumquat»") // was «plum orchard», and «hunter22x».',
    'x«k9Zq7Lm2xPw4»y',
    'hunter22x := kumquat("postgres", "kumquats")',
    'run(input)',
  ])('hides copies, and no code: %s', (marked) => {
    expect(mask(plain(marked), 'c.go')).toBe(starred(marked));
  });

  test('hides what the analyzer found, and copies in prose', () => {
    expect(mask(files['b.js']!, 'b.js')).toBe(concealed);
    expect(mask('It logs in with hunter22x.')).toBe('It logs in with *********.');
  });

  test('leaves paths and codes as they are', () => {
    const value = { file: 'hunter22x', ruleId: 'hunter22x', notes: ['hunter22x'] };
    expect(maskFields(value, (text) => mask(text))).toEqual({ ...value, notes: ['*********'] });
  });
});

describe('an edit of masked text', () => {
  const marked = "/** A. */\na('«one1»');\na('«two2»');\nb('«x y»', '«three»', n * 2);\n";
  const restored = (from: string, to: string): string | undefined =>
    restoreSecrets(plain(marked), starred(marked), starred(marked).replace(from, to));

  test.each([
    ['/** A. */', '/** B. */', '/** A. */', '/** B. */'],
    ["b('* *', '*****', n * 2)", 'b(n)', "b('x y', 'three', n * 2)", 'b(n)'],
    ["'* *', '*****', n * 2", "\n  ['-p*****'],\n", "'x y', 'three', n * 2", "\n  ['-pthree'],\n"],
  ])('gets the secrets back: %j to %j', (from, to, realFrom, realTo) => {
    expect(restored(from, to)).toBe(plain(marked).replace(realFrom, realTo));
  });

  test.each([
    ['miscounted', "'* *', '*****', n * 2", "'******'"],
    ['copied', '/** A. */', "log('*****');"],
    ['one of two alike', "a('****');\n", ''],
  ])('is refused when asterisks are %s', (_, from, to) => {
    expect(restored(from, to)).toBeUndefined();
  });
});

test("leaves a hypothesis's id whole, although it reads like a credential", () => {
  const id = 'hard-coded-credential:src/config/db.js:12:21';
  const masked = maskFields({ id, claim: 'password: "Zq8!rT2vLw9x"' }, (text) => maskSecrets(text));
  expect(masked).toEqual({ id, claim: expect.not.stringContaining('Zq8') });
});
