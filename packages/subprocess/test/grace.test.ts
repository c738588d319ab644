import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { run } from '../src/index.js';

const CHILD = `
  const { spawn } = require('node:child_process');
  const { pid } = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 90000)'], {
    detached: true,
    stdio: 'ignore',
  });
  process.on('SIGTERM', () => { console.log(pid); process.exit(7); });
  require('node:fs').writeFileSync('ready', '');
`;

function lives(pid: number): boolean {
  try {
    return !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

test.runIf(process.platform === 'linux')(
  'a child that leaves in its grace period leaves no detached process behind',
  async () => {
    const cwd = mkdtempSync(join(tmpdir(), 'subprocess-'));
    onTestFinished(() => {
      vi.useRealTimers();
      rmSync(cwd, { recursive: true, force: true });
    });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const limits = { timeoutMs: 1e8, killGraceMs: 1e8 };
    const running = run([process.execPath, '-e', CHILD], { cwd, env: {}, ...limits });
    await vi.waitFor(() => expect(existsSync(join(cwd, 'ready'))).toBe(true), 60_000);
    vi.advanceTimersByTime(1e8);
    const { outcome, exitCode, stdout } = await running;
    expect([outcome, exitCode]).toEqual(['timed-out', 7]);
    expect(stdout.toString()).toMatch(/^\d+\n$/);
    await vi.waitFor(() => expect(lives(Number(stdout))).toBe(false), 30_000);
  },
);
