import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { BUG, CLEAN, Sandbox, places, stable } from './sandbox.js';

const posix = process.platform !== 'win32';

it('finds the bug under odd names, and prints no control character', async () => {
  const names = [
    'a b.js',
    'é/日本語.js',
    '[id]/(x).js',
    '-r.js',
    '.hidden/a.js',
    '__proto__/a.js',
    'A.JS',
    '%20#.js',
  ];
  if (posix)
    names.push('new\nline.js', 'quote"*?.js', 'back\\slash.js', 'esc\u001b[2J.js', 'a:1.js');
  const box = new Sandbox(Object.fromEntries(names.map((name) => [name, BUG])));
  box.git('init');
  const report = await box.scan();
  expect(places(report)).toEqual(names.map((name) => `${name}:5`).sort());
  expect(report.status).toBe(1);
  const pretty = await box.run('scan', '--', ...names);
  expect(pretty.status).toBe(1);
  expect(pretty.stdout).not.toContain('\u001b');
});

it('gives the same finding in every encoding', async () => {
  const box = new Sandbox({ 'a.js': BUG });
  const { findings } = await box.scan();
  expect(findings).toHaveLength(1);
  const utf16 = Buffer.from(`\ufeff${BUG}`, 'utf16le');
  for (const bytes of [
    `\ufeff${BUG.trimEnd().replaceAll('\n', '\r\n')}`,
    BUG.replaceAll('\n', '\r'),
    Buffer.concat([Buffer.from(BUG), Buffer.from('// café\n', 'latin1')]),
    utf16,
    Buffer.from(utf16).swap16(),
  ]) {
    box.write('a.js', bytes);
    expect((await box.scan()).findings).toEqual(findings);
  }
});

it('gives the same findings in every Git state', async () => {
  const box = new Sandbox({
    'a.js': BUG,
    'gone.js': CLEAN,
    '.gitignore': 'out/\n',
    'out/a.js': BUG,
  });
  box.env['LANG'] = 'fr_FR.UTF-8';
  const plain = await box.scan();
  expect(places(plain)).toEqual(['a.js:5']);
  const expectSame = async (): Promise<void> =>
    expect(await box.scan()).toMatchObject({ status: 1, findings: plain.findings });

  box.git('init');
  await expectSame();
  expect(box.git('status', '--porcelain')).not.toContain('.bug-hunter');

  box.git('add', '.');
  box.git('commit', '-m', 'one');
  box.git('checkout', '--detach');
  const head = box.git('rev-parse', 'HEAD').trim();
  box.git('update-index', '--add', '--cacheinfo', `160000,${head},vendor/lib.js`);
  mkdirSync(join(box.root, 'vendor/lib.js'), { recursive: true });
  rmSync(join(box.root, 'gone.js'));
  box.write('.git/index.lock', '');
  await expectSame();

  box.git('worktree', 'add', '--detach', '../linked');
  expect((await box.scan('../linked')).findings).toEqual(plain.findings);
});

describe('files that cannot be analysed', () => {
  it('are each named with a reason, and take nothing else down', async () => {
    const box = new Sandbox({
      'a.js': BUG,
      'huge.js': CLEAN.repeat(100_000),
      'packed.js': 'function a(b){if(b)return b+1;var c=2;return c};'.repeat(2000),
      'deep.js': `x = ${'[\n'.repeat(20_000)}${']\n'.repeat(20_000)}`,
      'binary.js': Buffer.from(Array.from({ length: 4096 }, (_, i) => (i * 7) % 256)),
      'broken.js': `${BUG}\nfunction ( {{ ]`,
      'empty.js': '',
    });
    const report = await box.scan('--threads', '1');
    expect(report.files.map(({ path, outcome, reason }) => [path, outcome, reason])).toEqual([
      ['a.js', 'scanned', undefined],
      ['binary.js', 'skipped', 'binary'],
      ['broken.js', 'limited', 'parse-error'],
      ['deep.js', 'not-analysed', 'too-deep'],
      ['empty.js', 'scanned', undefined],
      ['huge.js', 'not-analysed', 'too-large'],
      ['packed.js', 'skipped', 'minified'],
    ]);
    expect([report.status, places(report)]).toEqual([3, ['a.js:5', 'broken.js:5']]);
    expect(stable(await box.scan('--threads', '2'))).toEqual(stable(report));
  });

  it.runIf(posix)('S3: a link out of the repository is not followed', async () => {
    const box = new Sandbox({ 'a.js': CLEAN, '../outside.js': BUG });
    symlinkSync('../outside.js', join(box.root, 'link.js'));
    symlinkSync('.', join(box.root, 'loop'));
    const report = await box.scan();
    expect(report.findings).toEqual([]);
    expect(report.files).toMatchObject([{ path: 'a.js' }, { path: 'link.js', reason: 'symlink' }]);
  });
});
