import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { importScan } from '@bug-hunter/benchmark';
import { reportSchema } from '@bug-hunter/contracts';
import { renderReport } from '@bug-hunter/reporters';
import { renderEstimate } from '@bug-hunter/reporters/internal';
import { describe, expect, it, onTestFinished } from 'vitest';
import { budgetedReviewer, estimate, modelWorker } from '../src/index.js';
import type { BudgetOptions, ScanResult } from '../src/index.js';
import { BUG, CLEAN, Project, outcomes } from './project.js';
import { GO } from './worker-project.js';

const FILES = { 'a.go': GO, 'b.go': GO, 'c.go': GO };
const MODEL = 'openai-compatible/coder';
/** Each reply bills 1,000 tokens in and 50 out, and each call reserves 100: $0.05 and $0.10. */
const prices = [{ input: 0, output: 1000 }];

type Script = (body: string) => object | 'drop';

async function modelServer(
  script: Script,
  tokensIn = 1000,
): Promise<{ url: string; received: string[] }> {
  const received: string[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    received.push(body);
    const answer = script(body);
    if (answer === 'drop') return void request.socket.destroy();
    const message = { role: 'assistant', content: JSON.stringify(answer) };
    const usage = {
      prompt_tokens: tokensIn,
      completion_tokens: 50,
      prompt_tokens_details: { cached_tokens: 600 },
    };
    response.end(JSON.stringify({ choices: [{ message, finish_reason: 'stop' }], usage }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, received };
}

function reply(body: string, verdict: string): object {
  const file = /[abc]\.go/.exec(body)?.[0];
  const quote = 'return xs[len(xs)]';
  const bug = {
    ...{ file, quote, claim: 'The index is past the end.', runtimeTrigger: 'any call' },
    ...{ category: 'logic', severity: 'Critical', confidence: 90 },
  };
  const judgement = { id: 1, analysis: 'Read it.', verdict, counterEvidence: [{ file, quote }] };
  return body.includes('counterEvidence')
    ? { verdicts: [{ ...judgement, severity: 'High', confidence: 90 }] }
    : { findings: [bug] };
}

async function bench(script: Script = (body) => reply(body, 'upheld')) {
  const project = new Project(FILES);
  const server = await modelServer(script);
  const model = modelWorker({ model: MODEL, baseUrl: server.url, env: {}, maxOutputTokens: 100 });
  const scan = async (budget: BudgetOptions, resume?: true): Promise<ScanResult> => {
    const reviewer = { ...(await budgetedReviewer(model, budget)), concurrency: 8, backoffMs: 0 };
    return project.scan({ reviewer, resume, chunkSize: 1, threads: 1, cache: false });
  };
  return { project, server, scan };
}

const statuses = ({ report }: ScanResult): string[] =>
  report.findings.map(({ file, status }) => `${file} ${status}`);

describe('a capped review', () => {
  it('judges the first chunk in full, lists the rest, and goes on under a higher cap', async () => {
    const { server, scan } = await bench();
    const capped = await scan({ maxCostUsd: 0.25, prices });
    expect(server.received).toHaveLength(4);
    expect(statuses(capped)).toEqual(['b.go needs-review', 'a.go confirmed']);
    expect(outcomes(capped)).toEqual({
      'a.go': 'scanned',
      'b.go': 'failed budget-exhausted',
      'c.go': 'failed budget-exhausted',
    });
    expect(capped.verdict).toBe('incomplete');
    expect(capped.report.incompleteReasons[0]).toContain('--max-cost leaves $0.05');
    expect(renderReport(capped.report, 'pretty')).toMatch(/total +4 +4,000 +2,400 +200 +\$0\.20/);

    expect((await scan({ prices }, true)).verdict).toBe('incomplete');
    expect(server.received).toHaveLength(4);

    const { report } = await scan({ maxCostUsd: 5, prices }, true);
    expect(report.complete).toBe(true);
    const calls = server.received.length;
    expect(new Set(server.received).size).toBe(calls);
    expect(reportSchema.parse(report).run.usage).toMatchObject({
      total: { calls, costUsd: calls / 20 },
      confirmedBugs: 3,
      perConfirmedBug: { tokens: (calls * 1050) / 3 },
    });
    expect(importScan({ file: 'report.json', content: JSON.stringify(report) })).toMatchObject({
      ...{ inputTokens: calls * 1000, outputTokens: calls * 50, costUsd: calls / 20 },
      tool: { model: MODEL },
    });
  });

  it('withdraws an unjudged claim when the resumed review disproves it', async () => {
    const { scan } = await bench((body) => reply(body, 'disproved'));
    expect(statuses(await scan({ maxCostUsd: 0.1, prices }))).toEqual(['a.go needs-review']);
    expect(statuses(await scan({ maxCostUsd: 5, prices }, true))).toEqual(
      Object.keys(FILES).map((file) => `${file} dismissed`),
    );
  });

  it('keeps a lost call charged at its reservation across a resume', async () => {
    const { server, scan } = await bench(() => 'drop');
    await scan({ maxCostUsd: 0.15, prices });
    const { report } = await scan({ maxCostUsd: 0.15, prices }, true);
    expect(server.received).toHaveLength(1);
    expect(report.run.usage?.total).toMatchObject({ calls: 1, unmeasuredCalls: 1, costUsd: 0.1 });
  });

  it('refuses a cost cap for a model of unknown price before anything is read', async () => {
    const { project, scan } = await bench();
    await expect(scan({ maxCostUsd: 1 })).rejects.toMatchObject({ code: 'unknown-price' });
    expect(existsSync(join(project.root, '.bug-hunter'))).toBe(false);
  });
});

it('packs smaller chunks under a small cap, and keeps them when it is raised', async () => {
  const files = Array.from({ length: 12 }, (_, at) => [`f${at}.go`, GO.repeat(60)] as const);
  const project = new Project(Object.fromEntries(files));
  const server = await modelServer(() => ({ findings: [] }), 2200);
  const model = modelWorker({ model: MODEL, baseUrl: server.url, env: {}, maxOutputTokens: 100 });
  const scan = async (maxTotalTokens: number, resume?: true): Promise<ScanResult> =>
    project.scan({
      reviewer: await budgetedReviewer(model, { maxTotalTokens }),
      resume,
      cache: false,
    });
  const { files: counts } = (await scan(20_000)).report.summary;
  expect(counts.scanned).toBeGreaterThan(0);
  expect(counts.failed).toBeGreaterThan(0);
  expect((await scan(10_000_000, true)).verdict).toBe('clean');
  expect(server.received).toHaveLength(12);
});

describe('an estimate', () => {
  it('counts each depth with no key, and leaves the last results alone', async () => {
    const project = new Project({ 'app.js': BUG, 'add.js': CLEAN.repeat(200) });
    await project.scan();
    const saved = (): string => readFileSync(join(project.root, '.bug-hunter/report.json'), 'utf8');
    const before = saved();
    const model = modelWorker({ model: 'anthropic/claude-haiku-4-5', env: {} });
    const { artifact: full } = await estimate({
      ...project.options,
      model,
      reviewer: { depth: 'full' },
    });
    const { artifact: routes } = await estimate(project.options);
    expect([routes.depth, routes.least.inputTokens < full.least.inputTokens]).toEqual([
      'routes',
      true,
    ]);
    const { artifact: few } = await estimate({
      ...project.options,
      reviewer: { depth: 'findings' },
    });
    expect(full.roles.slice(0, 2)).toMatchObject([{ role: 'hunter' }, { role: 'skeptic' }]);
    expect(full.least.costUsd).toBeCloseTo(full.least.inputTokens / 1e6, 9);
    expect(full.least.inputTokens - few.least.inputTokens).toBeGreaterThan(full.sourceTokens);
    expect(few.least.costUsd).toBeNull();
    expect(renderEstimate(few)).toContain('at an unknown price');
    expect(saved()).toBe(before);
  });
});
