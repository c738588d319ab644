import { expect, it } from 'vitest';
import { BIN, Sandbox } from './sandbox.js';

const MODEL = ['--model', 'anthropic/claude-haiku-4-5'];

it.each([
  [['--max-cost', '1', '--worker-cmd', 'worker {findingsJson}'], 'cannot hold for --worker-cmd'],
  [['--max-total-tokens', '1'], 'no effect without --model'],
  [[...MODEL, '--max-cost', '-1'], 'Give US dollars'],
  [[...MODEL, '--price', '3'], 'INPUT,OUTPUT'],
])('refuses %j', async (flags, message) => {
  const { status, stderr } = await new Sandbox().node([BIN, 'scan', ...flags]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
