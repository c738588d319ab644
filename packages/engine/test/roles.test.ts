import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { withGit } from './git-project.js';
import { BUG } from './project.js';
import { GUARD, LAST, REASONING, ReviewedProject } from './scripted-model.js';
import { bug, finds, says, statuses } from './scripted-model.js';

const hunter = finds(bug());
const counter = (quote: string, file = 'b.go'): object => ({ counterEvidence: [{ file, quote }] });
const TWO = { 'a.go': LAST, 'b.go': GUARD };

describe('the Hunter', () => {
  it('E4: quotes code, and its lines are found for it', async () => {
    const project = new ReviewedProject();
    const result = await project.review({ hunter });
    expect(statuses(result)).toEqual(['a.go:4 confirmed']);
    expect(result.report.findings[0]?.checked).toEqual(['the Skeptic upheld it']);
    expect(result.report.files).toMatchObject([{ outcome: 'scanned', modelRead: 'whole' }]);
    expect(project.roles).toEqual(['hunter', 'skeptic']);
    expect(project.textsFor('skeptic')[0]).toContain('The index is past the end.');
    expect(project.textsFor('skeptic')[0]).not.toContain(REASONING);
  });

  it.each([
    [{ findings: [bug({ quote: 'return xs[99]' })] }, 'false-evidence', 'does not hold'],
    [{ findings: [bug({ file: '../a.go' })] }, 'false-evidence', 'does not hold'],
    [{ findings: [bug({ category: 'security' })] }, 'invalid-claim', 'needs a cwe'],
    ['All good!', 'invalid-claim', 'expected object'],
  ])(
    'E2: a bad answer is recorded, and leaves the scan incomplete (%#)',
    async (a, reason, why) => {
      const project = new ReviewedProject();
      const result = await project.review({ hunter: () => a });
      expect([result.verdict, statuses(result)]).toEqual(['incomplete', []]);
      expect(result.report.files[0]?.modelRead).toBeUndefined();
      expect(project.rejections()).toMatchObject([
        { reason, detail: expect.stringContaining(why) },
      ]);
      expect(project.textsFor('hunter').map((text) => text.includes(why))).toEqual([false, true]);
    },
  );

  it('must tell equal lines apart, by their function or a longer quote', async () => {
    const files = { 'a.go': `${LAST}\nfunc top(xs []int) int {\n\treturn xs[len(xs)]\n}\n` };
    const project = new ReviewedProject(files);
    expect((await project.review({ hunter })).verdict).toBe('incomplete');
    const named = await project.review({ hunter: finds(bug({ symbol: 'top' })) });
    expect(statuses(named)).toEqual(['a.go:8 confirmed']);
  });

  it('may quote a secret, which is stored masked', async () => {
    const quote = 'password = "hunter2hunter2"';
    const project = new ReviewedProject({ 'a.rb': `require 'pg'\n${quote}\n` });
    const result = await project.review({ hunter: finds(bug({ file: 'a.rb', quote })) });
    expect(statuses(result)).toEqual(['a.rb:2 confirmed']);
    expect(JSON.stringify(result.report)).not.toContain('hunter2');
  });

  it("E3: a claim about another chunk's file is a lead there, and no finding", async () => {
    const project = new ReviewedProject(TWO);
    const stray = bug({ file: 'b.go', quote: 'pad(xs)', claim: 'The result is dropped.' });
    const result = await project.review({
      hunter: (_, { files }) => ({ findings: files.includes('a.go') ? [stray] : [] }),
    });
    expect(statuses(result)).toEqual([]);
    expect(project.textsFor('hunter')[1]).toContain('b.go:5 The result is dropped.');
  });

  it("waits with the next chunk until this one's claims are settled", async () => {
    const project = new ReviewedProject(TWO);
    await project.review({ hunter: finds(bug({ severity: 'Critical' })) });
    expect(project.roles).toEqual(['hunter', 'skeptic', 'referee', 'hunter']);
  });
});

describe('the Skeptic and the Referee', () => {
  it('dismiss a claim with counter-evidence that is in the code', async () => {
    const project = new ReviewedProject(TWO);
    const disproved = says('disproved', counter('pad(xs)'));
    const result = await project.review({ hunter, skeptic: disproved, referee: disproved });
    expect([result.verdict, statuses(result)]).toEqual(['clean', ['a.go:4 dismissed']]);
    expect(result.report.findings[0]?.statusReason).toContain('(b.go:5)');
    expect(project.textsFor('referee')[0]).toContain('pad(xs)');
    expect(project.textsFor('referee')[0]).not.toContain(REASONING);
  });

  it.each([{}, counter('if len(xs) == 0'), counter('all is safe'), counter('}')])(
    'E4: cannot disprove with %j',
    async (evidence) => {
      const project = new ReviewedProject(TWO);
      const result = await project.review({ hunter, skeptic: says('disproved', evidence) });
      expect(result.verdict).toBe('incomplete');
      expect(project.rejections()[0]?.detail).toContain('counterEvidence');
    },
  );

  it.each([
    ['upheld', 'confirmed'],
    ['unsure', 'needs-review'],
  ])('a dispute that the Referee finds %s ends as %s', async (verdict, status) => {
    const skeptic = says('disproved', counter('pad(xs)'));
    const referee = says(verdict, { severity: 'High' });
    const { report } = await new ReviewedProject(TWO).review({ hunter, skeptic, referee });
    expect(report.findings).toMatchObject([{ status, severity: 'High', confidenceScore: 88 }]);
  });

  it("lower an analyzer's finding no further than to needs-review", async () => {
    const project = new ReviewedProject({ 'app.js': BUG });
    const [before] = (await project.scan()).report.findings;
    const disproved = says('disproved', { ...counter('res.end()', 'app.js'), severity: 'Low' });
    const result = await project.review({ skeptic: disproved, referee: disproved });
    const { severity, fingerprint } = before ?? {};
    expect(result.report.findings).toMatchObject([
      { status: 'needs-review', severity, fingerprint },
    ]);
    expect(result.verdict).toBe('findings');
  });

  it("E5: review the Hunter's repeat of an analyzer's finding once", async () => {
    const project = new ReviewedProject({ 'app.js': BUG });
    const security = { category: 'security', cwe: 'CWE-78', stride: 'Tampering' };
    const repeat = bug({ file: 'app.js', quote: 'exec(req.query.cmd);', ...security });
    const { report } = await project.review({ hunter: finds(repeat) });
    expect(report.findings).toMatchObject([
      { status: 'confirmed', hunters: ['analyzer', 'model'] },
    ]);
    expect(project.textsFor('skeptic')).toHaveLength(1);
  });

  it.each([
    ['There is no rate limit.', 'dismissed', []],
    ['No rate limit, so a reset OTP can be guessed.', 'needs-review', ['referee']],
    ['No throttling allows credential stuffing.', 'needs-review', ['referee']],
    ['Without a rate limit, each call starts expensive work.', 'needs-review', ['referee']],
  ])('E6: calling "%s" hardening leaves it %s', async (claim, status, further) => {
    const project = new ReviewedProject();
    const advice = says('hardening');
    const script = { hunter: finds(bug({ claim })), skeptic: advice, referee: advice };
    const result = await project.review(script, { adaptiveProfile: 'balanced' });
    expect(statuses(result)).toEqual([`a.go:4 ${status}`]);
    expect(project.roles.slice(2)).toEqual(further);
  });

  it.each([
    [90, false, [false, false]],
    [50, false, [false, true]],
    [90, true, [true, true]],
  ])('E7: at confidence %i, asked for: %s, examples go to %j', async (confidence, examples, to) => {
    const project = new ReviewedProject();
    await project.review({ hunter: finds(bug({ confidence })) }, {}, { examples });
    expect(project.asked.map(({ prompt }) => prompt.user.includes('## Examples'))).toEqual(to);
  });
});

describe('the adaptive plan', () => {
  async function planned(project: ReviewedProject, changes: object): Promise<object> {
    const adaptivePlanPath = join(project.home, 'plan.json');
    await project.scan({ adaptivePlanPath, adaptiveProfile: 'fast' });
    const plan = JSON.parse(readFileSync(adaptivePlanPath, 'utf8')) as object;
    writeFileSync(adaptivePlanPath, JSON.stringify({ ...plan, ...changes }));
    return { adaptivePlanPath, adaptiveProfile: undefined };
  }
  const small = 'all-small-critical-plus-disputed-large';

  it.each([
    [{ skepticPasses: 3 }, 'skeptic skeptic skeptic'],
    [{ refereeMode: 'all' }, 'skeptic referee'],
    [{ refereeMode: small, independentlyVerifyAllWhenFindingsAtMost: 1 }, 'skeptic referee'],
    [{ refereeMode: small, independentlyVerifyAllWhenFindingsAtMost: 0 }, 'skeptic'],
  ])('A3: the reviewer policy %j asks: %s', async (reviewerPolicy, roles) => {
    const project = new ReviewedProject();
    await project.review({ hunter }, await planned(project, { reviewerPolicy }));
    expect(project.roles.join(' ')).toBe(`hunter ${roles}`);
  });

  it.each([
    [{ stableRounds: 1, maximumNoProgressRounds: 3 }, [90, 90], 1],
    [{ stableRounds: 2, maximumNoProgressRounds: 3 }, [], 1],
    [{ stableRounds: 2, maximumNoProgressRounds: 3 }, [90, 90], 3],
    [{ stableRounds: 2, maximumNoProgressRounds: 2 }, [10, 10, 10, 10], 2],
    [{ stableRounds: 2, maximumNoProgressRounds: 3 }, [90, 90, 90, 90, 90], 4],
  ])('A3: early stop %j, with new claims at %j, takes %i rounds', async (earlyStop, news, n) => {
    const helpers = [0, 1, 2, 3, 4].map((at) => `func g${at}() {\n\trun${at}()\n}\n`).join('');
    const project = withGit(
      new ReviewedProject({ 'a.go': 'f0()\nf1()\nf2()\nf3()\nf4()\n', 'b.go': helpers }),
    );
    let round = -1;
    const next = (): object => {
      const confidence = news[++round];
      if (!confidence) return { findings: [] };
      const readNext = [{ file: 'b.go', symbol: `g${round}` }];
      return { findings: [bug({ quote: `f${round}()`, confidence })], readNext };
    };
    const { report } = await project.review(
      { hunter: next },
      { paths: ['a.go'], ...(await planned(project, { earlyStop })) },
    );
    expect(project.textsFor('hunter')).toHaveLength(n);
    expect(report.findings).toHaveLength(Math.min(n, news.length));
  });

  it('hunts no code again that nothing new points to', async () => {
    const project = new ReviewedProject();
    const readNext = [{ file: 'a.go', symbol: 'last' }];
    const hunter = (): object => ({ findings: [bug()], readNext });
    await project.review({ hunter }, { adaptiveProfile: 'assurance' });
    expect(project.textsFor('hunter')).toHaveLength(1);
  });

  it.each([
    ['balanced', 'High', ['near']],
    ['balanced', 'Medium', undefined],
    ['fast', 'High', []],
  ] as const)('A3: under %s, a %s finding gets the checks %j', async (profile, severity, ids) => {
    const project = new ReviewedProject({ 'a.go': LAST, 'far/b.go': GUARD });
    const check = { kind: 'targeted-test', command: [process.execPath, '-v'] };
    const checks = [
      { id: 'near', ...check },
      { id: 'far', cwd: 'far', ...check },
    ];
    project.write('checks.json', JSON.stringify({ schemaVersion: 1, checks }));
    const { report } = await project.review(
      { hunter: finds(bug({ severity })), referee: says('upheld', { severity }) },
      { adaptiveProfile: profile, verificationPlan: 'checks.json' },
    );
    expect(report.findings[0]?.verification?.checkIds).toEqual(ids);
  });
});
