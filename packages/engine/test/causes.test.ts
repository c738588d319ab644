import { renderReport } from '@bug-hunter/reporters';
import { reportSchema } from '@bug-hunter/contracts';
import { describe, expect, it } from 'vitest';
import { fix, saveBaseline } from '../src/index.js';
import { Project } from './project.js';

const HEAD = [
  "const fs = require('fs');",
  "const { exec } = require('child_process');",
  "const app = require('express')();",
  'app.listen(80);',
];
const app = (...lines) => [...HEAD, ...lines, ''].join('\n');
const files = (...more) =>
  app(
    "app.post('/move', (req, res) => {",
    "  const text = fs.readFileSync('/srv/in/' + req.query.name);",
    "  fs.writeFileSync('/srv/out/' + req.query.name, text);",
    ...more,
    '});',
  );
const DELETE = "  fs.unlinkSync('/srv/in/' + req.query.name);";

const lines = ({ report }) =>
  report.findings.map((first) =>
    [first, ...(first.otherPlaces ?? [])].map(({ location }) => location.startLine),
  );

describe('one cause', () => {
  it('is one finding for the sinks of one unchecked path, and another for another input', async () => {
    const result = await new Project({ 'a.js': files('  fs.rmSync(req.query.old);') }).scan();
    expect(lines(result)).toEqual([[6, 7], [8]]);
    expect(reportSchema.parse(result.report).findings).toEqual(result.report.findings);
  });

  it('is one finding for the commands that read one input from the object that keeps it', async () => {
    const code = app(
      "class Link { constructor(name) { this.name = name; this.note = ''; }",
      '  up() { exec(`ip link set ${this.name} up`); }',
      '  down() { exec(`ip link set ${this.name} down`); }',
      '  label(text) { exec(`logger ${text}`); } }',
      "app.post('/a', (req) => { const link = new Link(req.body.name);",
      '  link.down(); link.up(); link.label(req.body.text); });',
    );
    expect(lines(await new Project({ 'a.js': code }).scan())).toEqual([[6, 7], [8]]);
  });

  it('is one finding for the redirects whose target one helper takes from the request', async () => {
    const code = app(
      'const back = (query) => query.back;',
      "app.get('/a', (req, res) => res.redirect(back(req.query)));",
      "app.get('/b', (req, res) => res.redirect(back(req.query)));",
      "app.get('/c', (req, res) => res.redirect(req.query.back));",
    );
    expect(lines(await new Project({ 'a.js': code }).scan())).toEqual([[6, 7], [8]]);
  });

  it("is one finding for a script's markup that is built from replies", async () => {
    const code = [
      "$.getJSON('/disks', (disk) => $('#a').html(`<b>${disk.name}</b>`));",
      "$.getJSON('/users', (user) => $('#b').html(`<b>${user.title}</b>`));",
      "$('#c').html(`<b>${decodeURIComponent(location.hash)}</b>`);",
    ].join('\n');
    const config = JSON.stringify({ rules: { xss: true } });
    const project = new Project({ 'a.js': code, 'bug-hunter.config.json': config });
    expect(lines(await project.scan()).sort()).toEqual([[1, 2], [3]]);
  });

  it('gets a guard at each of its places, however small the canary is', async () => {
    const project = new Project({ 'a.js': files(DELETE) });
    const { report } = await fix({ ...project.options, canarySize: 1 });
    expect(report.outcomes.map(({ status, by }) => `${status} by ${by}`)).toEqual(
      Array(3).fill('fixed by rule'),
    );
  });

  it('stands at the first use of the input, and is as severe as its worst place', async () => {
    const code = app(
      "app.get('/a', ({ query: { name } }, res) => {",
      '  if (!fs.existsSync(name)) return;',
      '  fs.copyFileSync(name, `/srv/seen`);',
      '  fs.rmSync(name);',
      '});',
    );
    const result = await new Project({ 'a.js': code }).scan();
    expect(lines(result)).toEqual([[6, 7, 8]]);
    expect(result.report.findings[0].severity).toBe('High');
  });

  it('is the input that several database filters take as an operator', async () => {
    const code = app(
      "const Invite = require('mongoose').model('Invite');",
      "app.post('/join', async (req) => {",
      '  await Invite.findOne({ token: req.body.token });',
      '  await Invite.deleteOne({ token: req.body.token });',
      '  await Invite.findOne({ secret: req.body.secret });',
      '});',
    );
    expect(lines(await new Project({ 'a.js': code }).scan())).toEqual([[7, 8], [9]]);
  });

  it('is the helper that builds a text for several routes', async () => {
    const code = app(
      'const list = (folder) => `ls ${folder}`;',
      "app.get('/a', (req, res) => exec(list(req.query.a)));",
      "app.get('/b', (req, res) => exec(list(req.query.b)));",
    );
    expect(lines(await new Project({ 'a.js': code }).scan())).toEqual([[6, 7]]);
  });

  it('is not shared by two commands that each need their own quotes', async () => {
    const code = app(
      "app.get('/a', (req, res) => {",
      '  exec(`ls ${req.query.a}`);',
      '  exec(`du ${req.query.a}`);',
      '});',
    );
    expect(lines(await new Project({ 'a.js': code }).scan())).toEqual([[6], [7]]);
  });

  it('is not shared by the actions of a table', async () => {
    const code = app(
      'const show = (name) => fs.readFileSync(name);',
      'const drop = (name) => fs.rmSync(name);',
      "app.get('/:do', (req, res) => ({ show, drop })[req.params.do](req.query.name));",
    );
    expect(lines(await new Project({ 'a.js': code }).scan())).toEqual([[5], [6]]);
  });

  it('is the one call that hands an input down to many commands', async () => {
    const code = app(
      'function run(job) {',
      '  exec(`ls ${job}`);',
      '  exec(`du ${job}`);',
      '}',
      ...['const d = run;', 'function c(job) { d(job); }', 'function b(job) { c(job); }'],
      'function a(job) { b(job); }',
      "app.get('/a', (req, res) => {",
      '  const { job } = req.query;',
      '  a(job);',
      '});',
    );
    expect(lines(await new Project({ 'a.js': code }).scan())).toEqual([[6, 7]]);
  });

  it('names its other places in each format', async () => {
    const { report } = await new Project({ 'a.js': files() }).scan();
    for (const format of ['pretty', 'markdown', 'sarif', 'gitlab', 'html'])
      expect(renderReport(report, format), format).toMatch(/also at.{0,20}a\\?\.js:7/i);
    const { results } = JSON.parse(renderReport(report, 'sarif')).runs[0];
    const related = results.map(({ relatedLocations }) =>
      relatedLocations.map(({ physicalLocation }) => physicalLocation.region.startLine),
    );
    expect(related).toEqual([[7]]);
  });

  it('stays accepted when its first place goes, and does not hide a new one', async () => {
    const project = new Project({ 'a.js': files() });
    expect((await saveBaseline(project.options)).saved.findings).toBe(1);
    project.write('a.js', files().replace(/fs.readFileSync.*/, "'';"));
    expect((await project.scan()).verdict).toBe('clean');

    project.write('a.js', files(DELETE));
    const result = await project.scan();
    expect(lines(result)).toEqual([[6, 7], [8]]);
    expect(result.report.comparison.counts).toEqual({ new: 1, unchanged: 1, resolved: 0 });
    expect(result.verdict).toBe('findings');
  });

  it('is not silenced by a comment at one of its places', async () => {
    const comment = '  // bug-hunter-ignore path-traversal: the folder is public\n  const text';
    const code = files(DELETE).replace('  const text', comment);
    expect(lines(await new Project({ 'a.js': code }).scan())).toEqual([[8, 9]]);
  });
});
