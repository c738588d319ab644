import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { findExecutable, run } from '../src/index.js';
import type { RunOptions, RunResult } from '../src/index.js';

const cwd = mkdtempSync(join(tmpdir(), 'subprocess-'));
afterAll(() => rmSync(cwd, { recursive: true, force: true }));
const base: RunOptions = { cwd, env: {}, timeoutMs: 60_000 };

function node(
  script: string,
  options: Partial<RunOptions> = {},
  args: string[] = [],
): Promise<RunResult> {
  return run([process.execPath, '-e', script, '--', ...args], { ...base, ...options });
}

function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    if (process.platform === 'linux')
      return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
    return !spawnSync('/bin/ps', ['-o', 'stat=', '-p', `${pid}`]).stdout.includes('Z');
  } catch {
    return false;
  }
}

async function expectEnded(printed: Buffer): Promise<void> {
  const pid = Number(printed.toString());
  expect(pid).toBeGreaterThan(1);
  await vi.waitFor(() => expect(isAlive(pid)).toBe(false), 10_000);
}

describe('run', () => {
  it('V1: arguments arrive as they are, with no shell', async () => {
    const args = ['$(id)', '*', 'a; b', ...fc.sample(fc.string(), { seed: 1, numRuns: 100 })];
    const { stdout } = await node('console.log(JSON.stringify(process.argv.slice(1)))', {}, args);
    expect(JSON.parse(stdout.toString())).toEqual(args);
  });

  it('V1: nothing of the environment is inherited', async () => {
    vi.stubEnv('SECRET', 'x');
    const { stdout } = await node('console.log(process.env.SECRET, process.env.GIVEN)', {
      env: { GIVEN: 'y' },
    });
    vi.unstubAllEnvs();
    expect(stdout.toString()).toMatch(/^undefined y/);
  });

  it('passes on stdin, both streams and the exit code', async () => {
    const script = 'process.stdin.pipe(process.stdout); console.error("e"); process.exitCode = 7';
    const result = await node(script, { stdin: 'é'.repeat(300_000) });
    expect([result.outcome, result.exitCode, result.stdout.length]).toEqual(['exited', 7, 600_000]);
    expect(result.stderr.toString()).toBe('e\n');
  });

  it('lets a child leave its input unread', async () => {
    expect((await node('0', { stdin: Buffer.alloc(4_000_000) })).exitCode).toBe(0);
  });

  it('V1: output stops at the limit, and exactly the limit is allowed', async () => {
    const flood = await node('setInterval(() => console.log("x".repeat(999)))', {
      maxOutputBytes: 5000,
    });
    expect([flood.outcome, flood.stdout.length]).toEqual(['output-limit', 5000]);
    expect((await node('console.log("abc")', { maxOutputBytes: 4 })).outcome).toBe('exited');
  });

  it('starts nothing when it is already aborted', async () => {
    const result = await node('fs.writeFileSync("ran", "")', { signal: AbortSignal.abort() });
    expect([result.outcome, existsSync(join(cwd, 'ran'))]).toEqual(['aborted', false]);
  });

  it.each([
    [[], {}, 'invalid-command'],
    [['x'], { timeoutMs: NaN }, 'invalid-command'],
    [['x'], { cwd: join(cwd, 'none') }, 'invalid-command'],
    [['no-such-program'], {}, 'command-not-found'],
    [['./no-such-program'], {}, 'command-not-found'],
    [[process.execPath, 'a\0b'], {}, 'command-not-started'],
  ])('refuses %j with %j', async (argv, options, code) => {
    await expect(run(argv, { ...base, ...options })).rejects.toMatchObject({ code });
  });
});

describe.skipIf(process.platform === 'win32')('process trees', () => {
  it('V1: a timeout ends the whole tree, even one that ignores SIGTERM', async () => {
    const script = 'trap "" TERM; sleep 200 & echo $!; wait';
    const result = await run(['sh', '-c', script], { ...base, timeoutMs: 1500 });
    expect(result.outcome).toBe('timed-out');
    await expectEnded(result.stdout);
  });

  it('an abort ends a grandchild that has its own session', async () => {
    const stop = new AbortController();
    const script = `const { pid } = child_process.spawn('/bin/sleep', ['200'], { detached: true });
      fs.writeFileSync('pid', String(pid)); fs.writeFileSync('ready', '')`;
    const running = node(script, { signal: stop.signal });
    await vi.waitFor(() => expect(existsSync(join(cwd, 'ready'))).toBe(true), 30_000);
    stop.abort();
    expect((await running).outcome).toBe('aborted');
    await expectEnded(readFileSync(join(cwd, 'pid')));
  });

  it('ends what a finished child left running', async () => {
    const result = await run(['sh', '-c', 'sleep 200 & echo $!'], base);
    expect([result.outcome, result.exitCode]).toEqual(['exited', 0]);
    await expectEnded(result.stdout);
  });

  it('never finds a program through a relative folder, or in the one to avoid', async () => {
    const [repository, links] = [join(cwd, 'repository'), join(cwd, 'links')];
    for (const folder of [repository, links]) mkdirSync(folder);
    writeFileSync(join(repository, 'tool'), '#!/bin/sh\n', { mode: 0o755 });
    symlinkSync(join(repository, 'tool'), join(links, 'tool'));
    expect(findExecutable('tool', { PATH: links })).toBe(join(links, 'tool'));
    expect(findExecutable('tool', { PATH: `${links}:${repository}` }, repository)).toBeUndefined();
    const relative = run(['tool'], { ...base, cwd: repository, env: { PATH: '.:' } });
    await expect(relative).rejects.toMatchObject({ code: 'command-not-found' });
  });
});
