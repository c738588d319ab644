import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { TOKEN, openPullRequest, workflowCommands } from './pull-request.js';
import { BUG, CLEAN } from './sandbox.js';

const COMMENT = ['comment', '--report', 'report.json'];

describe('comment', () => {
  it('posts from the Actions environment or from flags, and says when it cannot', async () => {
    const { box, github } = await openPullRequest({ 'a.js': CLEAN }, { 'a.js': BUG });
    box.env['GITHUB_TOKEN'] = TOKEN;
    await box.run('scan', '--format', 'json', '--output', 'report.json');
    const hostile = '::error::x\n::stop-commands::y ##[error]z\u001b[2J';
    const report = JSON.parse(readFileSync(join(box.root, 'report.json'), 'utf8'));
    report.findings[0].claim = report.findings[0].trace[0].code = hostile;
    box.write('report.json', JSON.stringify(report));

    const dry = await box.run(...COMMENT, '--dry-run');
    expect(dry).toMatchObject({ status: 0, stdout: expect.stringContaining('--- on a.js:5') });
    expect(github.posts).toBe(0);

    github.faults.push({ on: /^POST/, reply: { status: 403, body: { message: hostile } } });
    const readOnly = await box.run(...COMMENT);
    expect(readOnly).toMatchObject({ status: 3, stdout: dry.stdout });
    expect(readOnly.stderr).toContain('pull-requests: write');

    github.faults.push({ on: /./, reply: { status: 400, body: { message: hostile } } });
    const failed = await box.run(...COMMENT);
    expect(failed.status).toBe(2);
    for (const log of [dry.stdout, readOnly.stderr, failed.stderr]) {
      expect(log).toContain('stop-commands');
      expect(log).not.toContain('\u001b');
      expect(workflowCommands(log)).toEqual([]);
    }

    const scanned = github.head;
    github.head = 'b'.repeat(40);
    expect(await box.run(...COMMENT)).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("not the pull request's head"),
    });
    github.head = scanned;
    expect((await box.run(...COMMENT)).stdout).toMatch(/^Posted a review.* 1 inline/);
    expect(github.comments).toMatchObject([{ path: 'a.js', line: 5 }]);

    const unusable = { GITHUB_REPOSITORY: 'x', GITHUB_API_URL: 'x', GITHUB_TOKEN: 'x' };
    Object.assign(box.env, unusable, { GITHUB_EVENT_PATH: '' });
    const flags = ['--repo=acme/shop', '--pr=7', `--token=${TOKEN}`, `--api-url=${github.url}/`];
    expect((await box.run(...COMMENT, ...flags)).stdout).toMatch(/^Nothing new/);
  });

  it('names what is missing, before any request', async () => {
    const { box, github } = await openPullRequest({ 'a.js': BUG }, { 'a.js': CLEAN });
    const refusal = async (message: RegExp): Promise<void> =>
      expect(await box.run(...COMMENT)).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(message),
      });
    box.write('report.json', '{"version":"2.1.0"}');
    await refusal(/report\.json is not valid.*\nhint: .*--format json/);
    await box.run('scan', '--format', 'json', '--output', 'report.json');
    await refusal(/No GitHub token.*\nhint: Set GITHUB_TOKEN/);
    box.write('../event.json', '{"ref":"refs/heads/main"}');
    await refusal(/No pull request.*\nhint: Pass --pr/);
    box.env['GITHUB_REPOSITORY'] = '';
    await refusal(/No repository/);
    expect(github.requests).toEqual([]);
  });
});
