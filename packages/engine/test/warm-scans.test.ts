import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ScanOptions } from '../src/index.js';
import { GENERATED, GO_APP, remover } from './go-app.js';
import { ACROSS_FILES, BUG, CLEAN, Project, places } from './project.js';

const RUN = `import { exec } from 'node:child_process';
export function run(folder) {
  exec('ls ' + folder);
}
`;
const SAFE_RUN = 'export function run(command) {\n  return command.length;\n}\n';
const app = (from: string): string => ACROSS_FILES['web/app.js'].replace('../lib/run.js', from);
const alias = (target: string): string =>
  JSON.stringify({ compilerOptions: { paths: { runner: [target] } } });
const flask = (call: string): string => `import os
from flask import Flask, request, render_template
app = Flask(__name__)
@app.route('/')
def index():
    return ${call}
`;

/** What each file may hold; the first is how a project starts. Most choices change a finding. */
const VARIANTS: Record<string, string[]> = {
  'web/app.js': [app('runner'), app('../lib/run.js'), app('../lib/other.js'), 'export {'],
  'lib/run.js': [RUN, SAFE_RUN, `\n${RUN}`],
  'lib/other.js': [SAFE_RUN, RUN, `// @generated\n${BUG}`],
  'tsconfig.json': [alias('./lib/run.js'), alias('./lib/other.js'), '{"compilerOptions":'],
  'package.json': ['{"private":true}', '{"name":"lib","main":"lib/run.js"}', '['],
  'page.js': [
    `require('express')().get('/', (req, res) => res.render('page', { name: req.query.name }));\n`,
    `require('express')().get('/', (req, res) => res.json(/^(a+)+$/.test(req.query.name)));\n`,
  ],
  'views/page.ejs': ['<p><%- name %></p>\n', '<p><%= name %></p>\n'],
  'site.py': [
    flask("render_template('page.html', name=request.args['name'])"),
    flask("str(os.system(request.args['name']))"),
  ],
  'templates/page.html': ['<p>{{ name | safe }}</p>\n', '<p>{{ name }}</p>\n'],
  'go.mod': [GO_APP['go.mod'], 'module example.com/other\n'],
  'web/delete.go': [GO_APP['web/delete.go']],
  'store/doc.go': [GO_APP['store/doc.go'], 'package store\n\nvar os fake\nfunc Remove() {'],
  'store/remove.go': [remover(), GENERATED + remover(), 'package store\n'],
  'bug-hunter.config.json': [
    '{}',
    '{"rules":{"command-injection":false}}',
    '{"exclude":["lib"]}',
    '{"thresholds":{"maxFileBytes":120}}',
  ],
};
const PATHS = Object.keys(VARIANTS);
const CHANGES = Object.entries(VARIANTS).flatMap(([path, texts]) =>
  texts.map((text) => ({ path, text })),
);
const START = Object.fromEntries(PATHS.map((path) => [path, VARIANTS[path]?.[0] ?? '']));

class CachedProject extends Project {
  readonly cacheDir = join(this.home, 'cache');

  /** Everything that the scan gives or saves, without the run's id. */
  async results(options: Partial<ScanOptions>): Promise<unknown> {
    const env = { ...this.options.env, PATH: process.env['PATH'] };
    const { report } = await this.scan({
      env,
      threads: 1,
      now: () => 1e12,
      outDir: '.bug-hunter',
      ...options,
    });
    const saved = ['index.json', 'triage.json'].map((name) =>
      readFileSync(join(this.root, '.bug-hunter', name), 'utf8'),
    );
    return { ...report, run: { ...report.run, id: '' }, saved };
  }

  warm(options: Partial<ScanOptions> = {}): Promise<unknown> {
    return this.results({ ...options, cache: { dir: this.cacheDir } });
  }

  cold(options: Partial<ScanOptions> = {}): Promise<unknown> {
    return this.results({ ...options, cache: false });
  }

  git(...args: string[]): void {
    const settings = ['user.name=a', 'user.email=a@example.com', 'commit.gpgSign=false'];
    const env = { PATH: process.env['PATH'], HOME: this.home };
    execFileSync('git', [...settings.flatMap((one) => ['-c', one]), ...args], {
      cwd: this.root,
      env,
    });
  }

  pack(): string {
    const folder = join(this.cacheDir, 'scans');
    return join(folder, readdirSync(folder)[0] ?? '');
  }
}

test('K3: after random edits, a warm scan gives what a cold one gives', async () => {
  const edit = fc.oneof(
    { weight: 5, arbitrary: fc.constantFrom(...CHANGES) },
    fc.record({ remove: fc.constantFrom(...PATHS) }),
    fc.record({ rename: fc.constantFrom('lib/run.js', 'lib/other.js', 'page.js', 'site.py') }),
  );
  const views: Partial<ScanOptions>[] = [
    {},
    { base: 'HEAD' },
    { staged: true },
    { paths: ['web'] },
  ];
  const steps = fc.sample(fc.record({ edit, commit: fc.boolean() }), { seed: 9, numRuns: 24 });
  const project = new CachedProject({ ...START, 'web/keep.js': CLEAN });
  project.git('init', '--quiet');
  project.git('add', '--all');
  project.git('commit', '--quiet', '--message', 'first');
  await project.warm();

  for (const [at, { edit, commit }] of steps.entries()) {
    if ('text' in edit) project.write(edit.path, edit.text);
    else if ('remove' in edit) rmSync(join(project.root, edit.remove), { force: true });
    else if (existsSync(join(project.root, edit.rename))) {
      project.git('mv', edit.rename, edit.rename.replace('.', `${at}.`));
    }
    project.git('add', '--all');
    const view = views[at % views.length];
    expect(await project.warm(view), `step ${at}`).toEqual(await project.cold(view));
    if (commit) project.git('commit', '--quiet', '--allow-empty', '--message', 'next');
  }
}, 300_000);

test.each([
  ['views/page.ejs', 'page.js'],
  ['templates/page.html', 'site.py'],
  ['tsconfig.json', 'web/app.js', 'lib/run.js', 'lib/other.js'],
  ['package.json', 'lib/run.js'],
  ['go.mod', 'web/delete.go', 'store/remove.go'],
  ['store/remove.go', 'go.mod', 'web/delete.go', 'store/doc.go'],
  ['bug-hunter.config.json', 'web/app.js', 'lib/run.js', 'tsconfig.json'],
])('K1: a change to %s alone outdates the analysis', async (path, ...others) => {
  const files = [path, ...others].map((one) => [one, START[one] ?? ''] as const);
  const project = new CachedProject(Object.fromEntries(files));
  const found = async (): Promise<string[]> => {
    const result = await project.scan({ threads: 1, cache: { dir: project.cacheDir } });
    return [...places(result), ...result.report.hypotheses.map(({ file }) => file)];
  };
  const before = await found();
  project.write(path, VARIANTS[path]?.[1] ?? '');
  expect(await found()).not.toEqual(before);
});

test('K2: a second scan stores nothing new, and a damaged cache only costs time', async () => {
  const project = new CachedProject(ACROSS_FILES);
  const expected = await project.warm();
  const pack = readFileSync(project.pack());
  expect(await project.warm()).toEqual(expected);
  // Each write encrypts afresh, so the same bytes mean that no work was done again.
  expect(readFileSync(project.pack()).equals(pack)).toBe(true);

  const flipped = pack.map((byte, at) => (at > 100 && at % 997 === 0 ? ~byte : byte));
  for (const damaged of [flipped, pack.subarray(0, pack.length / 2)]) {
    writeFileSync(project.pack(), damaged);
    expect(await project.warm()).toEqual(expected);
  }
});

test('the cache shows nothing of the source, and only its user may read it', async () => {
  const project = new CachedProject({ 'app.js': `${BUG}const password = 'correct-horse';\n` });
  await project.warm();
  expect(readFileSync(project.pack(), 'latin1')).not.toMatch(/correct-horse|app\.js|child_pro/);
  if (process.platform !== 'win32') expect(statSync(project.pack()).mode & 0o077).toBe(0);
});

test('a cache folder inside the repository holds no analysis', async () => {
  const project = new Project({ 'app.js': BUG });
  expect(places(await project.scan({ cache: { dir: 'cache' } }))).toEqual(['app.js:5']);
  expect(readdirSync(join(project.root, 'cache'))).toEqual([]);
});
