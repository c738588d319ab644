import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { canFillDisk, canForbidWrites, runOnFullDisk, runReadOnly, runWith } from './confined.js';
import { BIN, CLEAN, Sandbox, type Ending } from './sandbox.js';

const SORT = "exports.sort = (text) => text.split(',').map(Number).sort();\n";
const FORMATS = ['pretty', 'json', 'sarif', 'markdown', 'html', 'gitlab'];
/** Each command, with its exit code and a part of what it prints when all goes well. */
const COMMANDS = {
  scan: [1, 'numbers-sorted-as-text'],
  'scan --base HEAD': [1, 'numbers-sorted-as-text'],
  fix: [0, '+exports.sort'],
  baseline: [0, '1 finding'],
} as const;
type Command = keyof typeof COMMANDS;
const ALL = Object.keys(COMMANDS) as Command[];

/** A repository with one bug, which is not committed and has a fix. */
function repository(): Sandbox {
  const box = new Sandbox({ 'clean.js': CLEAN });
  box.git('init');
  box.git('add', '.');
  box.git('commit', '-m', 'Start');
  box.write('a.js', SORT);
  mkdirSync(join(box.home, 'tmp'));
  box.env['TMPDIR'] = join(box.home, 'tmp');
  box.env['XDG_CACHE_HOME'] = join(box.home, 'cache');
  return box;
}

function expectResult(command: Command, { status, stdout, stderr }: Ending): void {
  const [code, text] = COMMANDS[command];
  expect(status, `${command}: ${stderr}`).toBe(code);
  expect(stdout + stderr).toContain(text);
  expect(stderr).not.toMatch(/^\s+at /m);
}

function expectError({ status, stderr }: Ending, cause: RegExp): void {
  expect(status, stderr).toBe(2);
  expect(stderr).toMatch(/^error: .*\nhint: .*\n$/m);
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/^\s+at |crashed/m);
}

describe('a full disk', () => {
  const NO_SPACE = /no space left/i;
  beforeEach(({ skip }) => skip(!canFillDisk, 'this machine cannot mount a tmpfs with unshare'));

  it.each(ALL)('under the state folder stops %s with an error', (command) => {
    const box = repository();
    expectError(runOnFullDisk(box, join(box.home, 'state'), command.split(' ')), NO_SPACE);
  });

  it('is an error too when the ledger fills it', () => {
    const box = repository();
    for (let at = 0; at < 600; at++) box.write(`${'long-name-'.repeat(10)}${at}.js`, CLEAN);
    const ending = runOnFullDisk(box, join(box.home, 'state'), ['scan'], 160);
    expectError(ending, /Cannot write .*ledger/);
  });

  it.each(ALL)('under the cache leaves %s its result', (command) => {
    const box = repository();
    expectResult(command, runOnFullDisk(box, join(box.home, 'cache'), command.split(' ')));
  });

  it.each(ALL)('under the default artifacts leaves %s its result', (command) => {
    const box = repository();
    const ending = runOnFullDisk(box, join(box.root, '.bug-hunter'), command.split(' '));
    expectResult(command, ending);
    expect(ending.stdout + ending.stderr).toContain('not saved');
  });

  it.each([
    'scan --out-dir ../full',
    ...FORMATS.map((format) => `scan --format ${format} --output ../full/report`),
    'fix --output ../full/patch',
  ])('stops %s with an error', (command) => {
    const box = repository();
    expectError(runOnFullDisk(box, join(box.home, 'full'), command.split(' ')), NO_SPACE);
  });

  it('under the temporary folder stops fix, and leaves the file as it was', () => {
    const box = repository();
    expectError(runOnFullDisk(box, join(box.home, 'tmp'), ['fix', '--apply']), NO_SPACE);
    expect(readFileSync(join(box.root, 'a.js'), 'utf8')).toBe(SORT);
  });

  it('behind stdout is an error', () => {
    const redirect = ['sh', '-c', 'exec "$@" >/dev/full', 'sh'];
    expectError(runWith(repository(), redirect, ['scan']), NO_SPACE);
  });
});

describe('a read-only', () => {
  beforeEach(({ skip }) => skip(!canForbidWrites, 'this machine cannot take away write access'));

  it.each(['scan', 'scan --base HEAD', 'fix'] as const)(
    'repository leaves %s its result',
    (command) => {
      const box = repository();
      expectResult(command, runReadOnly(box, box.root, command.split(' ')));
    },
  );

  it.each(['baseline', 'fix --apply', 'scan --output report.txt'])(
    'repository stops %s with an error',
    (command) => {
      const box = repository();
      expectError(runReadOnly(box, box.root, command.split(' ')), /permission denied/);
    },
  );

  it.each(ALL)('home leaves %s its result', (command) => {
    const box = repository();
    const home = join(box.home, 'locked');
    mkdirSync(home);
    Object.assign(box.env, { HOME: home, XDG_STATE_HOME: undefined, XDG_CACHE_HOME: undefined });
    expectResult(command, runReadOnly(box, home, command.split(' ')));
    expect(readdirSync(home)).toEqual([]);
  });
});

it.each(ALL)('closed pipes leave %s its exit code', async (command) => {
  const { status } = await repository().node([BIN, ...command.split(' ')], (child) => {
    child.stdout.destroy();
    child.stderr.destroy();
  });
  expect(status).toBe(COMMANDS[command][0]);
});

const noise = (length: number): Buffer =>
  createHash('shake256', { outputLength: length }).update('seed').digest();

describe.each<[string, (bytes: Buffer) => Buffer]>([
  ['cut short', (bytes) => bytes.subarray(0, bytes.length >> 1)],
  ['zeroed', (bytes) => bytes.fill(0)],
  ['random', (bytes) => noise(bytes.length)],
  ['random at its end', (bytes) => bytes.fill(noise(bytes.length), bytes.length >> 1)],
])('with every stored file %s', (_, damage) => {
  it('a resume is an error, and a new scan is right', async () => {
    const box = repository();
    const { run } = await box.scan();
    for (const folder of ['state', 'cache'].map((name) => join(box.home, name))) {
      expect(existsSync(folder), folder).toBe(true);
      for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
        const file = join(entry.parentPath, entry.name);
        if (entry.isFile()) writeFileSync(file, damage(readFileSync(file)));
      }
    }
    expectError(await box.run('scan', '--resume', run.id), /is damaged/);
    expectResult('scan', await box.run('scan'));
  });
});
