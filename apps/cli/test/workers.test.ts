import { readFileSync } from 'node:fs';
import { reportSchema } from '@bug-hunter/contracts';
import { expect, test } from 'vitest';
import { BIN, Sandbox } from './sandbox.js';

const manual = readFileSync(new URL('../../../docs/extending.md', import.meta.url), 'utf8');
const command = /--worker-cmd "(.*)"/.exec(manual)?.[1] ?? '';
const script = /```js\n(\/\/ todo-worker[^]*?)\n```\n/.exec(manual)?.[1] ?? '';

test("I5: the manual's worker finds its bug, and a second scan takes it from the cache", async () => {
  const sandbox = new Sandbox({
    'todo-worker.mjs': script,
    'main.go': 'package main\n\nfunc main() {\n\tpanic("TODO")\n}\n',
  });
  const scan = async (...flags: string[]): Promise<boolean> => {
    const args = ['scan', '-f', 'json', '--worker-cmd', command, ...flags];
    const { status, stdout, stderr } = await sandbox.node([BIN, ...args]);
    expect(status, stderr).toBe(1);
    const { findings } = reportSchema.parse(JSON.parse(stdout));
    expect(findings).toMatchObject([{ file: 'main.go', lines: '4', hunters: ['worker'] }]);
    return stderr.includes("The cache held 1 of the worker's answers.");
  };
  expect(await scan('--evidence-cache', '../kept')).toBe(false);
  expect(await scan('--evidence-cache', '../kept')).toBe(true);
  expect(await scan('--evidence-cache', '../kept', '--no-cache')).toBe(false);
});

test('a worker flag without a worker is an error', async () => {
  const { status, stderr } = await new Sandbox().node([BIN, 'scan', '--timeout-ms', '5']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('without --worker-cmd')]);
});
