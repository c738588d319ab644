import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { build } from 'tsup';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { listRuns, resumeRun } from '../src/index.js';
import { runFolder } from '../src/run-folder.js';
import { temporaryFolder } from './harness.js';
import { WIDE_CHUNKS, WIDE_SOURCE } from './sample.js';

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
let outDir: string;

beforeAll(async () => {
  // Under node_modules, where the bundle finds lmdb.
  const cache = here('../../../node_modules/.cache');
  mkdirSync(cache, { recursive: true });
  outDir = mkdtempSync(join(cache, 'core-state-'));
  await build({
    entry: { scanner: here('scanner.ts') },
    outDir,
    format: 'esm',
    outExtension: () => ({ js: '.mjs' }),
    target: 'node20',
    tsconfig: here('../tsconfig.json'),
    external: ['lmdb'],
    noExternal: [/^@bug-hunter\//, 'zod'],
    config: false,
    silent: true,
  });
});
afterAll(() => rmSync(outDir, { recursive: true, force: true }));

interface Scanner {
  firstLine: Promise<string>;
  lines: Promise<string[]>;
  release: () => void;
}

function scanner(...args: (string | number)[]): Scanner {
  const child = spawn(process.execPath, [join(outDir, 'scanner.mjs'), ...args.map(String)], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill());
  let output = '';
  child.stdout.on('data', (data: Buffer) => (output += data.toString()));
  return {
    firstLine: once(child.stdout, 'data').then(() => output.split('\n')[0] ?? ''),
    lines: once(child, 'close').then(() => output.trim().split('\n')),
    release: () => child.stdin.end(),
  };
}

async function contents(stateDir: string, id?: string): Promise<Record<string, unknown[]>> {
  const run = await resumeRun({ stateDir, id, source: WIDE_SOURCE });
  await run.close();
  return {
    findings: run.findings(),
    scanned: run.coverage().filter((file) => file.outcome === 'scanned'),
    cards: WIDE_CHUNKS.flatMap((chunk) => run.factCard(chunk.id, 'worker') ?? []),
  };
}

test('I7: after kill -9 at seeded points nothing is lost, doubled or torn', async () => {
  const calm = temporaryFolder();
  await scanner(calm, 'start', 0).lines;
  const expected = await contents(calm);
  expect(expected.findings).toHaveLength(18);

  // A commit has six events, so two kills within 17 each always leave work to do.
  const point = fc.noBias(fc.integer({ min: 1, max: 17 }));
  const diedIn = new Set<string | undefined>();
  for (const points of [[6, 7], ...fc.sample(fc.tuple(point, point), { seed: 7, numRuns: 3 })]) {
    const stateDir = temporaryFolder();
    let acknowledged = 0;
    for (const [index, killAt] of points.entries()) {
      const lines = await scanner(stateDir, index === 0 ? 'start' : 'resume', killAt).lines;
      expect(lines).toHaveLength(killAt + 1);
      diedIn.add(lines.at(-1)?.split(' ')[0]);
      acknowledged += lines.filter((line) => line.startsWith('after-commit')).length;
    }
    const counts = Object.values(await contents(stateDir)).map((items) => items.length);
    expect(counts).toEqual([acknowledged * 3, acknowledged * 3, acknowledged]);
    await scanner(stateDir, 'resume', 0).lines;
    expect(await contents(stateDir)).toEqual(expected);
  }
  expect([...diedIn].sort()).toEqual(['after-commit', 'before-commit', 'inside-commit']);
});

test('I7: of two processes that resume a dead run at once, one gets it', async () => {
  const stateDir = temporaryFolder();
  await scanner(stateDir, 'start', 9).lines;
  const rivals = [scanner(stateDir, 'resume', 0, 'hold'), scanner(stateDir, 'resume', 0, 'hold')];
  const answers = await Promise.all(rivals.map((rival) => rival.firstLine));
  expect(answers.toSorted()).toEqual(['owner', 'run-busy']);

  // Without the label, the ledger's own lease must still refuse.
  const location = { stateDir, root: WIDE_SOURCE.root };
  const id = listRuns(location)[0]?.id ?? '';
  rmSync(join(runFolder(location, id), 'run.json'));
  await expect(contents(stateDir, id)).rejects.toMatchObject({ code: 'run-busy' });

  rivals[answers.indexOf('owner')]?.release();
  await Promise.all(rivals.map((rival) => rival.lines));
  expect((await contents(stateDir)).findings).toHaveLength(18);
});

test('I7: two runs of one root at once each keep their own results', async () => {
  const stateDir = temporaryFolder();
  const both = [scanner(stateDir, 'start', 0, 'hold'), scanner(stateDir, 'start', 0, 'hold')];
  await Promise.all(both.map((one) => one.firstLine));
  both.forEach((one) => one.release());
  await Promise.all(both.map((one) => one.lines));
  const runs = listRuns({ stateDir, root: WIDE_SOURCE.root });
  expect(runs).toHaveLength(2);
  for (const { id } of runs) expect((await contents(stateDir, id)).findings).toHaveLength(18);
});
