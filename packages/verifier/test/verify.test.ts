import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { readVerificationPlan, verificationReportSchema, verify } from '../src/index.js';
import { shorten } from '../src/output.js';
import { exit, node, project, runChecks, type Checks } from './project.js';

const HANG = 'setInterval(() => {}, 1000)';

describe('limits', () => {
  it('V1: passes arguments as they are, in the given folder', async () => {
    const root = project({ 'a/b/file': '' });
    const command = node('console.log(process.cwd(), process.argv[1])', '$HOME; *');
    const report = await runChecks([{ id: 'a', command, cwd: '.\\a\\b' }], { root });
    expect(report.checks[0]?.stdout.trim()).toBe(`${join(root, 'a/b')} $HOME; *`);
    expect(verificationReportSchema.parse(report)).toEqual(report);
  });

  it.each(['..', 'link', 'missing'])('V1: runs nothing when a cwd is %s', async (cwd) => {
    const root = project();
    symlinkSync(project(), join(root, 'link'), 'junction');
    const checks = [
      { id: 'a', command: node('fs.writeFileSync("ran", "")') },
      { id: 'b', command: exit(0), cwd },
    ];
    await expect(runChecks(checks, { root })).rejects.toThrow('checks[1].cwd');
    expect(existsSync(join(root, 'ran'))).toBe(false);
  });

  it('V1: inherits no secret, and masks one that is printed', async () => {
    const secret = 'made-up-value';
    const root = project({ saved: secret });
    const command = node('console.log(Object.keys(process.env), fs.readFileSync("saved", "utf8"))');
    const env = { PATH: process.env['PATH'], MY_TOKEN: secret, DATABASE_URL: 'x' };
    const report = await runChecks([{ id: 'a', command, env: { MODE: 'on' } }], { root, env });
    expect(report.checks[0]?.stdout).toMatch(/MODE.*\*{13}/s);
    expect(JSON.stringify(report)).not.toMatch(/MY_TOKEN|DATABASE_URL|made-up/);
  });

  it.skipIf(process.platform === 'win32')('V1: a timeout leaves no child process', async () => {
    const script = `process.on('SIGTERM', () => {});
      for (const detached of [false, true]) {
        console.log(String(child_process.spawn('sleep', ['60'], { detached }).pid));
      }
      console.log(String(process.pid)); ${HANG}`;
    let pids: string[] = [];
    // A loaded machine may need longer to start the children.
    for (let timeoutMs = 1000; pids.length < 3 && timeoutMs < 30_000; timeoutMs *= 3) {
      const { checks } = await runChecks([{ id: 'a', command: node(script), timeoutMs }]);
      expect(checks[0]?.status).toBe('TIMEOUT');
      pids = checks[0]?.stdout.match(/\d+/g) ?? [];
    }
    expect(pids).toHaveLength(3);
    const states = () => spawnSync('ps', ['-o', 'stat=', '-p', pids.join()]).stdout.toString();
    await vi.waitFor(() => expect(states()).not.toMatch(/^\s*[^Z\s]/m), 10_000);
  });

  it('V1: cuts a timeout to the total budget, and skips the rest at no cost', async () => {
    let clock = 0;
    const report = await runChecks(
      [
        { id: 'a', command: node(HANG) },
        { id: 'b', command: exit(0), required: true, confidenceOnFail: -20 },
      ],
      { totalBudgetMs: 50, now: () => clock, onCheck: () => (clock += 50) },
    );
    expect(report).toMatchObject({
      ok: false,
      checks: [{ status: 'TIMEOUT' }, { status: 'SKIPPED_BUDGET', confidenceDelta: 0 }],
      summary: { timeout: 1, skippedBudget: 1, requiredFailures: 1 },
    });
  });

  it('V1: keeps both ends of long output, and ends only a runaway', async () => {
    const { checks } = await runChecks(
      [
        { id: 'long', command: node('console.log("first", "é ".repeat(1e5), "last")') },
        {
          id: 'flood',
          command: node('(function f() { process.stdout.write(Buffer.alloc(1e6, 10), f) })()'),
        },
      ],
      { maxOutputBytes: 100 },
    );
    expect(checks).toMatchObject([
      { status: 'PASS', outputTruncated: true, stdout: expect.stringMatching(/^first.*last/s) },
      { status: 'ERROR', errorCode: 'output-limit' },
    ]);
  });

  it('V1: shortened output fits its limit and splits no character', () => {
    const fits = fc.property(fc.string({ unit: 'grapheme' }), fc.nat(40), (text, limit) => {
      const short = shorten(text, limit);
      expect(Buffer.byteLength(short)).toBeLessThanOrEqual(limit);
      if (!text.includes('\ufffd')) expect(short).not.toContain('\ufffd');
    });
    fc.assert(fits, { seed: 1 });
  });

  it('stops when aborted', async () => {
    const running = runChecks([{ id: 'a', command: node(HANG) }], {
      signal: AbortSignal.timeout(50),
    });
    await expect(running).rejects.toMatchObject({ name: 'TimeoutError' });
  });
});

describe('the verdict', () => {
  const pass = { id: 'pass', command: exit(0), kind: 'test', required: true } as const;
  const fail = { id: 'fail', command: exit(1), kind: 'typecheck' } as const;
  const requiredKinds = ['typecheck'];
  it.each<[string, Checks, object, boolean]>([
    ['an optional failure', [pass, fail], { required: true }, true],
    ['a required failure', [{ ...fail, required: true }], {}, false],
    ['a missing program', [{ ...pass, command: ['./absent'] }], {}, false],
    ['no check', [], {}, true],
    ['no check, when required', [], { required: true }, false],
    ['only an optional failure, when required', [fail], { required: true }, false],
    ['a missing kind', [pass], { requiredKinds }, true],
    ['a missing kind, when required', [pass], { requiredKinds, required: true }, false],
    ['a failing kind, when required', [pass, fail], { requiredKinds, required: true }, false],
  ])('V2: %s', async (_, checks, options, ok) => {
    const report = await runChecks(checks, options);
    expect([report.ok, report.failures.length === 0]).toEqual([ok, ok]);
  });

  it('V2: without a plan nothing runs, and a required verification fails', async () => {
    const report = await verify(undefined, { root: project(), env: {}, required: true });
    expect(report).toMatchObject({ ok: false, checks: [] });
  });
});

describe('plan files', () => {
  const check = { id: 'a', command: ['node'] };
  it.each([
    [[{ id: 'a', command: 'npm test' }], 'checks[0].command: must be an array'],
    [[{ id: 'a', command: ['a\0'] }], 'checks[0].command[0]'],
    [[check, check], 'checks[1].id'],
    [[{ ...check, kind: 'tests' }], 'checks[0].kind'],
    [[{ ...check, timeoutMs: 0 }], 'checks[0].timeoutMs'],
    [[{ ...check, env: { my_token: 'x' } }], 'checks[0].env.my_token'],
  ])('names the file and the field of %j', (checks, field) => {
    const root = project({
      'plan.json': `\ufeff${JSON.stringify({ schemaVersion: 1, checks })}\r\n`,
    });
    const read = () => readVerificationPlan(join(root, 'plan.json'));
    expect(read).toThrow(`plan.json is not valid: ${field}`);
  });

  it('runs the sample plan as it is', async ({ skip }) => {
    const path = '../../../../shared/data/protocol-samples/verification-plan.json';
    const sample = fileURLToPath(new URL(path, import.meta.url));
    skip(!existsSync(sample), 'the protocol samples are absent');
    const report = await runChecks(readVerificationPlan(sample).checks);
    expect(report.checks).toMatchObject([{ id: 'node-runtime', status: 'PASS' }]);
    expect(readFileSync(sample, 'utf8')).toContain('"supports"');
  });
});
