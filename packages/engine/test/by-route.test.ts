import { describe, expect, it } from 'vitest';
import { withGit } from './git-project.js';
import { GO_NOTES } from './go-app.js';
import { NOTES_APP } from './notes-app.js';
import { LAST, ReviewedProject, bug, statuses, tool, type Script } from './scripted-model.js';

const count = (text: string, part: string): number => text.split(part).length - 1;

/** What the Hunter was shown, less the brief. */
function hunted({ asked }: ReviewedProject): string[] {
  return asked.flatMap(({ prompt }) =>
    prompt.role === 'hunter' ? prompt.user.slice(prompt.briefLength) : [],
  );
}

describe('a review by entry point', () => {
  it('reads routes and what they run, riskiest first, and other languages by file', async () => {
    const project = new ReviewedProject({ ...NOTES_APP, 'tool/a.go': LAST });
    const { report, verdict } = await project.review({});
    const texts = hunted(project);
    expect(texts[0]).toMatch(/DELETE \/notes\/\{id\} \(user\)[^]*db\.note\.delete/);
    expect(texts[1]).toMatch(/GET \/tags \(user\)[^]*db\.tag\.findMany/);
    expect(texts.at(-1)).toContain('xs[len(xs)]');
    expect(count(texts.join(), 'function pageOf')).toBe(1);
    expect(texts.join()).not.toMatch(/left alone|front end/);
    expect(Object.fromEntries(report.files.map((f) => [f.path, f.modelRead]))).toMatchObject({
      'src/notes.js': 'whole',
      'src/store.js': 'part',
      'tool/a.go': 'whole',
      'web/Page.jsx': undefined,
    });
    expect(verdict).toBe('clean');
  });

  it("reads Go's routes with what they run, under a brief of its guard, table and versions", async () => {
    const project = new ReviewedProject(GO_NOTES);
    const found = bug({ file: 'models/note.go', quote: 'db.Delete(&Note{}, "id = ?", id)' });
    const hunter: Script['hunter'] = (_, { files }) => ({
      findings: files.includes('notes/remove.go') ? [found] : [],
    });
    expect(statuses(await project.review({ hunter }))).toContain('models/note.go:22 confirmed');
    const texts = hunted(project);
    expect(texts[0]).toMatch(/DELETE \/notes\/\{id\} \(user\)[^]*db\.Delete/);
    expect(texts.join()).not.toMatch(/left alone|StatusUnauthorized/);
    const [brief] = project.asked.map(({ prompt }) => prompt.user.slice(0, prompt.briefLength));
    for (const part of ['StatusUnauthorized', 'OwnerID int', 'gorm.Open(', 'gorm.io/gorm v1.25.0'])
      expect(brief).toContain(part);
    expect(brief).not.toContain('x/text');
  });

  it('leaves out a front end that lists its framework for development only', async () => {
    const project = new ReviewedProject({
      ...NOTES_APP,
      'web/package.json': '{"private":true,"devDependencies":{"react-dom":"18.0.0"}}',
      'web/main.js': "import { createRoot } from 'react-dom/client';\ncreateRoot(document.body);\n",
    });
    await project.review({});
    expect(hunted(project).join()).toContain('removeNote');
    expect(hunted(project).join()).not.toMatch(/front end|createRoot/);
  });

  it('starts each task with one brief of guards, schema and versions', async () => {
    const project = new ReviewedProject(NOTES_APP);
    await project.review({});
    const [brief, second] = project.asked.map(({ prompt }) =>
      prompt.user.slice(0, prompt.briefLength),
    );
    expect(second).toBe(brief);
    for (const part of ['sendStatus(401)', 'ownerId Int', 'express ^4.21.0', 'new PrismaClient']) {
      expect(brief).toContain(part);
    }
    expect(hunted(project).join()).not.toContain('sendStatus(401)');
  });

  it('is left for every file by --depth full, by assurance, and where there is no route', async () => {
    const project = new ReviewedProject(NOTES_APP);
    for (const review of [
      () => project.review({}, { cache: false }, { depth: 'full' }),
      () => project.review({}, { cache: false, adaptiveProfile: 'assurance' }),
      () => project.review({}, { cache: false, paths: ['src/store.js'] }),
    ]) {
      await review();
      expect(hunted(project).join()).toContain('left alone');
    }
  });

  it("takes a bug in a callee of another chunk's file, and judges it with its route", async () => {
    const project = new ReviewedProject(NOTES_APP);
    const found = bug({ file: 'src/store.js', quote: "orderBy: { name: 'dsc' }" });
    const hunter: Script['hunter'] = (_, { files }) => ({
      findings: files.includes('src/tags.js') ? [found] : [],
    });
    expect(statuses(await project.review({ hunter }))).toEqual(['src/store.js:22 confirmed']);
    expect(project.textsFor('skeptic')).toEqual([
      expect.stringMatching(/GET \/tags[^]*function listTags[^]*router\.get/),
    ]);
  });

  it('puts a bug outside the scope at the call that leads there', async () => {
    const project = new ReviewedProject(NOTES_APP);
    const related = [{ file: 'src/tags.js', quote: 'store.listTags(' }];
    const found = bug({ file: 'src/store.js', quote: "orderBy: { name: 'dsc' }", related });
    const result = await project.review(
      { hunter: () => ({ findings: [found] }) },
      { paths: ['src/tags.js'] },
    );
    expect(result.report.findings).toMatchObject([
      { file: 'src/tags.js', status: 'confirmed', crossReferences: ['src/store.js:22'] },
    ]);
  });

  it('reads a handler and a dangerous call that nothing is known to run', async () => {
    const project = new ReviewedProject({
      ...NOTES_APP,
      'src/loose.js': `exports.one = (req, res) => res.send('no route');
exports.two = (name) => require('child_process').exec('no caller ' + name);
`,
    });
    await project.review({});
    expect(hunted(project).join()).toMatch(/no route[^]*no caller/);
  });

  it('shows nothing of an excluded file', async () => {
    const project = new ReviewedProject(NOTES_APP);
    await project.review({}, { exclude: ['src/store.js', 'src/guard.js', 'prisma'] });
    expect(project.asked.length).toBeGreaterThan(0);
    expect(JSON.stringify(project.asked)).not.toMatch(/db\.note|sendStatus|ownerId|Prisma/);
  });

  it('lets the tools read manifests and schemas, and list callers from the call graph', async () => {
    const decoy = 'function other(list) {\n  return list.removeNote(1); // removeNote(2)\n}\n';
    const project = new ReviewedProject({
      ...NOTES_APP,
      'web/decoy.js': decoy,
      'dump.sql': 'hidden',
    });
    let seen: string[] = [];
    await project.review({
      hunter(prompt) {
        seen = [
          tool(prompt, 'list_callers', { name: 'removeNote' }),
          tool(prompt, 'read_lines', { file: 'package.json', start: 1, end: 1 }),
          tool(prompt, 'search', { text: 'model Note' }),
          tool(prompt, 'search', { text: 'hidden' }),
          tool(prompt, 'read_lines', { file: '../secret', start: 1, end: 1 }),
        ];
        return { findings: [] };
      },
    });
    expect(seen[0]?.match(/^\S+:\d+/gm)).toEqual(['src/notes.js:5']);
    expect(seen.slice(1)).toEqual(
      ['"express"', 'schema.prisma:1', 'Nothing was found', 'no file that you may read'].map(
        (text) => expect.stringContaining(text),
      ),
    );
  });

  it.each([
    ['a callee', 'src/store.js', "'dsc'", "'asc'", ['/tags']],
    ['a handler', 'src/notes.js', 'req.params.id', 'req.query.id', ['/notes']],
    ['a shared guard', 'src/guard.js', '401', '403', ['/notes', '/tags']],
    ['code that no route runs', 'src/store.js', 'left alone', 'left edited', []],
  ] as const)(
    'with --base, reads only what an edit of %s touches',
    async (_, file, from, to, paths) => {
      const project = withGit(new ReviewedProject(NOTES_APP));
      project.write(file, NOTES_APP[file].replace(from, to));
      const { report } = await project.review({}, { base: 'main' });
      expect(
        hunted(project)
          .join()
          .match(/(?<=^- [A-Z]+ )\/\w+/gm) ?? [],
      ).toEqual(paths);
      expect(JSON.stringify(project.asked)).toContain(to);
      expect(report.complete).toBe(true);
    },
  );

  it('with --base, reads the routes of an edited guard that a row describes', async () => {
    const models = [{ type: 'access', route: '[./src/guard].signedIn', means: 'user' }];
    const config = { 'bug-hunter.config.json': JSON.stringify({ models }) };
    const project = withGit(new ReviewedProject({ ...NOTES_APP, ...config }));
    project.write(
      'src/guard.js',
      NOTES_APP['src/guard.js'].replace('!req.user', '!req.user && !req.query.a'),
    );
    await project.review({}, { base: 'main' });
    expect(hunted(project).join()).toMatch(/DELETE \/notes[^]*GET \/tags/);
  });

  it('reads a template whose scripts alone are analysed, or says that nobody has', async () => {
    const project = new ReviewedProject({
      ...NOTES_APP,
      'src/page.twig': '{{ name|raw }}\n<script>start();</script>\n',
    });
    const coverage = async (depth?: 'findings') =>
      (await project.review({}, {}, { depth })).report.files.find(
        ({ path }) => path === 'src/page.twig',
      );
    expect(await coverage()).toMatchObject({ outcome: 'scanned', modelRead: 'whole' });
    expect(await coverage('findings')).toMatchObject({ outcome: 'limited' });
  });

  it.each([1, 2, 3])(
    'gives each handler and what it calls once, within the budget (seed %i)',
    async (seed) => {
      let state = seed;
      const random = (below: number): number => (state = (state * 48_271) % 2_147_483_647) % below;
      const filler = (name: string): string =>
        `  use('${name}');\n${'  use(0);\n'.repeat(random(40))}`;
      const helpers = Array.from({ length: 12 }, (_, at) => `h${at}`);
      const wanted = new Set<string>();
      const files: Record<string, string> = {
        'package.json': '{"private":true}',
        'app.js': "module.exports = require('express')();\n",
        'lib.js': helpers.map((name) => `exports.${name} = () => {\n${filler(name)}};\n`).join(''),
      };
      for (let file = 0; file < 5; file++) {
        const routes = Array.from({ length: 1 + random(4) }, (_, at) => {
          const [name, helper = ''] = [`r${file}x${at}`, helpers[random(helpers.length)]];
          wanted.add(name).add(helper);
          return `app.post('/${name}', (req, res) => {\n${filler(name)}  lib.${helper}();\n});\n`;
        });
        files[`f${file}.js`] =
          `const app = require('./app');\nconst lib = require('./lib');\n${routes.join('')}`;
      }
      const project = new ReviewedProject(files);
      const maxSourceTokens = 300 + random(500);
      await project.review(
        {},
        { chunkSize: undefined, maxSourceTokens, adaptiveProfile: 'balanced' },
      );
      const texts = hunted(project);
      for (const name of wanted)
        expect([name, count(texts.join(), `use('${name}')`)]).toEqual([name, 1]);
      // Each filler line has four tokens or more.
      for (const text of texts)
        expect(4 * count(text, 'use(')).toBeLessThanOrEqual(maxSourceTokens);
    },
  );
});
