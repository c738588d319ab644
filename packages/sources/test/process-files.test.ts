import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { processFiles, resolveScope } from '../src/index.js';
import type { OpenedSnapshot, ProcessOptions, ProcessResult } from '../src/index.js';
import { folder, open, pathsOf } from './repository.js';
import type { Files } from './repository.js';

const STEP = `
const dive = () => dive() + 1;
export default ({ text }) => {
  if (text === 'throw') throw new Error('no good');
  if (text === 'deep') dive();
  if (text === 'exit') process.exit(1);
  if (text === 'hang') for (;;);
  if (text === 'grow') for (const all = []; ; ) all.push(new Array(100000).fill(all));
  return Uint32Array.of(text.length);
};`;

function runStep(
  snapshot: OpenedSnapshot,
  options: ProcessOptions<Uint32Array>,
): Promise<ProcessResult<Uint32Array>> {
  const step = { module: join(folder({ 'step.mjs': STEP }), 'step.mjs') };
  return processFiles(snapshot, resolveScope(snapshot).files, { step, ...options });
}

const named = (...texts: string[]): Files =>
  Object.fromEntries(texts.map((text) => [`${text}.js`, text]));

describe.each([1, 2])('with %i thread(s)', (threads) => {
  it('one read feeds the hash, the count and the step, and a bad file stays alone', async () => {
    const root = folder(named('a', 'deep', 'gone', 'throw', 'z'));
    const snapshot = await open(root);
    rmSync(join(root, 'gone.js'));
    const read = vi.spyOn(snapshot, 'read');
    const onProgress = vi.fn();
    const { files, leftOut } = await runStep(snapshot, { threads, onProgress });
    const hash = createHash('sha256').update('a').digest('hex');
    expect(files).toMatchObject([
      { hash, tokens: 1, lines: 1, result: Uint32Array.of(1) },
      { path: 'z.js' },
    ]);
    expect(leftOut).toMatchObject([
      { path: 'deep.js', outcome: 'not-analysed', reason: 'too-deep' },
      { path: 'gone.js', outcome: 'failed', reason: 'missing' },
      { path: 'throw.js', outcome: 'failed', detail: 'no good' },
    ]);
    expect(read).toHaveBeenCalledTimes(5);
    expect(onProgress).toHaveBeenLastCalledWith(5, 5);
  });

  it('stops on abort', async () => {
    const stop = new AbortController();
    const onProgress = (): void => stop.abort(new Error('stopped'));
    const snapshot = await open(folder(named('a', 'b')));
    await expect(runStep(snapshot, { threads, signal: stop.signal, onProgress })).rejects.toThrow(
      'stopped',
    );
  });

  it('blames no file for a step that does not load', async () => {
    const snapshot = await open(folder(named('a')));
    const step = { module: join(snapshot.root, 'none.mjs') };
    await expect(runStep(snapshot, { threads, step })).rejects.toMatchObject({
      code: 'step-not-loaded',
    });
  });
});

it('counts the same on a spare core, and passes over what the caller recalls', async () => {
  const texts = Array.from({ length: 70 }, (_, at) => `word ${'é-'.repeat(at)}`);
  const snapshot = await open(folder(named(...texts, 'throw')));
  const inline = await runStep(snapshot, { threads: 1 });
  expect(await runStep(snapshot, {})).toEqual(inline);

  const [first, ...rest] = inline.files;
  const kept = first && { ...first, tokens: 999 };
  const recall = ({ path }: { path: string }) => (path === kept?.path ? kept : undefined);
  expect((await runStep(snapshot, { recall })).files).toEqual([kept, ...rest]);
});

describe('the pool', () => {
  it('gives what an inline run gives, in the same order', async () => {
    const texts = Array.from(
      { length: 300 },
      (_, i) => [`${i}.js`, `use(${i});\n`.repeat(i)] as const,
    );
    const snapshot = await open(folder(Object.fromEntries(texts)));
    const pooled = await runStep(snapshot, { threads: 2 });
    expect(pathsOf(pooled.files)).toEqual(pathsOf(snapshot.entries));
    expect(pooled).toEqual(await runStep(snapshot, { threads: 1 }));
  });

  it('loses only the files that end their thread', async () => {
    const snapshot = await open(folder(named('a', 'exit', 'grow', 'z')));
    const { files, leftOut } = await runStep(snapshot, { threads: 2, workerHeapMb: 64 });
    expect(pathsOf(files)).toEqual(['a.js', 'z.js']);
    expect(leftOut.map(({ reason }) => reason)).toEqual(['crashed', 'out-of-memory']);
  });

  it('gives up on a thread that hangs', async () => {
    const { leftOut } = await runStep(await open(folder(named('hang'))), {
      threads: 2,
      workerTimeoutMs: 1500,
    });
    expect(leftOut).toMatchObject([{ outcome: 'failed', reason: 'timed-out' }]);
  });
});
