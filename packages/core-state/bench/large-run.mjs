// Times a large run against the built package: node bench/large-run.mjs [FILES]
import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { performance } from 'node:perf_hooks';
import process from 'node:process';
import { TextEncoder } from 'node:util';
import { resumeRun, startRun } from '../dist/index.js';

const count = Number(process.argv[2] ?? 5_000);
const bytes = new TextEncoder().encode('total += items[index].price;\n'.repeat(150));
const source = {
  root: '/bench',
  read: () => ({ ok: true, bytes }),
  hash: () => ({ ok: true, hash: createHash('sha256').update(bytes).digest('hex') }),
};
const chunks = Array.from({ length: Math.ceil(count / 25) }, (_, chunk) => ({
  id: `chunk-${chunk + 1}`,
  files: Array.from({ length: 25 }, (_, file) => `src/${chunk}/${file}.js`),
}));
const claimOn = (file) => ({
  bugId: 'BUG-1',
  severity: 'Low',
  category: 'logic',
  file,
  lines: '7',
  claim: 'The item may be missing.',
  evidence: 'It reads `items[index].price`.',
  runtimeTrigger: 'An empty list.',
  crossReferences: [`${file}:1`],
  confidenceScore: 70,
});

async function timed(name, work) {
  const start = performance.now();
  const result = await work();
  process.stdout.write(`${name}: ${Math.round(performance.now() - start)} ms\n`);
  return result;
}

const stateDir = mkdtempSync(join(tmpdir(), 'ledger-bench-'));
try {
  const run = await timed('start', () => startRun({ stateDir, source, chunks }));
  await timed(`${chunks.length} commits`, () => {
    for (const { id, files } of run.pendingChunks('bench')) {
      run.beginChunk(id, 'bench');
      const claims = files.slice(0, 5).map(claimOn);
      run.commitChunk({ chunkId: id, hunter: 'bench', restsOn: 'snapshot', claims });
    }
  });
  await timed('verify and report', () => [run.requireComplete(), run.findings()]);
  await run.close();
  await (await timed('resume', () => resumeRun({ stateDir, source }))).close();
} finally {
  rmSync(stateDir, { recursive: true, force: true });
}
