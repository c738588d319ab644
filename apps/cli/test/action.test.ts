import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ACTION, runAction } from './action-runner.js';
import { openPullRequest, workflowCommands } from './pull-request.js';
import { BUG, CLEAN } from './sandbox.js';

const RUNNER = "const { exec } = require('child_process');\nexports.run = (line) => exec(line);\n";
const route = (argument: string): string => `const { run } = require('./runner');
require('express')().get('/run', (req, res) => res.json(run(${argument})));
`;

describe.skipIf(process.platform === 'win32')('the GitHub Action', () => {
  it('posts what a pull request adds, once, and fails the job', async () => {
    const { box, github, event, push } = await openPullRequest(
      { 'old.js': BUG, 'runner.js': RUNNER, 'route.js': route("'uptime'") },
      { 'new.js': BUG.replace('cmd', 'line'), 'route.js': route('req.query.line') },
    );
    const first = await runAction(box, event);
    expect(first, first.log).toMatchObject({ status: 1, outputs: { 'exit-code': '1' } });
    expect(github.comments).toMatchObject([{ path: 'new.js', line: 5 }]);
    expect(github.reviews[0]?.body).toContain('runner.js:2');
    expect(github.reviews[0]?.body).not.toContain('old.js');
    expect(first.summary).toContain('new.js:5');
    expect(JSON.parse(readFileSync(first.outputs['sarif']!, 'utf8')).version).toBe('2.1.0');
    expect(box.git('status', '--porcelain', '--ignored')).toBe('');

    push({ 'new.js': '\n'.repeat(5) + BUG.replace('cmd', 'line') });
    const second = await runAction(box, event, { 'fail-on': 'none' });
    expect(second).toMatchObject({ status: 0, log: expect.stringContaining('Nothing new') });
    expect(github.posts).toBe(1);
  });

  it("warns with a fork's token, and lets no text or input become a command", async () => {
    const name = '::warning::##[error]$(touch ran).js';
    const { box, github, event } = await openPullRequest(
      { 'a.js': CLEAN },
      { [name]: BUG.replace('cmd);', 'cmd); // ##[error]x') },
    );
    github.readOnly = true;
    const inputs = { args: '--exclude=$(touch ran)\n', author: 'a"; touch ran; "' };
    const { status, log, summary } = await runAction(box, event, inputs);
    expect(status, log).toBe(1);
    expect(workflowCommands(log)).toEqual([
      expect.stringMatching(/^::warning title=Bug Hunter::The review was not posted/),
      expect.stringMatching(/^::error title=Bug Hunter::There are findings/),
    ]);
    expect(summary).toContain('command-injection');
    expect(existsSync(join(box.root, 'ran'))).toBe(false);
    expect(ACTION.runs.steps.filter(({ run }) => run.includes('${{'))).toEqual([]);
  });

  it('scans everything on a push, and posts nothing', async () => {
    const { box, github } = await openPullRequest({ 'old.js': BUG }, { 'a.js': CLEAN });
    const { status, summary } = await runAction(box, { ref: 'refs/heads/main' });
    expect([status, github.requests]).toEqual([1, []]);
    expect(summary).toContain('old.js:5');
  });

  it('fails the job for an incomplete scan, and still gives its alerts for the upload', async () => {
    const { box } = await openPullRequest({ 'old.js': BUG }, { 'a.rs': 'fn main() {}\n' });
    const inputs = { 'fail-on': 'none', args: '--strict' };
    const { status, outputs } = await runAction(box, { ref: 'refs/heads/main' }, inputs);
    const [run] = JSON.parse(readFileSync(outputs['sarif']!, 'utf8')).runs;
    expect([status, run.invocations[0].executionSuccessful]).toEqual([3, true]);
    expect(run.results).toMatchObject([
      { ruleId: 'command-injection' },
      { ruleId: 'incomplete-scan' },
    ]);
  });

  it('names the cure for a bad input, a shallow clone or the wrong commit', async () => {
    const { box, github, event } = await openPullRequest({ 'a.js': CLEAN }, { 'b.js': BUG });
    const stops = async (message: string, inputs = {}): Promise<void> =>
      expect(await runAction(box, event, inputs)).toMatchObject({
        status: 2,
        log: expect.stringContaining(message),
      });
    await stops('must be true or false', { comment: 'yes' });
    await stops('names no folder', { 'working-directory': 'absent' });
    await stops('Allowed choices', { 'fail-on': 'severe' });

    box.git('clone', '-q', '--depth=1', '--bare', `file://${box.root}`, '../shallow.git');
    box.git('switch', '-q', 'main');
    await stops('ref: ${{ github.event.pull_request.head.sha }}');
    for (const name of ['.git', 'a.js']) rmSync(join(box.root, name), { recursive: true });
    box.git('clone', '-q', `file://${box.home}/shallow.git`, '.');
    await stops('git fetch');
    expect(github.requests).toEqual([]);
  });
});
