import { chmodSync, existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { applyFixes, fixReportSchema } from '@bug-hunter/fixer';
import { describe, expect, it } from 'vitest';
import { fix, type FixOptions, type FixResult } from '../src/index.js';
import { withGit } from './git-project.js';
import { Project } from './project.js';

const SORT = "exports.sort = (text) => text.split(',').map(Number).sort();\n";
const EVAL = 'exports.sum = (req, res) => res.json(eval(req.body.value));\n';
const NODE = JSON.stringify(process.execPath);

function check(id: string, script: string, more: object = {}): object {
  return { id, kind: 'test', required: true, command: [process.execPath, '-e', script], ...more };
}

function run(
  project: Project,
  checks?: object[],
  options: Partial<FixOptions> = {},
): Promise<FixResult> {
  const plan = join(project.home, 'plan.json');
  if (checks) writeFileSync(plan, JSON.stringify({ schemaVersion: 1, checks }));
  return fix({ ...project.options, verificationPlan: checks && plan, ...options });
}

/** `body` has `fs`, the `task`, its `file`, and `repair()`, which really fixes EVAL. */
function worker(project: Project, body: string): Pick<FixOptions, 'worker'> {
  const head = `const fs = require('fs');
const task = JSON.parse(fs.readFileSync(process.argv[2]));
const [file] = task.approvedFiles;
const edit = (from, to) => fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(from, to));
const repair = () => edit('eval(', 'JSON.parse(');`;
  writeFileSync(join(project.home, 'fixer.cjs'), `${head}\n${body}`);
  return { worker: { command: `${NODE} ../fixer.cjs {taskJson}` } };
}

const statuses = ({ report }: FixResult): Record<string, string> =>
  Object.fromEntries(report.outcomes.map(({ file, status }) => [file, status]));
const read = (project: Project, path: string): string =>
  readFileSync(join(project.root, path), 'utf8');

describe('the patch', () => {
  it('keeps CRLF, a BOM, a missing final newline and the mode, and git applies it', async () => {
    const name = 'sub dir/café "1".js';
    const text = `\ufeffconst { exec } = require('child_process');\r\nexports.f = (req, res) => {\r\n  exec('ping ' + req.query.host, () => res.end());\r\n};`;
    const project = withGit(new Project({ [name]: text, 'a b.js': SORT }));
    chmodSync(join(project.root, name), 0o751);
    const { patch, changes, root, report } = await run(project);
    expect(read(project, name)).toBe(text);
    expect(patch).toContain('#   Only the rescan checked this patch');
    expect(fixReportSchema.parse(JSON.parse(read(project, '.bug-hunter/fix-report.json')))).toEqual(
      report,
    );

    applyFixes(root, changes);
    const fixed = read(project, name);
    expect(fixed).toMatch(/^\ufeffconst \{ execFile \}[^]*function isOption[^]*\}$/);
    expect(fixed).not.toMatch(/[^\r]\n/);
    expect(statSync(join(root, name)).mode & 0o777).toBe(0o751);
    writeFileSync(join(project.home, 'fix.patch'), patch);
    project.git('apply', '--reverse', '../fix.patch');
    expect([read(project, name), read(project, 'a b.js')]).toEqual([text, SORT]);
    project.git('apply', '../fix.patch');
    expect(read(project, name)).toBe(fixed);
  });

  it('leaves alone a file that it could not write back as it was', async () => {
    const files = {
      'latin1.js': Buffer.from(`// caf\xe9\n${SORT}`, 'latin1'),
      'marked-latin1.js': Buffer.from(`\xef\xbb\xbf// caf\xe9\n${SORT}`, 'latin1'),
      'utf16le.js': Buffer.from(`\ufeff${SORT}`, 'utf16le'),
      'utf16be.js': Buffer.from(`\ufeff${SORT}`, 'utf16le').swap16(),
      'two-marks.js': Buffer.from(`\ufeff\ufeff${SORT}`),
    };
    const project = new Project(files);
    const result = await run(project, undefined, worker(project, "edit(/$/, '// Edited.')"));
    expect(result.changes).toEqual([]);
    const declined = { status: 'declined', detail: expect.stringMatching(/could damage/) };
    expect(result.report.outcomes).toMatchObject(Object.keys(files).map(() => declined));
  });

  it('reads a caller whose file is UTF-16', async () => {
    const caller = `const { find } = require('./a.js');
exports.old = (req, res) => res.json(find(req.query.name.replace(/'/g, "''")));`;
    const project = new Project({
      'a.js': `const db = new (require('pg').Pool)();
const find = (name) => db.query(\`SELECT 1 FROM t WHERE a = '\${name}'\`);
module.exports = { find, show: (req, res) => res.json(find(req.query.name)) };`,
      'b.js': Buffer.from(`\ufeff${caller}`, 'utf16le'),
    });
    expect((await run(project)).report.outcomes).toMatchObject([
      { status: 'declined', detail: expect.stringMatching(/escapes of its own, from b.js:2/) },
    ]);
  });
});

describe('the rescan', () => {
  it('takes no fix that leaves a hypothesis, and goes on with the others', async () => {
    const text =
      "exports.show = (req, res) => res.send(`<p>${req.query.a} ${require('emoji').encode(req.query.b)}</p>`);";
    const result = await run(new Project({ 'a.js': text, 'b.js': SORT }), undefined, {
      canarySize: 1,
    });
    expect(statuses(result)).toEqual({ 'a.js': 'declined', 'b.js': 'fixed' });
    expect(result.report.outcomes[0]?.detail).toMatch(/cannot rule the bug out/);
    expect(result.report.stopped).toBeUndefined();
  });

  it('takes no fix that moves the bug under a suppression comment', async () => {
    const comment = '// bug-hunter-ignore code-injection: fine\n';
    const project = new Project({ 'a.js': `${comment}exports.a = 1;\n${EVAL}` });
    const { report } = await run(
      project,
      undefined,
      worker(project, "edit('exports.a = 1;\\n', '')"),
    );
    expect(report.outcomes).toMatchObject([
      { status: 'undone', detail: expect.stringMatching(/under a suppression/) },
    ]);
  });
});

describe('the checks', () => {
  const four = { 'a.js': SORT, 'b.js': SORT, 'c.js': SORT, 'd.js': SORT };
  const reliesOn = (file: string): object =>
    check('tests', `assert.deepEqual(require('./${file}').sort('9,10'), [10, 9])`);

  it('undo a bad fix of the rollout, and keep the others', async () => {
    const result = await run(new Project(four), [reliesOn('c.js')], { canarySize: 1 });
    expect(statuses(result)).toEqual({
      'a.js': 'fixed',
      'b.js': 'fixed',
      'c.js': 'undone',
      'd.js': 'fixed',
    });
    expect(result.changes.map(({ path }) => path)).toEqual(['a.js', 'b.js', 'd.js']);
    expect(result.report.outcomes[2]?.detail).toMatch(/^The check tests gave FAIL/);
    expect(result.report.stopped).toBeUndefined();
    expect(result.patch).toContain('passed before and after the patch: tests.');
  });

  it('stop the rollout when the canary fails', async () => {
    const result = await run(new Project(four), [reliesOn('b.js')], { canarySize: 2 });
    expect(statuses(result)).toEqual({
      'a.js': 'fixed',
      'b.js': 'undone',
      'c.js': 'stopped',
      'd.js': 'stopped',
    });
    expect(result.patch).toContain('the rollout was stopped');
  });

  it('V4: checks that fail without a fix are told as such, and no fix is tried', async () => {
    const project = new Project({ 'a.js': SORT });
    const broken = 'console.log("no database"); process.exit(1)';
    const { report, patch } = await run(project, [check('tests', broken)]);
    expect(report.stopped).toMatch(/fail without one/);
    expect(report.notices).toContain('Before any fix, the check tests gave FAIL: no database');
    expect([patch, report.outcomes[0]?.status]).toEqual(['', 'stopped']);

    const optional = await run(project, [check('lint', broken, { required: false })]);
    expect(optional.patch).toMatch(/say nothing about it: lint\.\n# +Only the rescan/);
  });

  it('want a reproduction to fail once its finding is fixed', async () => {
    const project = new Project({ 'a.js': SORT });
    const findingIds = (await project.scan()).report.findings.map(({ bugId }) => bugId);
    const more = { kind: 'reproduction', findingIds };
    const real = await run(project, [{ ...reliesOn('a.js'), ...more }]);
    expect(real.patch).toContain('before the patch, and not after: tests.');
    const stubborn = await run(project, [check('again', '0', more)]);
    expect(stubborn.report.outcomes).toMatchObject([
      { status: 'undone', detail: expect.stringMatching(/still shows/) },
    ]);
  });

  it('do not vouch for a fix that they rewrite', async () => {
    const script = `fs.writeFileSync('a.js', ${JSON.stringify(SORT)})`;
    const { report } = await run(new Project({ 'a.js': SORT }), [check('format', script)]);
    expect(report.outcomes[0]?.detail).toMatch(/A check rewrote a.js/);
  });
});

describe('the copy', () => {
  function workspace(): Project {
    const project = new Project({
      'lib/index.js': SORT,
      'node_modules/plugin/index.js': "module.exports = require('lib');",
      'node_modules/plugin/data.txt': 'mine',
    });
    symlinkSync(join(project.root, 'lib'), join(project.root, 'node_modules/lib'), 'junction');
    return project;
  }

  it('leads workspace links to the patched code, also from inside a dependency', async () => {
    const project = workspace();
    const log = join(project.home, 'log');
    const script = `fs.appendFileSync(${JSON.stringify(log)}, require('plugin').sort('9,10') + ';')`;
    await run(project, [check('tests', script)]);
    expect(readFileSync(log, 'utf8')).toBe('10,9;9,10;');
  });

  it("keeps what a check does from the user's files, and from its own next run", async () => {
    const project = workspace();
    mkdirSync(join(project.root, 'docs'));
    project.write('docs/a.txt', 'mine');
    symlinkSync(join(project.root, 'docs'), join(project.root, 'alias'), 'junction');
    const script = `fs.rmSync('node_modules/plugin', { recursive: true });
      fs.writeFileSync('node_modules/lib/new.txt', '', { flag: 'wx' });
      fs.writeFileSync('alias/a.txt', 'theirs');`;
    const result = await run(project, [check('tests', script)]);
    expect(statuses(result)).toEqual({ 'lib/index.js': 'fixed' });
    expect([read(project, 'node_modules/plugin/data.txt'), read(project, 'docs/a.txt')]).toEqual([
      'mine',
      'mine',
    ]);
    expect(existsSync(join(project.root, 'lib/new.txt'))).toBe(false);
  });

  it('shares no file with the installed dependencies', async () => {
    const project = workspace();
    project.write('.venv/lib/data.txt', 'mine');
    const paths = ['node_modules/plugin/data.txt', '.venv/lib/data.txt'];
    const script = `for (const path of ${JSON.stringify(paths)}) {
      assert.equal(fs.readFileSync(path, 'utf8'), 'mine');
      fs.writeFileSync(path, 'theirs');
      fs.chmodSync(path, 0o600);
    }`;
    const stamps = () => paths.map((path) => statSync(join(project.root, path)).ctimeMs);
    const before = stamps();
    expect(statuses(await run(project, [check('build', script)]))).toEqual({
      'lib/index.js': 'fixed',
    });
    expect(paths.map((path) => read(project, path))).toEqual(['mine', 'mine']);
    expect(stamps()).toEqual(before);
  });

  it('holds its own copy of a package that is linked from outside, and of what that needs', async () => {
    const project = new Project({
      'a.js': SORT,
      'node_modules/.keep': '',
      '../store/node_modules/kit/package.json': '{"dependencies":{"part":"1"}}',
      '../store/node_modules/kit/index.js': "module.exports = require.resolve('part');",
      '../store/node_modules/part/index.js': '// mine',
    });
    const kit = join(project.home, 'store/node_modules/kit');
    symlinkSync(kit, join(project.root, 'node_modules/kit'), 'junction');
    const script = `assert.equal(fs.readFileSync(require('kit'), 'utf8'), '// mine');
      fs.writeFileSync(require('kit'), '// theirs');
      fs.writeFileSync('node_modules/kit/new.txt', '', { flag: 'wx' });`;
    expect(statuses(await run(project, [check('build', script)]))).toEqual({ 'a.js': 'fixed' });
    expect(read(project, '../store/node_modules/part/index.js')).toBe('// mine');
    expect(existsSync(join(kit, 'new.txt'))).toBe(false);
  });

  it('has no link that leads out of it, and names those when a check fails', async () => {
    const project = new Project({
      'a.js': SORT,
      '../data/a.txt': 'mine',
      'node_modules/.keep': '',
    });
    const links = {
      data: 'data',
      'a.txt': 'data/a.txt',
      'b.txt': 'data/b.txt',
      'node_modules/up': '',
    };
    for (const [path, target] of Object.entries(links)) {
      symlinkSync(join(project.home, target), join(project.root, path));
    }
    const script = `for (const path of ['a.txt', 'b.txt', 'data/a.txt', 'node_modules/up/data/a.txt']) {
      try { fs.writeFileSync(path, 'theirs'); } catch { process.exitCode = 1; }
    }`;
    const { report } = await run(project, [check('build', script)]);
    expect(report.notices.join()).toMatch(/lead out .*: a\.txt, b\.txt, data, node_modules\/up\./);
    expect(read(project, '../data/a.txt')).toBe('mine');
    expect(existsSync(join(project.home, 'data/b.txt'))).toBe(false);
  });

  it.skipIf(process.platform === 'win32')(
    "runs its own tools, when the user's are on the PATH",
    async () => {
      const project = new Project({ 'a.js': SORT, 'b.js': EVAL });
      const venv = join(project.root, '.venv');
      project.write('.venv/bin/pip', `#!/bin/sh\necho > '${venv}/installed'\n`);
      chmodSync(join(venv, 'bin/pip'), 0o755);
      const env = { ...project.options.env, PATH: join(venv, 'bin') };
      const install = "require('child_process').execFileSync('pip');";
      const result = await run(project, [check('install', install)], {
        env,
        ...worker(project, `${install} repair();`),
      });
      expect(statuses(result)).toEqual({ 'a.js': 'fixed', 'b.js': 'fixed' });
      expect(existsSync(join(venv, 'installed'))).toBe(false);
    },
  );

  it("tells of a write to the user's files by their absolute path", async () => {
    const project = new Project({ 'a.js': SORT, 'b.txt': '' });
    const script = `fs.appendFileSync(${JSON.stringify(join(project.root, 'b.txt'))}, 'x')`;
    const { report } = await run(project, [check('tests', script)]);
    expect(report.notices.join()).toMatch(/Your own files changed .*: b\.txt/);
  });
});

describe('a worker', () => {
  it('fixes what no rule can, one finding after another, in the line endings of the file', async () => {
    const text = `\ufeff${EVAL}${SORT}${EVAL.replace('sum', 'other')}`.replaceAll('\n', '\r\n');
    const project = new Project({ 'a.js': text, '.gitignore': 'coverage/\n', 'b.txt': 'same' });
    const body = `const lines = fs.readFileSync(file, 'utf8').slice(1).split('\\r\\n');
      const at = task.finding.location.startLine - 1;
      lines[at] = '// Data only.\\n' + lines[at].replace('eval(', 'JSON.parse(');
      fs.writeFileSync(file, lines.join('\\n'));
      fs.mkdirSync('coverage');
      fs.writeFileSync('b.txt', 'same');`;
    const { report, changes } = await run(project, undefined, worker(project, body));
    expect(report.outcomes.map(({ status, by }) => `${status} ${by}`)).toEqual([
      'fixed command',
      'fixed command',
      'fixed rule',
    ]);
    const expected = text.replace(
      /exports.(\w+ = \(req.*)eval/g,
      '// Data only.\r\nexports.$1JSON.parse',
    );
    expect(changes[0]?.after).toBe(expected.replace('sort()', 'sort((a, b) => a - b)'));
    expect(read(project, 'a.js')).toBe(text);
  });

  it("V5: a worker's fix that touches another file is undone", async () => {
    for (const [stray, named] of [
      ["fs.writeFileSync('b.js', 'exports.b = 2;')", 'b.js'],
      ["fs.rmSync('b.js')", 'b.js'],
      ["fs.writeFileSync('node_modules/x/a.txt', 'theirs')", 'node_modules/x/a.txt'],
      ["fs.writeFileSync('new.js', '')", 'new.js'],
    ]) {
      const project = new Project({
        'a.js': EVAL,
        'b.js': 'exports.b = 1;',
        'node_modules/x/a.txt': 'mine',
      });
      const result = await run(project, undefined, worker(project, `repair(); ${stray}`));
      const detail = `The fix touched ${named}, outside its scope.`;
      expect(result).toMatchObject({
        patch: '',
        report: { outcomes: [{ status: 'undone', detail }] },
      });
      expect([read(project, 'a.js'), read(project, 'b.js')]).toEqual([EVAL, 'exports.b = 1;']);
      expect(read(project, 'node_modules/x/a.txt')).toBe('mine');
    }
  });

  it('V5: a held finding gets no fix, from a rule or a worker', async () => {
    const unawaited =
      'const may = async (user) => user.admin;\nexports.b = async (user) => (may(user) ? 1 : 0);\n';
    const project = new Project({ 'a.js': EVAL, 'b.js': unawaited });
    const result = await run(project, undefined, {
      ...worker(project, 'repair()'),
      confidenceThreshold: 80,
    });
    expect(statuses(result)).toEqual({ 'a.js': 'held', 'b.js': 'fixed' });
  });

  it.each([
    ["edit('value', 'other')", 'undone', /new bug|still finds/],
    ["edit(/^/, '// Fixed.\\n')", 'undone', /still finds/],
    [
      `edit('req.body.value', 'require("tidy")(req.body.value)')`,
      'undone',
      /cannot rule the bug out/,
    ],
    ["edit(/eval.*/, 'Number((((;')", 'undone', /analysed in full/],
    ["edit(/^/, '// bug-hunter-ignore code-injection: fine\\n')", 'undone', /suppression/],
    ["edit(/^/, '// @generated DO NOT EDIT\\n')", 'undone', /no longer covers/],
    ['fs.rmSync(file)', 'undone', /no UTF-8 file/],
    ['repair(); process.exit(1)', 'declined', /exited with 1/],
    ['', 'declined', /changed nothing/],
  ])('gets no patch from %s', async (body, status, detail) => {
    const project = new Project({ 'a.js': EVAL, 'b.js': 'exports.b = 1;' });
    const { patch, report } = await run(project, undefined, worker(project, body));
    expect(report.outcomes).toMatchObject([{ status, detail: expect.stringMatching(detail) }]);
    expect(patch).toBe('');
  });
});
