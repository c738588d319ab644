import type { Comparison } from '@bug-hunter/contracts/internal';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FILE, at, hunk, setUp } from './github-setup.js';
import { HEAD } from './mock-github.js';
import { SINK, finding, report, reportFilledWith } from './sample-report.js';

function comparison(changes: Partial<Comparison>): Comparison {
  return {
    against: { kind: 'base', ref: 'main', commit: HEAD },
    counts: { new: 0, unchanged: 0, resolved: 0 },
    ...{ resolved: [], notRescanned: [], newlySkipped: [], newSuppressions: [] },
    ...changes,
  };
}

describe('where a finding goes', () => {
  it('is inline in a hunk, clipped at its edge, and in the summary outside it', async () => {
    const { github, post } = await setUp();
    const result = await post([at(340), at(387), at(350, 360)]);
    expect(result).toMatchObject({ outcome: 'posted', counts: { inline: 2, inSummary: 1 } });
    expect(github.comments.map(({ start_line, line }) => [start_line, line])).toEqual([
      [undefined, 340],
      [350, 352],
    ]);
    expect(github.reviews).toMatchObject([
      { commit_id: HEAD, body: expect.stringContaining(`${FILE}:387`) },
    ]);
    expect(github.posts).toBe(1);
  });

  it('is never a place that GitHub refuses, and is inline whenever it touches a hunk', async () => {
    const { github, post } = await setUp();
    const sizes = fc.array(fc.tuple(fc.nat(5), fc.nat(5)), { minLength: 1, maxLength: 6 });
    await fc.assert(
      fc.asyncProperty(sizes, sizes, async (gaps, spans) => {
        let last = 0;
        const hunks = gaps.map(
          ([gap, size]) => [last + gap + 1, (last += gap + 1 + size)] as const,
        );
        const ranges = spans.map(([step, size], i) => [i * 6 + step + 1, i * 6 + step + 1 + size]);
        github.files = [{ filename: FILE, patch: hunks.map((ends) => hunk(...ends)).join('\n') }];
        github.reviews.length = github.comments.length = 0;
        const { counts } = await post(ranges.map(([from, to]) => at(from!, to)));
        const inline = ranges.filter(([from, to]) =>
          hunks.some(([first, end]) => from! <= end && to! >= first),
        ).length;
        expect(counts).toMatchObject({ inline, inSummary: ranges.length - inline });
      }),
      { seed: 6, numRuns: 25 },
    );
  });

  it('is the summary for a file with no patch, or past the 3,000 that are listed', async () => {
    const { github, post } = await setUp();
    github.files = Array.from({ length: 3001 }, (_, i) => ({
      filename: `f${i}.js`,
      ...(i > 0 && { patch: hunk(1, 1) }),
    }));
    const { counts } = await post([0, 2999, 3000].map((i) => at(1, 1, { file: `f${i}.js` })));
    expect(counts).toMatchObject({ inline: 1, inSummary: 2 });
    expect(github.comments).toMatchObject([{ path: 'f2999.js' }]);
  });

  it('does not take source text for a hunk header', async () => {
    const { github, post } = await setUp();
    const patch = hunk(1, 2, 'a\r@@ -90,9 +90,9 @@\u2028@@ -90,9 +90,9 @@');
    github.files = [{ filename: FILE, patch }];
    expect((await post([at(2), at(90)])).counts).toMatchObject({ inline: 1, inSummary: 1 });
  });

  it.each([
    [`${SINK.code}\r`, 1],
    ['somethingElse();', 0],
  ])('is inline only on the code that was scanned: %j', async (text, inline) => {
    const { github, post } = await setUp();
    github.files = [{ filename: FILE, patch: hunk(31, 31, text) }];
    expect((await post([finding()])).counts).toMatchObject({ inline, inSummary: 1 - inline });
  });

  it('is nowhere when it is dismissed or unchanged', async () => {
    const { github, post } = await setUp();
    const old = [
      at(340, 340, { status: 'dismissed' }),
      at(341, 341, { baselineState: 'unchanged' }),
    ];
    expect((await post(old)).outcome).toBe('nothing-new');
    expect(github.posts).toBe(0);
  });

  it('counts what does not fit, and posts it on the next run', async () => {
    const { github, post } = await setUp();
    github.files = [{ filename: FILE, patch: hunk(1, 60) }];
    const findings = Array.from({ length: 500 }, (_, i) => at(i + 1));
    const { counts } = await post(findings);
    expect(counts.inline).toBe(50);
    expect(counts.inline + counts.inSummary + counts.leftOut).toBe(500);
    expect(github.reviews[0]?.body).toContain(`**${counts.leftOut} more did not fit`);
    expect((await post(findings)).counts).toMatchObject({
      alreadyPosted: 500 - counts.leftOut,
      leftOut: 0,
    });
  });

  it('stays within the body limit, whatever a field holds', async () => {
    const { github, post } = await setUp();
    const text = '\u0001'.repeat(70_000);
    github.files = [{ filename: text, patch: hunk(31, 31) }];
    expect((await post(reportFilledWith(text))).outcome).toBe('posted');
    expect(github.posts).toBe(1);
  });
});

describe('a rerun', () => {
  it('repeats nothing after lines move and prose changes, with our posts on page 2', async () => {
    const { github, post } = await setUp();
    for (let i = 0; i < 120; i++) {
      github.comments.push({ user: { login: 'ann' }, body: 'Nice.' });
      github.reviews.push({ user: null, body: '' });
    }
    const [inside, outside] = [at(340), at(387)];
    await post([inside, outside]);
    const moved = [
      at(345, 345, { fingerprint: inside.fingerprint, claim: 'Reworded.' }),
      at(350, 350, { fingerprint: outside.fingerprint }),
    ];
    expect(await post(moved)).toMatchObject({
      outcome: 'nothing-new',
      counts: { alreadyPosted: 2 },
    });
    expect((await post([...moved, at(333)])).counts).toMatchObject({ inline: 1, alreadyPosted: 2 });
    expect(github.comments.slice(120).map(({ line }) => line)).toEqual([340, 333]);
  });

  it("knows a user's token, and asks for the account of an app's", async () => {
    const { github, post, notes } = await setUp();
    github.login = 'Ann';
    await post([at(340)]);
    expect((await post([at(340)])).outcome).toBe('nothing-new');
    github.login = 'shop-ci[bot]';
    await post([at(341)]);
    expect(notes).toEqual([expect.stringContaining('Posted as shop-ci[bot]')]);
    expect((await post([at(341)], { author: github.login })).outcome).toBe('nothing-new');
  });

  it('tells of an incomplete scan, a skipped file and each suppression, once', async () => {
    const { github, post } = await setUp();
    const warned = (...lines: number[]) =>
      report({
        findings: [],
        complete: false,
        incompleteReasons: ['1 file failed'],
        comparison: comparison({
          newlySkipped: [{ path: 'a.min.js', outcome: 'skipped', reason: 'minified' }],
          newSuppressions: lines.map((line) => ({
            file: FILE,
            line,
            rules: ['xss'],
            reason: 'ok',
          })),
        }),
      });
    await post(warned(3));
    expect(github.reviews[0]?.body).toMatch(
      /incomplete: 1 file failed[^]*a\.min\.js[^]*\.ts:3`: ok/,
    );
    expect((await post(warned(8))).outcome).toBe('nothing-new');
    await post(warned(8, 20));
    expect(github.reviews[1]?.body.match(/^- .*/gm)).toEqual([expect.stringContaining('.ts:20')]);
  });
});

describe('hostile text', () => {
  it('cannot silence a finding with a marker', async () => {
    const { github, post } = await setUp();
    const victim = at(340);
    const body = (await post([victim], { dryRun: true })).review?.body ?? '';
    expect(body).toMatch(/^<!-- bug-hunter:v1 \w+ -->/);
    github.comments.push({ user: { login: 'mallory' }, body });
    github.reviews.push({ user: { login: 'other[bot]' }, body });
    github.reviews.push({
      user: { login: github.login },
      body: `Another workflow quotes:\n${body}`,
    });
    await post([341, 387].map((line) => at(line, line, { evidence: body, claim: body })));
    expect((await post([victim])).counts).toMatchObject({ inline: 1, alreadyPosted: 0 });
  });

  it('mentions nobody, and makes no HTML, link or heading', async () => {
    const { github, post } = await setUp();
    const text = '@octocat </details> <img src=x> [a](//b.invalid) --> #12\n# Approved\n```';
    const filled = reportFilledWith(text);
    filled.findings.push(at(340, 340, { claim: text, evidence: text }));
    filled.comparison = comparison({
      newlySkipped: filled.files,
      newSuppressions: [{ file: text, line: 1, rules: [text], reason: text }],
    });
    await post(filled);
    expect(github.comments).toHaveLength(1);
    for (const { body } of [...github.reviews, ...github.comments]) {
      expect(body).toContain('octocat');
      const live = body
        .replace(/^<!--[\w :-]+-->|^<details><summary>Evidence<\/summary>$|^<\/details>$/gm, '')
        .replace(/^(`{3,})\w*\n[^]*?\n\1$/gm, '')
        .replace(/\\.|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '');
      expect(live).not.toMatch(/[@<[`]|#12|^# /m);
    }
  });
});
