import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StoredTask } from '@bug-hunter/contracts/internal';
import { expect, test } from 'vitest';
import { CLEAN, Sandbox } from './sandbox.js';

const VARIABLE = 'BUG_HUNTER_TEST_MODEL_URL';
const MODEL = 'openai-compatible/HuggingFaceTB/SmolLM2-135M-Instruct';

test("a tiny real model's poor answers end as rejections, not findings", async ({ skip }) => {
  const url = process.env[VARIABLE] ?? '';
  skip(url === '', `set ${VARIABLE} to the base URL of a server that runs ${MODEL}`);

  const sandbox = new Sandbox({ 'add.js': CLEAN });
  const report = await sandbox.scan(
    ...['--model', MODEL, '--base-url', url],
    ...['--max-output-tokens', '200', '--concurrency', '1', '--backoff-ms', '0'],
  );
  const work = JSON.parse(readFileSync(join(sandbox.root, '.bug-hunter/workers.json'), 'utf8'));
  const attempts = (work.tasks as StoredTask[]).flatMap((task) => task.attempts);

  expect(report.findings.filter(({ status }) => status !== 'dismissed')).toEqual([]);
  // The model did answer: a fault of the server must not pass for a rejection.
  expect(attempts).not.toEqual([]);
  for (const { failure } of attempts) {
    expect([undefined, 'rejected', 'cut-off']).toContain(failure?.reason);
  }
  const answered = attempts.some(({ outcome }) => outcome === 'accepted');
  expect(report.status).toBe(answered ? 0 : 3);
}, 600_000);
