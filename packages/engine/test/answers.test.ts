import { describe, expect, it } from 'vitest';
import { NOTES_APP } from './notes-app.js';
import { GUARD, LAST, ReviewedProject } from './scripted-model.js';
import { bug, finds, says, statuses, type Script } from './scripted-model.js';

const THREE = { 'a.go': 'package main\n\nfunc f() {\n\tone(1)\n\ttwo(2)\n\tthree(3)\n}\n' };
const hunter = finds(...['one(1)', 'two(2)', 'three(3)'].map((quote) => bug({ quote })));
const verdict = (id: number, fields: object = {}): object => ({
  ...{ id, analysis: 'I looked.', verdict: 'upheld' },
  ...fields,
});

describe('judging', () => {
  it('takes one task for the claims of a chunk, and a Referee for the disputed one', async () => {
    const project = new ReviewedProject(THREE);
    const skeptic = (): object => ({
      verdicts: [verdict(1), verdict(2, { verdict: 'unsure' }), verdict(3)],
    });
    const script = { hunter, skeptic, referee: says('unsure') };
    const result = await project.review(script, { adaptiveProfile: 'balanced' });
    expect(statuses(result)).toEqual([
      'a.go:4 confirmed',
      'a.go:5 needs-review',
      'a.go:6 confirmed',
    ]);
    expect(project.asked.map(({ prompt }) => [prompt.role, prompt.claims])).toEqual([
      ['hunter', undefined],
      ['skeptic', 3],
      ['referee', 1],
    ]);
    expect(project.textsFor('skeptic')[0]?.split('func f()')).toHaveLength(2);
  });

  it.each([
    [
      'a false quote',
      [verdict(3, { verdict: 'disproved', counterEvidence: [{ file: 'a.go', quote: 'none()' }] })],
      'verdicts.2.counterEvidence',
    ],
    ['no verdict', [], 'none is given on 3'],
    ['another number', [verdict(4)], 'there is no claim 4'],
  ])('asks again only for the claim with %s', async (_, third, why) => {
    const project = new ReviewedProject(THREE);
    const answers = [[verdict(1), verdict(2), ...third], [verdict(3)]];
    const result = await project.review({ hunter, skeptic: () => ({ verdicts: answers.shift() }) });
    expect(statuses(result)).toEqual([4, 5, 6].map((line) => `a.go:${line} confirmed`));
    expect(project.textsFor('skeptic')[1]).toMatch(new RegExp(`claim 2: upheld[^]*${why}`));
  });
});

describe('a Hunter can say', () => {
  it('that one line has two bugs', async () => {
    const project = new ReviewedProject({ 'a.go': 'package main\n\nvar x = one(1) + two(2)\n' });
    const both = ['one(1)', 'two(2)'].map((quote) => bug({ quote, claim: `${quote} is wrong.` }));
    const { report } = await project.review({ hunter: finds(...both) });
    expect(report.findings.map(({ location }) => location.startColumn)).toEqual([9, 18]);
  });

  it('that one bug has several places, which are judged once', async () => {
    const project = new ReviewedProject({
      'a.go': `${LAST}\nfunc top(xs []int) int {\n\treturn xs[len(xs)]\n}\n`,
    });
    const alsoAt = [{ file: 'a.go', quote: 'return xs[len(xs)]' }];
    const { report } = await project.review({ hunter: finds(bug({ symbol: 'last', alsoAt })) });
    expect(report.findings).toMatchObject([
      { lines: '4', status: 'confirmed', otherPlaces: [{ lines: '8', status: 'confirmed' }] },
    ]);
    expect(project.asked.at(-1)?.prompt.claims).toBe(1);
  });

  it('which of several places comes first', async () => {
    const project = new ReviewedProject({
      'a.go': `${LAST}\nfunc top(ys []int) int {\n\treturn ys[len(ys)]\n}\n`,
    });
    const alsoAt = [{ file: 'a.go', quote: 'return xs[len(xs)]' }];
    const { report } = await project.review({
      hunter: finds(bug({ quote: 'ys[len(ys)]', alsoAt })),
    });
    expect(report.findings).toMatchObject([{ lines: '8', otherPlaces: [{ lines: '4' }] }]);
  });

  it('that another bug masks one', async () => {
    const project = new ReviewedProject();
    const maskedBy = 'The caller always panics first.';
    const { report } = await project.review({ hunter: finds(bug({ maskedBy })) });
    expect(project.textsFor('skeptic')[0]).toContain(maskedBy);
    expect(report.findings[0]?.runtimeTrigger).toContain(maskedBy);
  });

  const open = "router.delete('/', async (req, res) => res.json(await store.removeNote(1)));\n";
  const guarded = ['/a', '/b'].map((path) => open.replace("'/',", `'${path}', signedIn,`)).join('');
  const WITH_LEAD = { ...NOTES_APP, 'src/notes.js': NOTES_APP['src/notes.js'] + guarded + open };

  it('that a lead is a bug, which is judged once, with or without a finding', async () => {
    const leads = [{ id: 1, verdict: 'bug', reason: 'Anyone deletes a note.' }];
    const alone = await new ReviewedProject(WITH_LEAD).review({
      hunter: () => ({ findings: [], leads }),
    });
    expect(alone.verdict).toBe('findings');
    expect(alone.report.findings).toMatchObject([
      { claim: 'Anyone deletes a note.', lines: '10', cwe: 'CWE-306', status: 'confirmed' },
    ]);
    const findings = [bug({ file: 'src/notes.js', quote: "router.delete('/', async" })];
    const both = await new ReviewedProject(WITH_LEAD).review({
      hunter: (_, { files }) =>
        files.includes('src/notes.js') ? { findings, leads } : { findings: [] },
    });
    expect(both.report.findings.map(({ claim }) => claim)).toEqual([findings[0]?.claim]);
  });

  it('a verdict on a lead, which outlasts a bad quote beside it', async () => {
    const leads = [{ id: 1, verdict: 'safe', reason: 'It is meant.' }];
    const findings = ["router.delete('/', async", 'not there'].map((quote) =>
      bug({ file: 'src/notes.js', quote }),
    );
    const hunter: Script['hunter'] = (_, { files, attempt }) =>
      files.includes('src/notes.js') && attempt === 1
        ? { findings, leads }
        : { findings: [], leads: [] };
    const { report } = await new ReviewedProject(WITH_LEAD).review({ hunter });
    expect(report.findings).toHaveLength(1);
    expect(report.hypotheses).toMatchObject([{ review: { verdict: 'safe' } }]);
  });

  it("what it makes of the analyzer's lead", async () => {
    const project = new ReviewedProject(WITH_LEAD);
    const leads = [{ id: 1, verdict: 'safe', reason: 'It is meant.' }];
    const { report } = await project.review({ hunter: () => ({ findings: [], leads }) });
    expect(project.textsFor('hunter')[0]).toMatch(/- 1\. src\/notes\.js.*DELETE \/notes is public/);
    expect(report.hypotheses).toMatchObject([
      { ruleId: 'missing-authentication', review: { verdict: 'safe', reason: 'It is meant.' } },
    ]);
  });

  it('which code deserves a hunt of its own', async () => {
    const project = new ReviewedProject(NOTES_APP);
    const hunter: Script['hunter'] = ({ user }, { files }) => ({
      findings: user.includes('left alone')
        ? [bug({ file: 'src/store.js', quote: "'left alone'" })]
        : [],
      readNext: files.includes('src/tags.js')
        ? [{ file: 'src/store.js', symbol: 'neverCalled' }]
        : [],
    });
    const result = await project.review({ hunter }, { adaptiveProfile: 'balanced' });
    expect(statuses(result)).toEqual(['src/store.js:31 confirmed']);
    expect(project.textsFor('hunter').filter((text) => text.includes('An earlier round'))).toEqual([
      expect.stringContaining('left alone'),
    ]);
  });

  it('facts, which the next Hunter is told', async () => {
    const project = new ReviewedProject({ 'a.go': LAST, 'b.go': GUARD });
    await project.review({
      hunter: () => ({ findings: [], facts: { invariants: ['Ids are ints.'] } }),
    });
    expect(project.textsFor('hunter').map((text) => text.includes('Ids are ints.'))).toEqual([
      false,
      true,
    ]);
  });
});
