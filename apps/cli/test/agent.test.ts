import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { BIN, BUG, Sandbox, type Ending } from './sandbox.js';

const LAST = 'package main\n\nfunc last(xs []int) int {\n\treturn xs[len(xs)]\n}\n';
const FINDING = {
  ...{ file: 'a.go', quote: 'return xs[len(xs)]', claim: 'The index is past the end.' },
  ...{ runtimeTrigger: 'Any call.', category: 'logic', severity: 'Medium', confidence: 90 },
};
const UPHELD = { verdict: 'upheld', analysis: 'It does.', severity: 'Medium', confidence: 90 };
const SLOW = { timeout: 120_000 };

function ticketIn(text: string): string {
  return /\b[0-9a-f]{6}-[0-9a-f]{8}-\d+\b/.exec(text)?.[0] ?? `no ticket in: ${text}`;
}

function answerTo(task: string, findings: object[]): object {
  const verdicts = [...task.matchAll(/^claim (\d+):/gm)].map(([, id]) => ({
    ...UPHELD,
    id: Number(id),
  }));
  return /^# Task \S+ hunter/.test(task) ? { findings } : { verdicts };
}

function submit(box: Sandbox, task: string, answer: unknown): Promise<Ending> {
  const text = typeof answer === 'string' ? answer : JSON.stringify(answer);
  return box.node([BIN, 'submit', ticketIn(task)], (child) => child.stdin.end(text));
}

describe('next and submit', SLOW, () => {
  it('E4: take a review to its report, past a false quote and a repeat', async () => {
    const box = new Sandbox({ 'a.go': LAST });
    const { stdout: task } = await box.run('next', '--start');
    expect(task).toContain('\treturn xs[len(xs)]');
    expect((await box.run('next')).stdout).toBe(task);
    const junk = await submit(box, task, '{');
    expect([junk.status, junk.stderr]).toEqual([2, expect.stringContaining('is not JSON')]);
    const wrong = await submit(box, task, { findings: [{ ...FINDING, quote: 'xs[99]' }] });
    expect([wrong.status, wrong.stdout]).toEqual([2, expect.stringContaining('findings.0.quote')]);

    const file = join(box.home, 'answer.json');
    writeFileSync(file, JSON.stringify({ findings: [FINDING] }));
    const both = await Promise.all(
      [1, 2].map(() => box.run('submit', ticketIn(wrong.stdout), file)),
    );
    expect(both.map(({ status }) => status)).toEqual([0, 0]);
    expect(both.filter(({ stdout }) => stdout.includes('changed nothing'))).toHaveLength(1);

    let step = await box.run('next');
    while (step.stdout.startsWith('# Task')) {
      expect((await submit(box, step.stdout, answerTo(step.stdout, []))).status).toBe(0);
      step = await box.run('next');
    }
    expect([step.status, step.stdout]).toEqual([1, expect.stringContaining(FINDING.claim)]);
  });

  it('go on in one call with --next, and keep the profile of the start', async () => {
    const box = new Sandbox({ 'a.go': LAST });
    const file = join(box.home, 'answer.json');
    const answer = ({ stdout }: Ending, value: object): Promise<Ending> => {
      writeFileSync(file, JSON.stringify(value));
      return box.run('submit', ticketIn(stdout), file, '--next');
    };
    const first = await box.run('next', '--start', '--adaptive-profile', 'fast');
    expect(first.stdout).toContain('up to 8 times');
    const wrong = await answer(first, {});
    expect([wrong.status, wrong.stdout]).toEqual([2, expect.stringMatching(/^Rejected/)]);
    const second = await answer(wrong, { findings: [FINDING] });
    expect([second.status, second.stdout]).toEqual([0, expect.stringMatching(/^# .*skeptic/)]);
    const last = await answer(second, answerTo(second.stdout, []));
    expect([last.status, last.stdout]).toEqual([1, expect.stringContaining('review is over')]);
  });

  it("give a role's text once to each reader, and keep the judges apart", async () => {
    const box = new Sandbox({ 'a.go': LAST, 'b.go': LAST });
    const hunt = ['--role', 'hunter'];
    const first = await box.run('next', '--start', '--max-source-tokens', '30', ...hunt);
    const answer = ({ stdout }: Ending, findings: object[], flags: string[]): Promise<Ending> =>
      box.node([BIN, 'submit', ticketIn(stdout), '--next', ...flags], (child) =>
        child.stdin.end(JSON.stringify(answerTo(stdout, findings))),
      );
    const second = await answer(first, [FINDING], hunt);
    expect(second.stdout).toMatch(/^# Task \S+ hunter[^]*"b\.go"/);
    const again = await box.run('next', ...hunt);
    const hasRole = ({ stdout }: Ending): boolean => /You are the/.test(stdout);
    expect([first, second, again].map(hasRole)).toEqual([true, false, true]);
    expect((await answer(second, [], hunt)).stdout).toContain("the other role's tasks");
    const judged = await box.run('next', '--role', 'judge');
    expect(judged.stdout).toContain('You are the Skeptic');
    expect((await answer(judged, [], ['--role', 'judge'])).status).toBe(1);
  });

  it('give a long task in pages that hold all of it', async () => {
    const lines = Array.from(
      { length: 2500 },
      (_, at) => `var name${at} = "a value of some length"`,
    );
    const box = new Sandbox({ 'a.go': `package main\n${lines.join('\n')}\n` });
    const outputs = [(await box.run('next', '--start', '--max-source-tokens', '48000')).stdout];
    for (let next; (next = /bug-hunter (look \S+ page \d+)\n$/.exec(outputs.at(-1) ?? ''));) {
      outputs.push((await box.run(...(next[1] ?? '').split(' '))).stdout);
    }
    expect(Math.max(...outputs.map(({ length }) => length))).toBeLessThan(30_000);
    expect(outputs.join('').match(/^var name.*/gm)).toEqual(lines);
    for (const page of outputs)
      expect(page.replace(/<(data-\w+)>.*?<\/\1>/gs, '')).not.toContain('var ');
    expect(outputs.at(-1)).toContain('bug-hunter submit');
    const past = await box.run('look', ticketIn(outputs[0] ?? ''), 'page', '99');
    expect([past.status, past.stderr]).toEqual([2, expect.stringContaining('no such page')]);
  });

  it('review only a change with --base, and say what the model read', async () => {
    const box = new Sandbox({ 'b.go': 'package main\n\nvar untouched = 1\n' });
    for (const step of ['init -b main', 'add .', 'commit -m first']) box.git(...step.split(' '));
    writeFileSync(
      join(box.root, 'a.go'),
      `${LAST}\nfunc top(ys []int) int {\n\treturn ys[len(ys)]\n}\n`,
    );
    const findings = [{ ...FINDING, alsoAt: [{ file: 'a.go', quote: 'ys[len(ys)]' }] }];
    let step = await box.run('next', '--start', '--base', 'main', '--max-source-tokens', '45');
    while (step.stdout.startsWith('# Task')) {
      expect(step.stdout).not.toContain('untouched');
      expect((await submit(box, step.stdout, answerTo(step.stdout, findings))).status).toBe(0);
      step = await box.run('next');
    }
    expect(step.status).toBe(1);
    expect(step.stdout).toMatch(/also at +a\.go:8/);
    expect(step.stdout).toMatch(
      /1 new, 0 unchanged.*a model read 1 whole, 0 in part and 1 not at all/,
    );
  });

  it('I4: stop at a changed or new file, and go on once that is undone', async () => {
    const box = new Sandbox({ 'a.go': LAST });
    const { stdout: task } = await box.run('next', '--start');
    box.write('a.go', `${LAST}\n`);
    const changed = await submit(box, task, { findings: [] });
    expect([changed.status, changed.stderr]).toEqual([2, expect.stringContaining('"a.go"')]);
    box.write('a.go', LAST);
    expect((await submit(box, task, { findings: [] })).status).toBe(0);
    box.write('b.go', LAST);
    expect((await box.run('next')).stderr).toContain('b.go (new)');
    rmSync(join(box.root, 'b.go'));
    const { status, stdout } = await box.run('next', '--format', 'json');
    expect([status, JSON.parse(stdout)]).toMatchObject([0, { status: 'done', verdict: 'clean' }]);
  });

  it('E2: end incomplete when no answer is valid, until a retry', async () => {
    const box = new Sandbox({ 'a.go': LAST });
    let last = await box.run('next', '--start');
    for (const status of [2, 2, 2, 3]) {
      last = await submit(box, last.stdout, {});
      expect(last.status).toBe(status);
    }
    expect((await box.run('next')).status).toBe(3);
    await submit(box, (await box.run('next', '--retry')).stdout, { findings: [] });
    expect((await box.run('next')).status).toBe(0);
  });
});

describe('mcp', SLOW, () => {
  it('lets the official client drive a review to its end, inside one folder', async () => {
    const box = new Sandbox({ 'app/a.go': LAST, 'app/web.js': BUG, 'secret.go': 'func hid() {}' });
    box.git('init');
    symlinkSync(box.root, join(box.root, 'app/up'), 'junction');
    const client = new Client({ name: 'test', version: '1' });
    const errors: Error[] = [];
    client.onerror = (error): void => void errors.push(error);
    const server = { command: process.execPath, args: [BIN, 'mcp', 'app'], cwd: box.root };
    await client.connect(
      new StdioClientTransport({ ...server, env: box.env as Record<string, string> }),
    );
    onTestFinished(() => client.close());
    const call = async (name: string, input: Record<string, unknown> = {}): Promise<string> => {
      const { content } = await client.callTool({ name, arguments: input });
      return (content as { text: string }[])[0]?.text ?? '';
    };

    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('read_symbol');
    for (const path of ['..', 'up/secret.go', box.home]) {
      expect(await call('scan', { paths: [path] })).toContain('lies outside');
    }
    expect(await call('scan')).toContain('command-injection');
    let step = await call('start_review');
    const ticket = ticketIn(step);
    expect(await call('search', { ticket, text: 'func ' })).toMatch(/\na\.go:3[^\n]*\n<\/data/);
    expect(await call('search', { ticket, text: 'hid' })).toContain('Nothing was found');
    while (step.startsWith('# Task')) {
      const answer = answerTo(step, [FINDING]);
      expect(await call('submit_answer', { ticket: ticketIn(step), answer })).toMatch(/^Accepted/);
      step = await call('next_task');
    }
    expect(JSON.parse(await call('findings'))).toMatchObject({
      complete: true,
      findings: [
        { file: 'web.js', status: 'confirmed' },
        { file: 'a.go', status: 'confirmed' },
      ],
    });
    expect(errors).toEqual([]);
  });
});
