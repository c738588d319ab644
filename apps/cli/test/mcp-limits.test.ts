import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { reportProgress } from '../src/agent/mcp-progress.js';
import { BIN, BUG, Sandbox } from './sandbox.js';

const files = (count: number, name: string, text: string): [string, string][] =>
  Array.from({ length: count }, (_, at) => [name.replace('N', String(at)), text]);

test('a large scan tells of its progress, gives its verdict first, and pages the rest', async () => {
  const others = files(500, 'native/a-long-name-of-a-file-N.rs', 'fn main() {}\n');
  const box = new Sandbox(Object.fromEntries([...files(80, 'route-N.js', BUG), ...others]));
  const client = new Client({ name: 'test', version: '1' });
  const server = { command: process.execPath, args: [BIN, 'mcp', box.root] };
  await client.connect(
    new StdioClientTransport({ ...server, env: box.env as Record<string, string> }),
  );
  onTestFinished(() => client.close());
  const heard: { progress: number; message?: string }[] = [];
  const call = async (name: string, input = {}): Promise<string> => {
    const options = { onprogress: (news: (typeof heard)[number]) => void heard.push(news) };
    const { content } = await client.callTool({ name, arguments: input }, undefined, options);
    const text = (content as { text: string }[])[0]?.text ?? '';
    expect(text.length).toBeLessThan(25_000);
    return text;
  };

  const scan = await call('scan');
  expect(scan).toMatch(/^Verdict: \w+\n.*80 findings/);
  expect(scan).toMatch(/Not analysed[^]*and \d+ more lines/);
  const [, rest] = /Not shown: (\d+) more findings\. Call findings/.exec(scan) ?? [];
  expect(scan.match(/command-injection/g)).toHaveLength(80 - Number(rest));
  expect(heard.map(({ message }) => message)).toContain('Following data flow');
  expect(heard.map(({ progress }) => progress)).toEqual(heard.map((_, at) => at + 1));

  const paged = new Set<string>();
  for (let offset: number | null = 0; offset !== null;) {
    const page = JSON.parse(await call('findings', { offset, limit: 100 }));
    for (const { file } of page.findings) paged.add(file);
    offset = page.nextOffset;
  }
  expect(paged.size).toBe(80);
  expect(scan).toContain('GET /café (public)');

  const handlers = new Set<string>();
  for (let offset: number | null = 0; offset !== null;) {
    const input = { offset, limit: 100, details: true, access: ['public'] };
    const page = JSON.parse(await call('routes', input));
    expect(page).toMatchObject({ total: 80, access: { public: 80 }, unreadFiles: 500 });
    expect(page.entryPoints.length).toBeLessThan(80);
    for (const { handler } of page.entryPoints) handlers.add(handler.file);
    offset = page.nextOffset;
  }
  expect(handlers.size).toBe(80);
  expect(JSON.parse(await call('routes', { paths: ['route-7.js'] })).entryPoints).toMatchObject([
    { method: 'GET', path: '/café', access: 'public', handler: { file: 'route-7.js', line: 4 } },
  ]);
  expect(JSON.parse(await call('routes', { kind: ['job'] }))).toMatchObject({
    notes: ['The filters leave none of 80 entry points.'],
    entryPoints: [],
  });
});

test('a long stage is told of again, until the call ends', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const heard: string[] = [];
  const { onProgress, stop } = reportProgress((count, text) => heard.push(`${count} ${text}`));
  for (const done of [0, 7]) onProgress({ type: 'stage', stage: 'read', done, total: 9 });
  vi.advanceTimersByTime(5000);
  stop();
  vi.advanceTimersByTime(60_000);
  expect(heard).toEqual(['1 Reading files 0/9', '2 Reading files 7/9']);
});
