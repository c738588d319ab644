/* eslint-disable @nx/enforce-module-boundaries -- The providers' test server is not published. */
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { modelServer, type Received } from '../../../packages/workers/test/model-server.js';
import { ANTHROPIC, COMPATIBLE, type Turn } from '../../../packages/workers/test/wire-formats.js';
import { Sandbox, places } from './sandbox.js';

const KEY = 'a-made-up-key-0123456789';
const LAST = 'package main\n\nfunc last(items []int) int {\n\treturn items[len(items)]\n}\n';
const OTHER = 'package main\n\nfunc double(n int) int {\n\treturn n * 2\n}\n';

const FINDING = {
  file: 'last.go',
  quote: 'return items[len(items)]',
  claim: 'The index is one past the end, so every call panics.',
  runtimeTrigger: 'Any call of last.',
  ...{ category: 'logic', severity: 'Medium', confidence: 95 },
};

/** Finds the bug when it is shown it, and upholds every claim. */
function reviewer({ body }: Received): Turn {
  const verdict = { analysis: 'Nothing bounds it.', verdict: 'upheld' };
  const answer = !body.includes('You are the Hunter')
    ? { ...verdict, severity: 'Medium', confidence: 95 }
    : { findings: body.includes(FINDING.quote) ? [FINDING] : [] };
  return { text: JSON.stringify(answer) };
}

function filesHolding(folder: string, text: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path).includes(text));
}

test('a scan with --model confirms a bug, keeps the key out of every file, and pays once', async () => {
  const server = await modelServer(ANTHROPIC, reviewer);
  const decoy = await modelServer(ANTHROPIC, reviewer);
  const sandbox = new Sandbox({ 'last.go': LAST, '.env': `ANTHROPIC_BASE_URL=${decoy.url}\n` });
  sandbox.env['ANTHROPIC_API_KEY'] = KEY;
  const flags = ['--model', ANTHROPIC.model, '--base-url', server.url];
  flags.push('--skeptic-model', 'anthropic/claude-haiku-4-5');

  const report = await sandbox.scan(...flags);
  expect(report).toMatchObject({ status: 1, findings: [{ lines: '4' }] });
  expect(report.findings[0]?.status).toBe('confirmed');
  const [hunter] = server.received;
  const skeptic = server.received.find(({ body }) => body.includes('You are the Skeptic'));
  expect(hunter?.headers['x-api-key']).toBe(KEY);
  expect(JSON.parse(hunter?.body ?? '')).toHaveProperty('model', 'claude-sonnet-5-5');
  expect(JSON.parse(skeptic?.body ?? '')).toHaveProperty('model', 'claude-haiku-4-5');
  expect(filesHolding(sandbox.home, FINDING.claim)).not.toEqual([]);
  expect(filesHolding(sandbox.home, KEY)).toEqual([]);
  expect(decoy.received).toEqual([]);

  const paid = server.received.length;
  expect(places(await sandbox.scan(...flags))).toEqual(['last.go:4']);
  expect(server.received).toHaveLength(paid);
}, 60_000);

test('an empty quota stops the scan, and a resume asks only for what is left', async () => {
  const server = await modelServer(COMPATIBLE, (request, at) =>
    at === 1 ? COMPATIBLE.errors.quota : reviewer(request),
  );
  const sandbox = new Sandbox({ 'last.go': LAST });
  const flags = ['--model', COMPATIBLE.model, '--base-url', server.url, '--no-cache'];

  const { status, stderr } = await sandbox.run('scan', ...flags);
  expect([status, server.received.length]).toEqual([2, 2]);
  expect(stderr).toMatch(/No quota is left[^]*--resume/);

  expect(places(await sandbox.scan(...flags, '--resume'))).toEqual(['last.go:4']);
  const [answered, stopped, ...resumed] = server.received.map(({ body }) => body);
  expect(resumed).toContain(stopped);
  expect(resumed).not.toContain(answered);
}, 60_000);

test('a refused chunk makes the scan incomplete, and the others are still reported', async () => {
  const server = await modelServer(COMPATIBLE, (request) =>
    request.body.includes(FINDING.quote) ? reviewer(request) : { end: 'refusal' },
  );
  const sandbox = new Sandbox({ 'last.go': LAST, 'other.go': OTHER });
  const flags = ['--model', COMPATIBLE.model, '--base-url', server.url, '--chunk-size', '1'];
  const report = await sandbox.scan(...flags, '--max-retries', '0');
  expect([report.status, places(report)]).toEqual([3, ['last.go:4']]);
  expect(report.files).toContainEqual(
    expect.objectContaining({ path: 'other.go', outcome: 'failed', reason: 'refused' }),
  );
}, 60_000);

test("the repository's config can name no host or key", async () => {
  const server = await modelServer(COMPATIBLE, reviewer);
  const config = JSON.stringify({ baseUrl: server.url, apiKey: KEY });
  const sandbox = new Sandbox({ 'last.go': LAST, 'bug-hunter.config.json': config });
  const ending = await sandbox.run('scan', '--model', COMPATIBLE.model, '--base-url', server.url);
  expect([ending.status, server.received]).toEqual([2, []]);
  expect(ending.stderr).toContain('unknown key "baseUrl", "apiKey"');
  expect(ending.stderr).not.toContain(KEY);
});

test.each([
  [['--base-url', 'http://127.0.0.1:1'], 'without --model'],
  [['--model', 'openai/x', '--base-url', 'http://127.0.0.1:1'], 'OPENAI_API_KEY'],
  [['--model', COMPATIBLE.model, '--worker-cmd', 'x'], 'cannot be used with'],
  [['--model', COMPATIBLE.model, '--kill-grace-ms', '1'], 'without --worker-cmd'],
])('scan %j is an error', async (flags, message) => {
  const { status, stderr } = await new Sandbox().run('scan', ...flags);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
