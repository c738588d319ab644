import type { EntryPoint } from '@bug-hunter/contracts';
import { expect, it } from 'vitest';
import { project } from './harness.js';
import { answer, claim } from './sample.js';

function entryPoint(path: string, line: number, endLine: number, file = 'a.js'): EntryPoint {
  return {
    ...{ kind: 'socket', path, access: 'user', handler: { file, line, endLine } },
    ...{ chain: [], inputs: [], stores: [], sinks: [], input: 'none' },
  };
}

const OUTER = entryPoint('connection', 1, 4);
const INNER = entryPoint('pack', 2, 2);
const mapped = (...entryPoints: EntryPoint[]) => answer([], { hunter: 'mapper', entryPoints });

it('keeps entry points for a later process, and refuses one of another chunk', async () => {
  const { start, resume } = project();
  const run = await start();
  expect(() => run.commitChunk(mapped(entryPoint('far', 1, 4, 'c.js')))).toThrow(/c\.js/);
  run.commitChunk(mapped(INNER, OUTER));
  await run.close();
  expect((await resume()).entryPoints()).toEqual([OUTER, INNER]);
});

it.each([
  ['2', ['pack']],
  ['3', ['connection']],
  ['2-3', ['connection']],
  ['4-5', ['connection']],
  ['5', undefined],
])('gives a finding at line %s the innermost handler there', async (lines, paths) => {
  const run = await project({ 'a.js': 'a;\nb;\nc;\nd;\ne;\n' }).start();
  run.commitChunk(mapped(OUTER, INNER));
  run.commitChunk(answer([claim({ lines, evidence: 'Prose.' })]));
  expect(run.findings()[0]?.entryPoints?.map(({ path }) => path)).toEqual(paths);
});
