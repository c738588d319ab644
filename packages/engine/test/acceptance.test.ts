import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { saveBaseline, type BaselineOptions, type ScanResult } from '../src/index.js';
import { app, repository, route, states } from './git-project.js';
import { BUG, Project } from './project.js';
import { GO, WorkerProject, claim } from './worker-project.js';

const FILE = 'bug-hunter.baseline.json';
const accept = (project: Project, options?: Partial<BaselineOptions>) =>
  saveBaseline({ ...project.options, ...options });
const stored = ({ root }: Project) => JSON.parse(readFileSync(join(root, FILE), 'utf8'));
const idsOf = ({ report }: ScanResult): string[] => report.findings.map(({ bugId }) => bugId);
const at = (time: string) => ({ now: () => Date.parse(time) });

it('accepts to the end of the last day in UTC, through a move and a new input', async () => {
  const code = (inputs: string) => app(route('/a', `let cmd = ${inputs};\n  exec(cmd);`));
  const project = new Project({ 'a.js': code('req.query.a') });
  const terms = { reason: 'Soon gone', expires: '2030-06-30' };
  const lastMoment = at('2030-06-30T23:59:59.999Z');
  await accept(project, { ids: idsOf(await project.scan()), ...terms, ...lastMoment });
  rmSync(join(project.root, 'a.js'));
  project.write('lib/b.js', code('req.query.a'));
  expect((await project.scan(lastMoment)).verdict).toBe('clean');
  expect((await project.scan(at('2030-07-01T00:00:00Z'))).verdict).toBe('findings');

  project.write('lib/b.js', code('req.query.a || req.query.b'));
  expect((await project.scan(lastMoment)).verdict).toBe('findings');
  await accept(project, { reason: 'Other', ...lastMoment });
  expect(stored(project)).toMatchObject({
    schemaVersion: 2,
    findings: [{ file: 'lib/b.js', ...terms }],
  });
  expect((await project.scan(lastMoment)).verdict).toBe('clean');
});

it('keeps an expiry when the reported code is edited', async () => {
  const project = new Project({ 'a.js': BUG });
  await accept(project, { expires: '2030-06-30', ...at('2030-06-01') });
  project.write('a.js', BUG.replace('query.cmd', 'query.command'));
  const { saved, report } = await accept(project, at('2030-07-01'));
  expect(saved).toMatchObject({ findings: 0, added: [] });
  expect(report.run.notices).toEqual([expect.stringContaining('has expired')]);
  expect((await project.scan(at('2030-07-01'))).verdict).toBe('findings');
});

it('masks a secret of the repository in a reason', async () => {
  const login = "require('mysql').createConnection({ user: 'app', password: 'Zq8!rT2vLw9x' });\n";
  const project = new Project({ 'db.js': login });
  await accept(project, { reason: 'Zq8!rT2vLw9x is revoked' });
  const text = JSON.stringify((await project.scan()).report);
  expect(text).toContain('is revoked');
  expect(text).not.toContain('rT2vLw9x');
});

it('refuses an id that a reviewer gave to two findings', async () => {
  const project = new WorkerProject({ 'a.go': GO, 'b.go': GO });
  project.script({
    'a.go': [{ findings: [claim()] }],
    'b.go': [{ findings: [claim({ file: 'b.go' })] }],
  });
  const options = { ...project.hunting(), reason: 'Never empty' };
  await expect(accept(project, { ...options, ids: ['BUG-1'] })).rejects.toThrow('is ambiguous');
  await accept(project, { ...options, ids: idsOf(await project.hunt()).slice(1) });
  expect(states(await project.hunt())).toEqual(['new a.go:4', 'unchanged b.go:4']);
});

it("does not let --id accept a later input of an older release's entry", async () => {
  const code = (...inputs: string[]) =>
    app(
      route(
        '/a',
        `let cmd = ${inputs.map((one) => `req.query.${one}`).join(' || ')};\n  exec(cmd);`,
      ),
    );
  const repo = repository({ 'a.js': code('a') });
  await accept(repo);
  const older = stored(repo);
  delete older.findings[0].seenBy;
  repo.write(FILE, JSON.stringify(older));
  repo.commit();
  repo.write('a.js', code('a', 'b'));
  repo.write('b.js', BUG);
  await accept(repo, { ids: idsOf(await repo.scan()).slice(1), reason: 'Known' });
  repo.commit();
  expect(states(await repo.scan())).toEqual(['new a.js:6', 'unchanged b.js:5']);
});

it('follows a model of its entries through any edits, commands and days', async () => {
  const name = fc.constantFrom('a', 'b', 'c');
  const days = fc.option(fc.nat(1), { nil: undefined });
  const step = fc.record({
    // The sinks are twins, so their ids and lines shift as routes come and go.
    routes: fc.uniqueArray(name, { minLength: 1 }),
    command: fc.constantFrom('id', 'id', 'all', 'prune'),
    days,
  });
  const day = (count: number): string => `2030-01-1${count}`;
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 4, maxLength: 5 }),
    async (steps) => {
      const project = new Project({
        [FILE]: '{"schemaVersion":1,"artifact":"bug-hunter-baseline","findings":[]}',
      });
      const model = new Map<string, { reason: string; expires: string | undefined }>();
      for (const [today, { routes, command, days }] of steps.entries()) {
        // A route that goes as another comes would be a rename, which keeps its entry.
        const isSwap =
          routes.some((one) => !model.has(one)) &&
          [...model.keys()].some((one) => !routes.includes(one));
        const present = isSwap ? [...new Set([...routes, ...model.keys()])] : routes;
        project.write('a.js', app(...present.map((one) => route(`/${one}`))));
        const clock = at(`${day(today)}T12:00:00Z`);
        const { findings } = (await project.scan(clock)).report;
        expect(
          findings.map(({ baselineState, acceptance }) => [baselineState, acceptance?.reason]),
        ).toEqual(
          present.map((one) => {
            const terms = model.get(one);
            return [
              terms && (terms.expires ?? '9') >= day(today) ? 'unchanged' : 'new',
              terms?.reason,
            ];
          }),
        );

        const terms = {
          reason: `day ${today}`,
          expires: days === undefined ? days : day(today + days),
        };
        const ids = findings.slice(0, 1).map(({ bugId }) => bugId);
        const asked = { id: { ids, ...terms }, all: terms, prune: { prune: true } }[command];
        await accept(project, { ...asked, ...clock });
        for (const one of model.keys())
          if (command !== 'id' && !present.includes(one)) model.delete(one);
        for (const [place, one] of present.entries()) {
          if (command === 'id' ? place === 0 : command === 'all' && !model.has(one))
            model.set(one, terms);
        }
        const entries = stored(project).findings.map(({ sources, reason, expires }) => [
          sources[0].via.at(-1),
          { reason, expires },
        ]);
        expect(entries).toHaveLength(model.size);
        expect(new Map(entries)).toEqual(model);
      }
    },
  );
  await fc.assert(property, { seed: 19, numRuns: 8 });
});

it('does not pass a reason to a look-alike when the accepted finding is fixed', async () => {
  const twin = (path: string) => route(path, 'exec(req.query.cmd);');
  const project = new Project({ 'a.js': app(twin('/staff'), twin('/public')) });
  await accept(project, { ids: idsOf(await project.scan()).slice(0, 1), reason: 'Only staff' });
  project.write('a.js', app(twin('/public')));
  const { report, verdict } = await project.scan();
  expect([verdict, report.findings[0]?.acceptance]).toEqual(['findings', undefined]);
  expect(report.comparison?.resolved).toHaveLength(1);
});

it('does not let a reason cover a finding that has become worse', async () => {
  const guard = 'if (!req.user?.isAdmin) return res.sendStatus(403);\n  ';
  const project = new Project({ 'a.js': app(route('/a', `${guard}exec(req.query.cmd);`)) });
  await accept(project, { ids: idsOf(await project.scan()), reason: 'Only admins' });
  expect((await project.scan()).verdict).toBe('clean');
  project.write('a.js', app(route('/a', 'exec(req.query.cmd);')));
  expect((await project.scan()).verdict).toBe('findings');
});
