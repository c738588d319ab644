// The process that crash.test.ts runs: scanner STATE_DIR start|resume KILL_AT [hold]
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { resumeRun, startRun } from '../src/index.js';
import { WIDE_CHUNKS, WIDE_SOURCE, answer, claim } from './sample.js';

const [stateDir = '', mode, killAt, hold] = process.argv.slice(2);
const say = (line: string): number => writeSync(1, `${line}\n`);
let events = 0;
try {
  const run = await (mode === 'start' ? startRun : resumeRun)({
    stateDir,
    source: WIDE_SOURCE,
    chunks: WIDE_CHUNKS,
    observer: ({ phase, chunkId }): void => {
      say(`${phase} ${chunkId}`);
      if (++events === Number(killAt)) process.kill(process.pid, 'SIGKILL');
    },
  });
  say('owner');
  if (hold) await once(process.stdin.resume(), 'end');
  for (const { id, files } of run.pendingChunks('worker')) {
    const claims = files.map((file) => claim({ file }));
    run.commitChunk(answer(claims, { chunkId: id, factCard: id }));
  }
  await run.close();
} catch (error) {
  say((error as { code?: string }).code ?? String(error));
}
