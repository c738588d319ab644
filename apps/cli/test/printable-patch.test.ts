/* eslint-disable @nx/enforce-module-boundaries -- The patches to print are those of the Fixer. */
import { execFileSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { maskSecrets } from '@bug-hunter/contracts/internal';
import type { FixReport } from '@bug-hunter/fixer';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { renderPatch } from '../../../packages/fixer/src/patch.js';
import { printablePatch } from '../src/printable-patch.js';
import { workflowCommands } from './pull-request.js';
import { BIN, Sandbox } from './sandbox.js';

const REPORT = { outcomes: [], checked: ['By ##[error]x.'] } as unknown as FixReport;
const UNSAFE = /[\p{Cc}\u202e](?<![\n\t])(?<!\r(?=\n))/u;
const SECRET = "const password = 'letmein';";

function printed(files: Record<string, [before: string, after: string]>) {
  const changes = Object.entries(files).map(([path, [before, after]]) => ({ path, before, after }));
  return printablePatch({ patch: renderPatch(REPORT, changes), changes, mask: maskSecrets });
}

it('P2: a printed patch is harmless, holds no secret, and applies', () => {
  const lines = [
    'run();',
    'café 😀',
    SECRET,
    '\u001b[2J',
    '::error::x',
    'a ##[b]',
    '\u202e',
    'a\rb',
    '',
  ];
  const text = fc
    .tuple(
      fc.constantFrom('', '\ufeff'),
      fc.array(fc.constantFrom(...lines)),
      fc.constantFrom('\n', '\r\n'),
    )
    .map(([bom, some, ending]) => bom + ['start', ...some].join(ending));
  const pairs = fc
    .sample(fc.tuple(text, text), { seed: 1, numRuns: 60 })
    .filter(([a, b]) => a !== b);
  const long = `${'run();\n'.repeat(12_000)}${SECRET}\n`;
  const files = Object.fromEntries([
    ...pairs.map((pair, at) => [`${at % 9 ? 'a' : 'é ##[x]'}${at}.js`, pair]),
    ['long.js', [`${long}a();\n`, `${long}${'b();'.repeat(99)}\n`]],
  ]) as Record<string, [string, string]>;

  const { text: patch } = printed(files);
  expect(patch).not.toMatch(UNSAFE);
  expect(patch).not.toContain('letmein');
  expect(workflowCommands(patch)).toEqual([]);
  const box = new Sandbox({ '../a.patch': patch });
  for (const [path, [before]] of Object.entries(files)) box.write(path, before);
  box.git('apply', '../a.patch');
  for (const [path, [, after]] of Object.entries(files)) {
    expect(readFileSync(join(box.root, path), 'utf8')).toBe(after);
  }
});

it('a secret that a fix moves away from its name is in neither the comments nor the delta', () => {
  const [one, other] = ['letmein', 'opensez'].map((secret) =>
    printed({ 'a.js': [`const password = '${secret}';\n`, `use('${secret}');\n`] }),
  );
  expect(one?.text).toContain("# +use('*******');");
  expect(one?.notices).toEqual([expect.stringContaining('--output')]);
  expect(one?.text.replace(/^index .*/m, '')).toBe(other?.text.replace(/^index .*/m, ''));
});

it('an ordinary change stays a plain patch, with its BOM and its CRLF', () => {
  const { text, notices } = printed({
    'a.js': ['\ufeffa();\r\nb();\r\n', '\ufeffa();\r\nc();\r\n'],
  });
  expect(text).toContain('\n \ufeffa();\r\n-b();\r\n+c();\r\n');
  expect(notices).toEqual([]);
});

it('P2: a patch in a file keeps its bytes, unless that file is a log', async () => {
  const context = `${SECRET} // \u001b[2J`;
  const box = new Sandbox({ 'a.js': `${context}\nexports.sort = () => [10, 9, 1].sort();\n` });
  const redirected = (name: string, withErrors: boolean): string => {
    const file = openSync(join(box.home, name), 'w');
    const stdio = ['ignore', file, withErrors ? file : 'ignore'] as const;
    execFileSync(process.execPath, [BIN, 'fix'], {
      cwd: box.root,
      env: box.env,
      stdio: [...stdio],
    });
    closeSync(file);
    return readFileSync(join(box.home, name), 'utf8');
  };
  await box.run('fix', '--output', join(box.home, 'named.patch'));
  expect(readFileSync(join(box.home, 'named.patch'), 'utf8')).toContain(`\n ${context}\n`);
  expect(redirected('a.patch', false)).toContain(`\n ${context}\n`);
  expect(redirected('a.log', true)).toContain("#  const password = '*******'; // \\u001b[2J\n");
}, 120_000);

it('a usage error does not pass on what an argument holds', async () => {
  const { status, stderr } = await new Sandbox().run('scan', '--\u001b[2J\n::error::x');
  expect([status, workflowCommands(stderr), UNSAFE.test(stderr)]).toEqual([2, [], false]);
  expect(stderr).toContain('unknown option');
});
