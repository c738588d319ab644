import { describe, expect, it } from 'vitest';
import { saveBaseline } from '../src/index.js';
import { repository } from './git-project.js';
import { BUG, CLEAN, Project, outcomes, places } from './project.js';

const MAIN = { base: 'main' };
const RUBY = 'puts 1\n'.repeat(10);
const DEEP = `x = ${'['.repeat(400)}${']'.repeat(400)}`;
const SMALL_LIMIT = { 'bug-hunter.config.json': '{"thresholds":{"maxFileBytes":400}}' };

describe('less than half of the lines', () => {
  it('is incomplete, says what was missed, and passes once the scope is narrowed', async () => {
    const project = new Project({ 'package.json': '{}', 'api/app.rb': RUBY, 'web/a.js': CLEAN });
    const { verdict, report } = await project.scan();
    expect(verdict).toBe('incomplete');
    expect(report.incompleteReasons.join(' ')).toMatch(/1 of 11.*10 of ruby.*--exclude "\*\.rb"/);
    expect((await saveBaseline(project.options)).saved).toBeUndefined();
    for (const narrowed of [{ exclude: ['*.rb'] }, { include: ['web'] }, { paths: ['web'] }]) {
      expect((await project.scan(narrowed)).verdict).toBe('clean');
    }
  });

  it('ends at exactly half, and --strict allows none', async () => {
    const project = new Project({ 'a.rb': RUBY, 'a.js': '// a\n'.repeat(10) });
    expect((await project.scan()).verdict).toBe('clean');
    expect((await project.scan({ strict: true })).verdict).toBe('incomplete');
  });

  it('counts every language, and no markup or prose', async () => {
    const others = 'kt swift scala ex pl lua dart vb jl nim pas f90 elm tcl'.split(' ');
    const { report } = await new Project({
      ...Object.fromEntries(others.map((extension) => [`a.${extension}`, 'x\n'])),
      'page.html': `${'<p>\n'.repeat(99)}<script>go()</script>`,
      'view.ejs': `${'<p>\n'.repeat(99)}<%= name %>`,
      'notes.md': RUBY,
    }).scan();
    expect(report.summary.lines).toEqual({ total: others.length + 2, analysed: 1 });
  });
});

describe('a file in an analysed language that cannot be analysed', () => {
  it.each([
    ['large.js', BUG.repeat(3), 'too-large'],
    ['deep.py', DEEP, 'too-deep'],
    ['broken.ipynb', '{"cells": [\n<<<<<<< HEAD', 'unparsable'],
    ['prose.js', 'It is not code at all.\nNor is this line.\n', 'unparsable'],
    ['open.py', 'x = [f(\ndef g(:\n    return ) $ ?\n', 'unparsable'],
    ['template.js', `${CLEAN.repeat(9)}const a = \`b;\n${BUG}`, 'unparsable'],
    ['comment.js', `${CLEAN.repeat(9)}/* a\n${BUG}`, 'unparsable'],
    ['tag.jsx', `${CLEAN.repeat(9)}const a = <p id="b">;\nrun(a);\n`, 'unparsable'],
    ['page.html', `<script>\n${'a();\n'.repeat(9)}b = \`c;\nrun(b);</script>`, 'unparsable'],
    ['text.py', `${'a = 1\n'.repeat(30)}b = '''c\nrun(b)\n`, 'unparsable'],
    ['sjis.py', Buffer.from('# coding: shift_jis\na = "\x95\x5c"; run(a)\n', 'latin1'), 'not-text'],
    ['seven.py', '# coding: utf-7\n# +AAo-run(a)\n', 'not-text'],
    ['wide.js', Buffer.from(CLEAN, 'utf16le'), 'not-text'],
  ])('%s makes the scan incomplete until it is excluded', async (path, content, reason) => {
    const limit = reason === 'too-large' ? SMALL_LIMIT : {};
    const project = new Project({ ...limit, 'a.js': `${'\n'.repeat(50)}${BUG}`, [path]: content });
    const result = await project.scan();
    expect([result.verdict, places(result)]).toEqual(['incomplete', ['a.js:55']]);
    expect(result.report.incompleteReasons[0]).toContain(`${path} (${reason})`);
    expect((await project.scan({ exclude: [path] })).verdict).toBe('findings');
  });

  it('is not one with a small gap, or with a coding line that changes no code', async () => {
    const result = await new Project({
      'a.js': `${CLEAN.repeat(9)}const b = a |> f(%);\n`,
      'b.py': `${'a = 1\n'.repeat(9)}b = a?.c("it's")  # (\n`,
      'c.py': Buffer.from('# coding: sjis\n# \x95\x5c\na = "\x82\xa0"\n', 'latin1'),
    }).scan();
    expect([result.verdict, outcomes(result)]).toEqual([
      'clean',
      { 'a.js': 'limited parse-error', 'b.py': 'limited parse-error', 'c.py': 'scanned' },
    ]);
  });

  it('is neither a bundle, nor data, nor a page that is large for its markup', async () => {
    const result = await new Project({
      ...SMALL_LIMIT,
      'a.js': `require('./public/app.js');\nrequire('./api.generated.js');\n${'\n'.repeat(99)}`,
      'public/app.js': `function __webpack_require__(id) {}\n${BUG.repeat(3)}`,
      'api.generated.js': BUG.repeat(3),
      'words.js': `module.exports = [${'"f(x)",\n'.repeat(99)}];`,
      'words.py': `WORDS = {${"'a': 1,\n".repeat(99)}}`,
      'index.html': `${'<p>text</p>'.repeat(99)}<script>go()</script>`,
      'large.rs': 'let a = 1; // and a long comment about it\n'.repeat(20),
    }).scan();
    expect(outcomes(result)).toEqual({
      'a.js': 'scanned',
      'api.generated.js': 'skipped generated',
      'index.html': 'scanned',
      'large.rs': 'not-analysed too-large',
      'public/app.js': 'skipped bundle',
      'words.js': 'skipped data',
      'words.py': 'skipped data',
    });
    expect(result.verdict).toBe('clean');
  });
});

describe('a change is judged on what it touches', () => {
  it('passes beside code that cannot be analysed, and not inside it', async () => {
    const repo = repository({ 'a.rb': RUBY, 'deep.js': DEEP, 'a.js': CLEAN });
    repo.write('a.js', `${CLEAN}// more\n`);
    expect((await repo.scan(MAIN)).verdict).toBe('clean');
    repo.commit();
    for (const [path, text] of Object.entries({ 'a.rb': RUBY, 'deep.js': DEEP })) {
      repo.write(path, `${text}\n`);
      repo.git('add', '.');
      expect((await repo.scan({ staged: true })).verdict, path).toBe('incomplete');
      repo.commit();
    }
  });

  it("passes when it touches only an application's shell script", async () => {
    const repo = repository({ 'a.js': '// a\n'.repeat(10), 'deploy.sh': 'make\n' });
    repo.write('deploy.sh', 'make all\n');
    expect((await repo.scan(MAIN)).verdict).toBe('clean');
  });

  it('does not pass by importing a skipped file that cannot be analysed', async () => {
    const repo = repository({ 'a.js': CLEAN, 'tests/deep.js': DEEP });
    repo.write('a.js', `import './tests/deep.js';\n${CLEAN}`);
    expect((await repo.scan(MAIN)).verdict).toBe('incomplete');
  });
});

describe('a glob that matches nothing', () => {
  const FILES = { 'package.json': '{}', 'src/api/a.js': BUG, 'lib/b.js': CLEAN };

  it.each([
    ['src\\api', 'Write "src/api"'],
    [' src/api', 'spaces or quotes'],
    ["'src/api'", 'spaces or quotes'],
    ['src,lib', 'a list'],
    ['Src/API', 'case differ'],
    ['src/*.js', 'Write "src/**/*.js"'],
    ['api/a.js', 'Write "**/api/a.js"'],
    ['.js', 'Write "*.js"'],
    ['^src/.*$', 'regular expression'],
    ['@(src|lib)/**', 'Write "{src,lib}/**"'],
    ['src//api', 'needless'],
    ['{lib,scr}/**', 'spelling'],
    ['scr', 'spelling'],
  ])('%j is refused with its likely cause', async (glob, cause) => {
    await expect(new Project(FILES).scan({ include: ['lib', glob] })).rejects.toMatchObject({
      code: 'invalid-glob',
      message: expect.stringContaining('of --include matches no file'),
      hint: expect.stringContaining(cause),
    });
  });

  it('is told apart from an absolute path, the current folder and an ignored folder', async () => {
    const repo = repository({ ...FILES, '.gitignore': 'out', 'out/a.js': BUG });
    const hint = (glob: string, cwd = repo.root) =>
      repo.scan({ cwd, include: [glob] }).catch((error) => error.hint);
    expect(await hint(`${repo.root}/src`)).toContain('Write "src"');
    expect(await hint('../lib', `${repo.root}/src`)).toContain('Write "lib"');
    expect(await hint('out')).toContain('Git ignores it');
  });

  it('is a notice in exclude, where it hides no code', async () => {
    const { report } = await new Project(FILES).scan({ exclude: ['src\\api', 'dist'] });
    expect(report.run.notices).toEqual([expect.stringContaining('Write "src/api"')]);
  });

  it('may lose its folder to a change that deletes it, but not to one that renames it', async () => {
    const repo = repository({ ...FILES, 'bug-hunter.config.json': '{"include":["src","lib"]}' });
    repo.git('mv', 'src', 'app');
    expect((await repo.scan(MAIN)).report.incompleteReasons.join()).toContain('app/api/a.js');
    repo.git('rm', '-rf', 'app');
    expect((await repo.scan(MAIN)).verdict).toBe('clean');
  });
});
