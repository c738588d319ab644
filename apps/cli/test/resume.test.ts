import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { VERSION } from '../src/version.js';
import { BIN, BUG, Sandbox, helper, stable } from './sandbox.js';

const FILES = 6;
const SEED = 20_240_611;
const FLAGS = ['--chunk-size', '1'];

function project(): Sandbox {
  return new Sandbox(Object.fromEntries(Array.from({ length: FILES }, (_, i) => [`${i}.js`, BUG])));
}

describe.skipIf(process.platform === 'win32')('a stopped scan', () => {
  it('says how to resume after Ctrl-C, and that gives the whole report', async () => {
    const box = project();
    const stopped = await box.node(['--import', helper('interrupt.mjs'), BIN, 'scan', ...FLAGS]);
    expect(stopped).toMatchObject({ status: 130, stdout: '' });
    expect(stopped.stderr).toContain('Reading files');
    const id = /--resume (\S+)\n$/.exec(stopped.stderr)?.[1] ?? '';

    const resumed = await box.scan(...FLAGS, '--resume', id);
    expect(resumed.run).toMatchObject({ id, resumed: true });
    expect(resumed.findings).toHaveLength(FILES);
    expect(stable(resumed)).toEqual(stable(await box.scan(...FLAGS)));
  });

  it('I7: after kill -9 at seeded points, a resume equals an undisturbed run', async () => {
    const box = project();
    const undisturbed = await box.scan(...FLAGS);
    expect(undisturbed.findings).toHaveLength(FILES);

    // A life is killed at each of its points in turn, so later kills hit a run that was resumed.
    const lives = [
      ['read', 'run', 'inside-commit'],
      ['after-commit', 'inside-commit'],
      ['before-commit', 'report'],
      ['inside-commit'],
    ];
    const most: Record<string, number> = {
      run: 0,
      report: 0,
      'after-commit': 2,
      'before-commit': FILES - 1,
    };
    for (const [life, kinds] of lives.entries()) {
      for (const [turn, kind] of kinds.entries()) {
        const choices = fc.noBias(fc.nat(most[kind] ?? 5));
        const [ordinal] = fc.sample(choices, { seed: SEED + life * 10 + turn, numRuns: 1 });
        const driver = fileURLToPath(helper('kill-driver.mjs'));
        const killed = await box.node([driver, kind, String(ordinal), VERSION]);
        expect(killed.signal, `${kind} ${ordinal}: ${killed.stderr}`).toBe('SIGKILL');
      }
      const resumed = await box.scan(...FLAGS, '--resume');
      expect(resumed.run.resumed, kinds.join()).toBe(true);
      expect(stable(resumed), kinds.join()).toEqual(stable(undisturbed));
    }
  });
});
