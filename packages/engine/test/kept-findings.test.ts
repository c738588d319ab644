import { describe, expect, it } from 'vitest';
import { GUARD, LAST, ReviewedProject } from './scripted-model.js';
import { bug, finds, says, statuses, tool, type Script } from './scripted-model.js';

const FILES = { 'a.go': `${LAST}\nfunc half(n int) int {\n\treturn 2 / n\n}\n` };
const second = bug({ quote: 'return 2 / n', claim: 'It divides by zero.' });
const falseQuote = bug({ quote: 'return xs[99]' });
const BOTH = ['a.go:4 confirmed', 'a.go:8 confirmed'];

function inTurn(...answers: unknown[]): Script['hunter'] {
  return () => answers.shift();
}

describe('an answer with valid and invalid findings', () => {
  it('E2: valid findings outlive the invalid ones beside them, and a resume judges them', async () => {
    const project = new ReviewedProject(FILES);
    const bad = [bug({ category: 'DoS' }), falseQuote, bug({ runtimeTrigger: undefined }), null];
    const hunter = inTurn({ findings: [bug(), ...bad, second] }, 'No issues.');
    const result = await project.review({ hunter });
    expect(result.verdict).toBe('incomplete');
    expect(statuses(result)).toEqual(['a.go:4 needs-review', 'a.go:8 needs-review']);
    expect(result.report.files).toMatchObject([{ outcome: 'failed', reason: 'rejected' }]);
    const recorded = project.rejections().map((one) => `${one.detail.split(':')[0]} ${one.reason}`);
    expect(recorded.sort()).toEqual([
      'answer invalid-claim',
      'findings.1.category invalid-claim',
      'findings.2.quote false-evidence',
      'findings.3.runtimeTrigger invalid-claim',
      'findings.4 invalid-claim',
    ]);

    const resumed = await project.review({}, { resume: true });
    expect([resumed.verdict, statuses(resumed)]).toEqual(['findings', BOTH]);
    expect(project.roles).toEqual(['hunter', 'skeptic']);
    expect(project.textsFor('hunter')[0]).toContain('a.go: It divides by zero.');
  });

  it.each([
    ['leaves out', [second]],
    ['repeats', [bug({ confidence: 95 }), second]],
  ])(
    'E2: a retry that %s the kept finding gives it once, and is cached with it',
    async (_, again) => {
      const project = new ReviewedProject(FILES);
      const hunter = inTurn({ findings: [bug(), falseQuote] }, { findings: again });
      expect(statuses(await project.review({ hunter }))).toEqual(BOTH);
      expect(project.roles).toEqual(['hunter', 'hunter', 'skeptic']);
      expect(statuses(await project.review({}))).toEqual(BOTH);
      expect(project.roles).toEqual([]);
    },
  );

  it('E2: keeps the findings beside bad facts, and those of every attempt', async () => {
    const project = new ReviewedProject(FILES);
    const hunter = inTurn({ findings: [bug()], facts: 3 }, { findings: [falseQuote, second] });
    const result = await project.review({ hunter });
    expect(result.verdict).toBe('incomplete');
    expect(statuses(result)).toEqual(['a.go:4 needs-review', 'a.go:8 needs-review']);
    expect(project.rejections()).toHaveLength(2);
  });

  it('is asked again once a file that only the rejected attempt read has changed', async () => {
    const project = new ReviewedProject({ ...FILES, 'b.go': GUARD });
    await project.review({
      hunter(prompt, { files, attempt }) {
        if (attempt > 1 || !files.includes('a.go')) return { findings: [] };
        expect(tool(prompt, 'read_symbol', { name: 'check' })).toContain('pad(xs)');
        return { findings: [bug(), falseQuote] };
      },
    });
    project.write('b.go', GUARD.replace('pad', 'grow'));
    expect(statuses(await project.review({}))).toEqual([]);
  });

  it('stores a kept secret masked', async () => {
    const quote = 'password = "hunter2hunter2"';
    const project = new ReviewedProject({ 'a.rb': `require 'pg'\n${quote}\n` });
    const findings = [bug({ file: 'a.rb', quote, claim: `It has ${quote}` }), falseQuote];
    const result = await project.review({ hunter: () => ({ findings }) });
    expect(statuses(result)).toEqual(['a.rb:2 needs-review']);
    expect(project.textsFor('hunter')[1]?.split('Kept from')[1]).not.toContain('hunter2');
  });
});

describe('a judge without a valid answer', () => {
  const disproved = says('disproved', {
    counterEvidence: [{ file: 'a.go', quote: 'return 2 / n' }],
  });

  it.each([
    ['skeptic', { skeptic: (): string => 'Hm.' }],
    ['referee', { skeptic: disproved, referee: (): string => 'Hm.' }],
  ])(
    'E2: a failed %s leaves the claim to be reviewed, and is alone asked again',
    async (role, judges) => {
      const project = new ReviewedProject(FILES);
      const result = await project.review({ hunter: finds(bug()), ...judges });
      expect([result.verdict, statuses(result)]).toEqual(['incomplete', ['a.go:4 needs-review']]);
      expect(statuses(await project.review({}, { resume: true }))).toEqual(['a.go:4 confirmed']);
      expect(project.roles).toEqual([role]);
    },
  );
});
