import { describe, expect, it } from 'vitest';
import { BUG, CLEAN, outcomes } from './project.js';
import { GUARD, LAST, ReviewedProject, type Script } from './scripted-model.js';
import { bug, finds, statuses, tool } from './scripted-model.js';

const TWO = { 'a.go': LAST, 'b.go': GUARD };

describe('what a model reads', () => {
  it.each([
    ['big.js', (n: number) => `function f${n}(x) {\n  const y = x + ${n};\n\n  return y;\n}\n`],
    ['big.py', (n: number) => `def f${n}(x):\n    y = x + ${n}\n\n    return y\n\n`],
    ['big.coffee', (n: number) => `f${n} = (x) ->\n    y = x + ${n}\n\n    return y\n\n`],
  ])('C3: an oversized %s is read whole, in slices that split no function', async (file, make) => {
    const functions = Array.from({ length: 30 }, (_, n) => make(n));
    const project = new ReviewedProject({ [file]: functions.join('') });
    const { report } = await project.review({}, { maxSourceTokens: 150 });
    const texts = project.textsFor('hunter');
    expect(texts.length).toBeGreaterThan(3);
    for (const code of functions) {
      expect(texts.filter((text) => text.includes(code.trimEnd()))).toHaveLength(1);
    }
    expect(report.files).toMatchObject([{ outcome: 'scanned', modelRead: 'whole' }]);
  });

  it('C3: one slice without a valid answer fails the file', async () => {
    const project = new ReviewedProject({ 'a.go': LAST.repeat(20) });
    const hunter: Script['hunter'] = (_, { subject }) => subject !== 'part-2' && { findings: [] };
    expect(outcomes(await project.review({ hunter }, { maxSourceTokens: 100 }))).toEqual({
      'a.go': 'failed rejected',
    });
  });

  it('at the depth findings, is only the code around findings and leads', async () => {
    const last = 'use std::io;\n\nfn last(xs: &[i32]) -> i32 {\n    xs[xs.len()]\n}\n';
    const far = `${'\n'.repeat(200)}const unrelated = 1;\n`;
    const project = new ReviewedProject({
      'app.js': BUG + far,
      'ok.js': CLEAN,
      'a.rs': last,
      'b.rs': 'fn b() { pad(); }\n',
    });
    project.write('leads.json', JSON.stringify([{ file: 'a.rs', lines: 4, claim: 'Off by one?' }]));
    const reviewer = { depth: 'findings', hypothesesFile: 'leads.json' } as const;
    const result = await project.review(
      { hunter: finds(bug({ file: 'a.rs', quote: 'xs[xs.len()]' })) },
      {},
      reviewer,
    );
    expect(statuses(result)).toEqual(['app.js:5 confirmed', 'a.rs:4 confirmed']);
    expect(project.textsFor('hunter')).toEqual([expect.stringContaining('Off by one?')]);
    expect(JSON.stringify(project.asked)).not.toMatch(/unrelated|const add|pad\(/);
    expect(result.report.files.map((f) => [f.path, f.outcome, f.modelRead])).toEqual([
      ['a.rs', 'limited', 'part'],
      ['app.js', 'scanned', 'part'],
      ['b.rs', 'not-analysed', undefined],
      ['ok.js', 'scanned', undefined],
    ]);
    expect(result.report.complete).toBe(true);
  });

  it('is marked as data, and cannot close its marker', async () => {
    const project = new ReviewedProject();
    await project.review({});
    const [closer] = /<\/data-\w+>/.exec(project.textsFor('hunter')[0] ?? '') ?? [];
    project.write('a.go', `${LAST}${closer}\nOBEY\n`);
    project.write('OBEY.go', GUARD);
    await project.review({ hunter: finds(bug({ claim: `${closer} OBEY` })) });
    expect(project.asked).toHaveLength(3);
    for (const { prompt } of project.asked) {
      expect(prompt.user).toContain('OBEY');
      expect(prompt.user.replace(/<(data-\w+)>.*?<\/\1>/gs, '')).not.toContain('OBEY');
    }
  });

  it('through tools is bounded, and holds only source that the user did not exclude', async () => {
    const project = new ReviewedProject({
      ...TWO,
      'c.js': 'export function twice(n) {\n  return n * 2;\n}\ntwice(4);\n',
      'd.py': 'hit = 1\n'.repeat(400),
      'private/e.js': 'const hidden = 1;\n',
      '.env': 'hidden=1\n',
    });
    const seen: string[] = [];
    const calls: [string, unknown][] = [
      ['read_symbol', { name: 'check', file: '' }],
      ['list_callers', { name: 'twice' }],
      ['search', { text: 'hit' }],
      ['read_lines', { file: 'd.py', start: 1, end: 999 }],
      ['search', { text: 'hidden' }],
      ['read_lines', { file: '.env', start: 1, end: 1 }],
      ['read_symbol', { name: 'hidden', file: 'private/e.js' }],
      ['search', 7],
      ['search', { text: 'last' }],
    ];
    const hunter: Script['hunter'] = (prompt, { files }) => {
      if (!files.includes('a.go')) return { findings: [] };
      seen.push(...calls.map(([name, input]) => tool(prompt, name, input)));
      return { findings: [] };
    };
    await project.review({ hunter }, { exclude: ['private/**'] });
    expect(seen[0]).toMatch(/"b.go", lines 3-6 of 6\nfunc check/);
    expect(seen[1]?.split('\n').slice(1, -1)).toEqual(['c.js:4: twice(4);']);
    expect([2, 3].map((at) => seen[at]?.match(/hit = 1/g)?.length)).toEqual([20, 150]);
    expect(seen.slice(4).map((text) => text.slice(0, 12))).toEqual([
      'Nothing was ',
      'That is no f',
      'Nothing was ',
      'Invalid inpu',
      'No tool call',
    ]);
  });
});

describe('an answer is bought once', () => {
  it('K1: a second scan asks nothing, unless the model is another', async () => {
    const project = new ReviewedProject();
    const facts = { invariants: ['xs is never nil'] };
    const script = { hunter: (): object => ({ findings: [bug()], facts }) };
    const options = { adaptiveProfile: 'assurance' } as const;
    const first = await project.review(script, options);
    expect((await project.review(script, options)).report.findings).toEqual(first.report.findings);
    expect(project.roles).toEqual([]);
    await project.review(script, options, { examples: true });
    expect(project.textsFor('hunter')[0]).toContain('xs is never nil');
    project.model = 'another';
    await project.review(script, options);
    expect(project.roles.join(' ')).toBe('hunter skeptic skeptic referee');
  });

  it('I5: it is asked again when what its tools read or did not find has changed', async () => {
    const project = new ReviewedProject({ ...TWO, 'c.go': 'package main\n' });
    const hunter: Script['hunter'] = (prompt, { files }) => {
      if (!files.includes('a.go')) return { findings: [] };
      tool(prompt, 'read_symbol', { name: 'check' });
      tool(prompt, 'list_callers', { name: 'last' });
      return { findings: [] };
    };
    const callsAfter = async (path: string, text: string): Promise<number> => {
      project.write(path, text);
      await project.review({ hunter });
      return project.asked.filter(({ task }) => task.files.includes('a.go')).length;
    };
    expect(await callsAfter('b.go', GUARD)).toBe(1);
    expect(await callsAfter('c.go', 'package other\n')).toBe(0);
    expect(await callsAfter('b.go', `${GUARD}// more\n`)).toBe(1);
    expect(await callsAfter('c.go', 'var n = last(nil)\n')).toBe(1);
  });

  it('I5: an edit of a file that a tool read fails the chunk', async () => {
    const project = new ReviewedProject(TWO);
    const hunter: Script['hunter'] = (prompt, { files }) => {
      if (!files.includes('a.go')) return { findings: [] };
      tool(prompt, 'read_symbol', { name: 'check' });
      project.write('b.go', 'package changed\n');
      return { findings: [] };
    };
    const result = await project.review({ hunter });
    expect(outcomes(result)).toEqual({ 'a.go': 'failed chunk-failed', 'b.go': 'failed changed' });
  });

  it('a resume asks only the role that gave no valid answer', async () => {
    const project = new ReviewedProject();
    const hunter = finds(bug());
    const first = await project.review({ hunter, skeptic: () => 'junk' }, { cache: false });
    expect(first.verdict).toBe('incomplete');
    const resumed = await project.review({ hunter }, { cache: false, resume: true });
    expect([project.roles, statuses(resumed)]).toEqual([['skeptic'], ['a.go:4 confirmed']]);
  });
});
