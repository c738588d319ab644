import { describe, expect, it } from 'vitest';
import { at, setUp } from './github-setup.js';
import { MockGitHub, TOKEN, type Reply } from './mock-github.js';

const BAD_GATEWAY: Reply = { status: 502, body: { message: 'Server Error' } };

describe('a failed post', () => {
  it.each([
    { reply: BAD_GATEWAY, stored: true, posts: 1 },
    { reply: 'drop' as const, stored: true, posts: 1 },
    { reply: BAD_GATEWAY, stored: false, posts: 2 },
  ])('ends with exactly one review: %j', async ({ posts, ...fault }) => {
    const { github, post } = await setUp();
    github.faults.push({ on: /^POST/, ...fault });
    expect(await post([at(340)])).toMatchObject({ outcome: 'posted', url: expect.any(String) });
    expect([github.posts, github.reviews.length, github.comments.length]).toEqual([posts, 1, 1]);
  });

  it('is not mistaken for an earlier review, or for a forged one', async () => {
    const { github, post } = await setUp();
    await post([at(340)]);
    const body = (await post([at(341)], { dryRun: true })).review?.body ?? '';
    github.reviews.push({ user: { login: 'mallory' }, body });
    github.faults.push({ on: /^POST/, reply: BAD_GATEWAY });
    await post([at(341)]);
    expect(github.comments.map(({ line }) => line)).toEqual([340, 341]);
  });

  it('gives up after four tries', async () => {
    const { github, post } = await setUp();
    github.faults.push(...Array(9).fill({ on: /^POST/, reply: BAD_GATEWAY }));
    await expect(post([at(340)])).rejects.toThrow(/answered 502 to POST/);
    expect(github.posts).toBe(4);
  });

  it('moves to the summary when GitHub refuses a line after all', async () => {
    const { github, post, notes } = await setUp();
    github.faults.push({ on: /files$/, then: () => (github.files = []) });
    expect((await post([at(340)])).counts).toMatchObject({ inline: 0, inSummary: 1 });
    expect(github.reviews).toMatchObject([{ body: expect.stringContaining('.ts:340') }]);
    expect(notes).toEqual([expect.stringContaining('Line could not be resolved')]);
  });

  it("hands the review back when the token is a fork's", async () => {
    const { github, post, sleeps } = await setUp();
    github.readOnly = true;
    const result = await post([at(340)]);
    expect(result).toMatchObject({ outcome: 'read-only', review: { comments: [{ line: 340 }] } });
    expect([github.posts, sleeps]).toEqual([1, []]);
  });

  it.each(['before', 'while'])('is not tried when the head moves %s we read', async (when) => {
    const { github, post } = await setUp();
    const push = () => (github.head = 'b'.repeat(40));
    if (when === 'before') push();
    else github.faults.push({ on: /comments$/, then: push });
    const result = await post([at(340)], when === 'while' ? { commit: undefined } : {});
    expect(result).toMatchObject({ outcome: 'head-moved', counts: { inSummary: 1 } });
    expect(github.posts).toBe(0);
  });
});

describe('a rate limit', () => {
  const reset = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1030' };
  it.each<[RegExp, Reply, number]>([
    [/^POST/, { status: 403, headers: { 'retry-after': '2', ...reset } }, 2000],
    [/files$/, { status: 429, headers: { 'retry-after': '7' } }, 7000],
    [/user$/, { status: 403, headers: reset }, 31_000],
    [/^POST/, { status: 403, body: { message: 'A secondary rate limit is exceeded' } }, 60_000],
    [/^POST/, { status: 429 }, 60_000],
  ])('is waited out: %s %j', async (on, reply, ms) => {
    const { github, post, sleeps } = await setUp();
    github.faults.push({ on, reply });
    expect((await post([at(340)])).outcome).toBe('posted');
    expect([sleeps, github.reviews.length]).toEqual([[ms], 1]);
  });

  it.each([
    ['3600', 1],
    ['0', 4],
  ])('that lasts is an error: retry-after %s', async (after, requests) => {
    const { github, post } = await setUp();
    const reply = { status: 429, headers: { 'retry-after': after } };
    github.faults.push(...Array(9).fill({ on: /./, reply }));
    await expect(post([at(340)])).rejects.toMatchObject({ code: 'github-rate-limit' });
    expect(github.requests).toHaveLength(requests);
  });
});

describe('reading', () => {
  it('is tried again after a 5xx, and a list that stays unread stops the post', async () => {
    const { github, post } = await setUp();
    github.faults.push(...Array(5).fill({ on: /comments$/, reply: BAD_GATEWAY }));
    await expect(post([at(340)])).rejects.toMatchObject({ code: 'github-failed' });
    expect(github.posts).toBe(0);
    expect((await post([at(340)])).outcome).toBe('posted');
  });

  it('follows neither a redirect nor a Link to another server', async () => {
    const { github, post } = await setUp();
    const other = await MockGitHub.start();
    const link = `<${other.url}/files>; rel="next"`;
    github.faults.push(
      { on: /files$/, reply: { status: 200, headers: { link }, body: [] } },
      { on: /^POST/, reply: { status: 307, headers: { location: other.url } } },
    );
    await expect(post([at(340)])).rejects.toMatchObject({ hint: expect.stringMatching(/^Redir/) });
    expect(other.requests).toEqual([]);
  });

  it.each<[Reply, string]>([
    [{ status: 200, body: '<html>' }, 'The answer to GET /repos/acme/shop/pulls/7 is not valid'],
    [{ status: 400, body: { message: `Odd: Bearer ${TOKEN}` } }, 'Odd: Bearer ***'],
  ])('names an odd answer: %j', async (reply, message) => {
    const { github, post } = await setUp();
    github.faults.push({ on: /./, reply });
    await expect(post([at(340)])).rejects.toThrow(message);
  });

  it('needs no token for a dry run, which only reads', async () => {
    const { github, post } = await setUp();
    const result = await post([at(340)], { token: undefined, dryRun: true });
    expect(result).toMatchObject({ outcome: 'dry-run', counts: { inline: 1 } });
    expect(github.posts).toBe(0);
  });

  it('stops when it is aborted', async () => {
    const { post } = await setUp();
    const signal = AbortSignal.abort(new Error('stopped'));
    await expect(post([at(340)], { signal })).rejects.toThrow('stopped');
  });
});

describe('bad options', () => {
  it.each([
    [{ repository: 'acme' }, /does not name a repository/],
    [{ repository: 'acme/..' }, /does not name a repository/],
    [{ pullRequest: 0 }, /not a pull request's number/],
    [{ commit: 'main' }, /not a full commit id/],
    [{ token: undefined }, /No GitHub token/],
    [{ token: 'secret\n' }, /^The GitHub token holds a space or an odd character\.$/],
    [{ apiUrl: 'not a URL' }, /API URL is not valid/],
  ])('are refused before any request: %j', async (options, message) => {
    const { github, post } = await setUp();
    await expect(post([at(340)], options)).rejects.toThrow(message);
    expect(github.requests).toEqual([]);
  });

  it.each(['ftp://', 'http://ann:secret@'])('include an API URL that starts %s', async (start) => {
    const { github, post } = await setUp();
    const apiUrl = github.url.replace('http://', start);
    await expect(post([at(340)], { apiUrl })).rejects.toThrow(/^The API URL is not valid\.$/);
  });

  it.each([
    [{ token: 'expired' }, /wrong or has expired/],
    [{ pullRequest: 8 }, /Check the repository/],
  ])('that GitHub refuses get a hint: %j', async (options, hint) => {
    const { post } = await setUp();
    await expect(post([], options)).rejects.toMatchObject({ hint: expect.stringMatching(hint) });
  });
});
