import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TaskPrompt, TaskReply } from '@bug-hunter/contracts/internal';
import type { ModelWorker } from '@bug-hunter/workers';
import { expect, it } from 'vitest';
import { learn, learnTask, type LearnReport } from '../src/internal.js';
import { repository } from './git-project.js';
import { APP, CLEANS, LEARNED, TIDY, answerOf, type Entries } from './learning-app.js';
import { Project } from './project.js';

const SECRET = ['q8Zr2', 'Lx9vT', '4mWp7', 'Kd3sB'].join('');

async function teach(project: Project, entries: Entries): Promise<LearnReport> {
  return (await learn({ ...project.options, answer: answerOf(entries) })).artifact;
}

const saved = ({ root }: Project): string => readFileSync(join(root, LEARNED), 'utf8');

function scripted(...replies: TaskReply[]): { worker: ModelWorker; prompts: TaskPrompt<string>[] } {
  const prompts: TaskPrompt<string>[] = [];
  const model = 'openai-compatible/scripted';
  const identity = (): string => model;
  const worker: ModelWorker = {
    ...{ identity, maxOutputTokens: 1000, checkAccess: () => undefined },
    models: { hunter: model, skeptic: model, referee: model },
    connect: () => ({
      identity,
      answer: (_, prompt) => Promise.resolve(replies[prompts.push(prompt) - 1] as TaskReply),
    }),
  };
  return { worker, prompts };
}

it('shows routes, checks and gaps as marked data, with no secret and no excluded file', async () => {
  const app = APP['app.js'].replace('  exec(text', `  const password = '${SECRET}';\n$&`);
  const project = new Project({ ...APP, 'app.js': app });
  const { text } = (await learnTask(project.options)).artifact;
  for (const part of ['GET /run', 'req.session.user', '"route":"[our-text].tidy"', 'password']) {
    expect(text).toContain(part);
    expect(text.replace(/<data-(\w+)>[^]*?<\/data-\1>/g, '')).not.toContain(part);
  }
  expect(text).not.toContain(SECRET);

  const options = { ...project.options, exclude: ['checks.js'] };
  expect((await learnTask(options)).artifact.text).not.toMatch(/req\.session|checks\.js/);
  const answer = answerOf({ rows: [{ ...CLEANS, route: '[./checks].cleen' }] });
  const { refused } = (await learn({ ...options, answer })).artifact;
  expect(refused.map(({ why }) => why)).toEqual(['It matches no code in scope.']);
});

it('bounds the task of a large application, and says what it left out', async () => {
  const routes = Array.from({ length: 400 }, (_, at) => {
    const path = `/${'long-name/'.repeat(4)}${at}`;
    return `app.get('${path}', (req, res) => exec(text.f${at}(req.query.a)));`;
  });
  const project = new Project({ ...APP, 'app.js': APP['app.js'] + routes.join('\n') });
  const { instructions, text } = (await learnTask(project.options)).artifact;
  expect(instructions.length + text.length).toBeLessThan(27_000);
  expect(text).toMatch(/## 403 entry points.* are left out/);
  expect(text).toMatch(/## Gaps.* of 401 are left out/);
});

it('keeps the good entries, and says why each other one is refused', async () => {
  const project = new Project({ ...APP, 'key.js': `exports.password = '${SECRET}';\n` });
  const rows = [
    ...[TIDY, JSON.stringify(CLEANS), '{"type":', { ...TIDY, type: 'flaw' }],
    { ...TIDY, route: '[our-text].unused' },
    { ...CLEANS, route: '[./checks].cleen' },
    { type: 'write', route: '[our-text].tidy', store: SECRET },
  ];
  const report = await teach(project, { rows, public: ['/*', '/none'], role: ['/admin/*'] });
  expect(report.refused.map(({ why }) => why)).toEqual(
    [
      ...['not JSON', 'row.type', 'holds a secret', 'matches no code', 'Did you mean "clean"'],
      ...['covers POST /admin/jobs', 'matches no entry point'],
    ].map((why): unknown => expect.stringContaining(why)),
  );
  expect(report).toMatchObject({
    accepted: { length: 3 },
    before: { followed: 2, gaps: 1 },
    after: { followed: 3, gaps: 0 },
    gained: [{ lines: '11' }, { ruleId: 'access-policy' }],
    demoted: [{ lines: '7' }],
  });
  expect(saved(project) + JSON.stringify(report)).not.toContain(SECRET);
});

it('keeps earlier entries, in an order that does not depend on the runs', async () => {
  const [once, twice] = [new Project(APP), new Project(APP)];
  await teach(once, { rows: [TIDY, CLEANS] });
  await teach(twice, { rows: [CLEANS] });
  expect((await teach(twice, { rows: [TIDY, TIDY, CLEANS] })).accepted).toHaveLength(1);
  expect(saved(twice)).toBe(saved(once));
});

it('refuses an entry that would lose what an earlier one has shown', async () => {
  const project = new Project(APP);
  expect((await teach(project, { public: ['/run'] })).gained).toMatchObject([{ lines: '10' }]);
  const { refused, accepted } = await teach(project, { rows: [TIDY], public: ['/tidy'] });
  expect(refused).toEqual([
    { entry: 'public "/tidy"', why: 'It would lose the access-policy finding at app.js:10.' },
  ]);
  expect(accepted).toHaveLength(1);
});

it('refuses a public pattern over a route that a row of the same answer guards', async () => {
  const checks = APP['checks.js'].replace(
    /signedIn = .*/,
    'signedIn = (req, res, next) => next();',
  );
  const rows = [{ type: 'access', route: '[./checks].signedIn', means: 'user' }];
  const report = await teach(new Project({ ...APP, 'checks.js': checks }), {
    rows,
    public: ['/*'],
  });
  expect(report.refused.map(({ why }) => why)).toEqual([
    expect.stringContaining('covers POST /admin/jobs'),
  ]);
  expect(report.accepted).toHaveLength(1);
});

it('writes nothing for a malformed answer, and never over a file that it cannot read', async () => {
  const project = repository({ ...APP, '.gitignore': LEARNED });
  await expect(learn({ ...project.options, answer: { rows: [] } })).rejects.toThrow('unknown key');
  expect(existsSync(join(project.root, LEARNED))).toBe(false);
  project.write(LEARNED, 'mine');
  await expect(teach(project, { rows: [TIDY] })).rejects.toThrow('Git ignores it');
  expect(saved(project)).toBe('mine');
});

it('gives a model one retry, for what was refused', async () => {
  const wrong = { answer: answerOf({ rows: [TIDY, { ...CLEANS, route: '[./checks].cleen' }] }) };
  const { worker, prompts } = scripted(wrong, { answer: answerOf({ rows: [CLEANS, 'again'] }) });
  const { artifact } = await learn({ ...new Project(APP).options, model: { worker } });
  expect(prompts.map(({ user }) => user.includes('Did you mean "clean"'))).toEqual([false, true]);
  expect(artifact).toMatchObject({ accepted: { length: 2 }, refused: { length: 2 } });
});

it('keeps the first answer when the retry fails', async () => {
  const project = new Project(APP);
  const failure = { reason: 'budget-exhausted', detail: 'the cap is reached' };
  const { worker } = scripted({ answer: answerOf({ rows: [TIDY, 'bad'] }) }, { failure });
  const { incompleteReasons } = await learn({ ...project.options, model: { worker } });
  expect(incompleteReasons).toEqual(['The model gave no answer: the cap is reached']);
  expect(saved(project)).toContain('[our-text].tidy');
});
