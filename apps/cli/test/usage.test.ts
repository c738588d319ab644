import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createProgram } from '../src/program.js';
import { VERSION } from '../src/version.js';
import { BIN, BUG, CLEAN, Sandbox, helper } from './sandbox.js';

describe('usage', () => {
  it('gives help and its version without loading a library', async () => {
    const box = new Sandbox();
    const bare = ['--import', helper('no-libraries.mjs'), BIN];
    expect(await box.node([...bare, '--version'])).toMatchObject({
      status: 0,
      stdout: `${VERSION}\n`,
    });
    const help = await box.node([...bare, 'scan', '--help']);
    expect(help).toMatchObject({ status: 0, stdout: expect.stringContaining('--fail-on') });
    expect((await box.node([...bare, 'scan'])).stderr).toContain('loaded @bug-hunter/');
  });

  it.each([
    [[], 'Usage'],
    [['scna'], 'Did you mean scan'],
    [['scan', '--fial-on', 'high'], "unknown option '--fial-on'"],
    [['scan', '--format', 'xml'], 'pretty, json, sarif'],
    [['scan', '--threads', '1.5'], 'whole number'],
    [['scan', '--output', '.'], 'folder'],
    [['scan', ''], 'empty'],
    [['scan', 'nowhere'], 'nowhere'],
  ])('exits 2 for %j', async (args, message) => {
    const ending = await new Sandbox({ 'a.js': CLEAN }).run(...args);
    expect(ending).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
    expect(ending.stderr).not.toMatch(/\n\s+at /);
  });

  it("fits scan's help on a screen, and keeps every flag behind --help-all", async () => {
    const box = new Sandbox();
    const [brief, whole] = await Promise.all([
      box.run('scan', '--help'),
      box.run('scan', '--help-all'),
    ]);
    expect(brief.stdout.split('\n').length).toBeLessThanOrEqual(50);
    expect(brief.stdout).toContain('--help-all');
    const { options } = createProgram().commands.find((one) => one.name() === 'scan')!;
    expect(options.filter(({ flags }) => !whole.stdout.includes(flags))).toEqual([]);
    expect([brief.status, whole.status]).toEqual([0, 0]);
  });
});

describe('exit codes', () => {
  it.each([
    [0, { 'a.js': CLEAN }, []],
    [1, { 'a.js': BUG }, []],
    [0, { 'a.js': BUG }, ['--fail-on', 'none']],
    [3, { 'a.js': BUG, 'b.rs': 'fn b() {}\n' }, ['--strict']],
    [3, { 'README.md': 'no source' }, []],
    [2, { 'a.js': BUG, 'bug-hunter.config.json': '{"command":"x"}' }, []],
  ])('%i, case %#', async (status, files, flags) => {
    expect((await new Sandbox(files).run('scan', ...flags)).status).toBe(status);
  });

  it('keeps its exit code, and is silent, when the reader has gone', async () => {
    const ending = await new Sandbox({ 'a.js': BUG }).node([BIN, 'scan'], (child) =>
      child.stdout.destroy(),
    );
    expect(ending).toMatchObject({ status: 1, stderr: '' });
  });
});

describe('output', () => {
  it('writes SARIF to a file in a new folder, and nothing to stdout', async () => {
    const box = new Sandbox({ 'a.js': BUG });
    const ending = await box.run('scan', '--format=sarif', '--output', 'out/a.sarif');
    expect(ending).toMatchObject({ status: 1, stdout: '', stderr: '' });
    expect(JSON.parse(readFileSync(join(box.root, 'out/a.sarif'), 'utf8'))).toMatchObject({
      runs: [
        { tool: { driver: { version: VERSION } }, results: [{ ruleId: 'command-injection' }] },
      ],
    });
  });

  it('prints triage and the index as the JSON that it saves', async () => {
    const box = new Sandbox({ 'a.js': CLEAN, 'z.js': BUG });
    for (const name of ['triage', 'index']) {
      const { status, stdout } = await box.run(name);
      expect(status).toBe(0);
      expect(stdout).toBe(readFileSync(join(box.root, `.bug-hunter/${name}.json`), 'utf8'));
    }
    expect((await box.run('triage', '--format', 'pretty')).stdout).toMatch(
      /^\w+ +z\.js.*\n\w+ +a\.js/,
    );
  });
});
