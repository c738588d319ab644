import { existsSync, mkdirSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CLEAN, Project } from './project.js';

const read = (...path: string[]): string => readFileSync(join(...path), 'utf8');

const USUAL = ['.gitignore', 'adaptive-plan.json', 'coverage.json', 'report.json'];

describe('artifacts', () => {
  it('go to a folder that ignores itself, and the ledger stays outside', async () => {
    const project = new Project({ 'a.js': CLEAN });
    const { report } = await project.scan();
    const folder = join(project.root, '.bug-hunter');
    expect(readdirSync(folder).sort()).toEqual(USUAL);
    expect(read(folder, '.gitignore')).toBe('*\n');
    expect(JSON.parse(read(folder, 'report.json'))).toEqual(report);
    expect(readdirSync(join(project.home, 'state', 'bug-hunter'))).toEqual(['runs']);
  });

  it.each([{ outDir: '.bug-hunter' }, { canarySize: 1 }])(
    'are all saved with %j',
    async (asked) => {
      const project = new Project({ 'a.js': CLEAN });
      await project.scan(asked);
      const folder = join(project.root, '.bug-hunter');
      expect(readdirSync(folder).sort()).toEqual([
        '.gitignore',
        'adaptive-plan.json',
        'coverage.json',
        'findings.json',
        'fix-plan.json',
        'fix-strategy.json',
        'fixer-scope.json',
        'index.json',
        'report.json',
        'scan-report.json',
        'triage.json',
      ]);
      // No earlier result may pass for that of a later scan.
      await project.scan();
      expect(readdirSync(folder).sort()).toEqual([...USUAL, 'index.json', 'triage.json'].sort());
    },
  );

  it('can be switched off', async () => {
    const project = new Project({ 'a.js': CLEAN });
    await project.scan({ outDir: false });
    expect(readdirSync(project.root)).toEqual(['a.js']);
  });

  it("never hide a folder of the user's own files from Git", async () => {
    const project = new Project({ 'src/a.js': CLEAN });
    await project.scan({ outDir: 'src' });
    expect(readdirSync(project.root)).toEqual(['src']);
    expect(existsSync(join(project.root, 'src', 'report.json'))).toBe(true);
    expect(existsSync(join(project.root, 'src', '.gitignore'))).toBe(false);
  });

  it('are not written through a linked folder', async () => {
    const project = new Project({ 'a.js': CLEAN });
    const elsewhere = join(project.home, 'elsewhere');
    mkdirSync(elsewhere);
    symlinkSync(elsewhere, join(project.root, '.bug-hunter'), 'junction');
    const { report, verdict } = await project.scan();
    expect([verdict, report.run.notices]).toEqual([
      'clean',
      [expect.stringMatching(/symbolic link/)],
    ]);
    await expect(project.scan({ outDir: '.bug-hunter/deep' })).rejects.toThrow(/symbolic link/);
    expect(readdirSync(elsewhere)).toEqual([]);
  });

  it.skipIf(process.platform === 'win32')('replace a linked file', async () => {
    const project = new Project({ 'a.js': CLEAN, '../precious': 'keep' });
    mkdirSync(join(project.root, '.bug-hunter'));
    for (const name of ['report.json', '.gitignore']) {
      symlinkSync(join(project.home, 'precious'), join(project.root, '.bug-hunter', name));
    }
    await project.scan();
    expect(read(project.home, 'precious')).toBe('keep');
    expect(read(project.root, '.bug-hunter', 'report.json')).toContain('bug-hunter-report');
  });
});

describe('the state folder', () => {
  it('falls back to a temporary one with a notice, unless the user named it', async () => {
    const project = new Project({ 'a.js': CLEAN, '../state': 'a file is in the way' });
    for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, project.home);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { report, verdict } = await project.scan();
    expect(verdict).toBe('clean');
    expect(report.run.notices).toEqual([
      expect.stringContaining(join(project.home, 'bug-hunter-state-')),
    ]);
    await expect(project.scan({ stateDir: '../state' })).rejects.toMatchObject({
      code: 'state-folder',
    });
  });
});
