import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { FORMATS } from '../src/choices.js';
import { BUG, Sandbox } from './sandbox.js';

const read = (box: Sandbox, name: string) => readFileSync(join(box.home, name), 'utf8');
const each = (folder: string) => FORMATS.flatMap((one) => ['-f', one, '-o', `../${folder}/${one}`]);

describe('several reports of one scan', () => {
  it.each([
    '-f sarif -o ../a -f html -o ../b',
    '-o ../a -f sarif -o ../b -f html',
    '-f pretty -f sarif -o ../a -f html -o ../b',
    '--format=sarif --output=../a -f pretty -fhtml -o ../b',
  ])('%s', async (line) => {
    const box = new Sandbox({ 'a.js': BUG });
    const { status, stdout } = await box.run('scan', ...line.split(' '));
    expect(JSON.parse(read(box, 'a')).runs[0].results).toHaveLength(1);
    expect(read(box, 'b')).toMatch(/^<!doctype html>/i);
    expect([status, stdout.includes('command-injection')]).toEqual([1, line.includes('pretty')]);
  });

  it.each([
    ['-f sarif -f html', 'two reports would go to stdout'],
    ['-f sarif -o x -f html -o ./x', 'two reports would go to'],
    ['-f sarif -o x -o y', '--output y needs a --format of its own'],
    ['-f pretty -f sarif -o x -o y', '--output y needs a --format of its own'],
    ['-o x -o y', '--output x needs a --format of its own'],
    ['--estimate -f json -o x -f pretty', 'needs one --format'],
  ])('refuses %s before it scans', async (line, words) => {
    const box = new Sandbox({ 'a.js': BUG });
    const { status, stderr } = await box.run('scan', ...line.split(' '));
    expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
    expect(existsSync(join(box.root, '.bug-hunter'))).toBe(false);
  });

  it("takes the format from the file's name, unless one is given", async () => {
    const box = new Sandbox({ 'a.js': BUG });
    await box.run('scan', '-o', '../a.html');
    expect(read(box, 'a.html')).toMatch(/^<!doctype html>/i);
    await box.run('scan', '-f', 'pretty', '-o', '../a.json');
    expect(read(box, 'a.json')).toContain('CRITICAL');
  });

  it('writes the others when one cannot be written', async () => {
    const box = new Sandbox({ 'a.js': BUG });
    const { status, stderr } = await box.run(...'scan -f html -o a.js -f json -o ../b'.split(' '));
    expect([status, stderr]).toEqual([2, expect.stringContaining('it is a source file')]);
    expect(JSON.parse(read(box, 'b')).findings).toHaveLength(1);
  });
});

describe('report', () => {
  it("gives the scan's own output in every format", async () => {
    const box = new Sandbox({ 'a.js': BUG });
    await box.run('scan', ...each('first'));
    const ending = await box.run('report', '.bug-hunter/report.json', ...each('again'));
    expect(ending).toMatchObject({ status: 0, stdout: '', stderr: '' });
    expect(JSON.parse(read(box, 'again/json'))).toEqual(JSON.parse(read(box, 'first/json')));
    for (const format of FORMATS.filter((one) => one !== 'json')) {
      expect(read(box, `again/${format}`), format).toBe(read(box, `first/${format}`));
    }
  });

  it("renders the first release's report in every format", async () => {
    const sample = '../../../tools/test/fixtures/formats/report.v1.json';
    const file = fileURLToPath(new URL(sample, import.meta.url));
    const box = new Sandbox();
    expect((await box.run('report', file, ...each('old'))).status).toBe(0);
    const [{ ruleId }] = JSON.parse(readFileSync(file, 'utf8')).findings;
    for (const format of FORMATS) expect(read(box, `old/${format}`), format).toContain(ruleId);
  });

  it('says that a saved scan was incomplete', async () => {
    const box = new Sandbox({ 'README.md': 'no source' });
    await box.run('scan');
    const { stderr } = await box.run('report', '.bug-hunter/report.json', '-f', 'gitlab');
    expect(stderr).toContain('incomplete:');
  });

  it.each([
    ['a.sarif', 'Make one with: bug-hunter scan --format json'],
    ['none.json', 'there is no such file'],
    ['a.sarif -f html -o ./a.sarif', 'the report that is read'],
  ])('refuses %s', async (line, words) => {
    const box = new Sandbox({ 'a.sarif': '{"version":"2.1.0","runs":[]}' });
    const { status, stderr } = await box.run('report', ...line.split(' '));
    expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
  });
});
