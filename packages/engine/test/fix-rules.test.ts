import { describe, expect, it } from 'vitest';
import { fix } from '../src/index.js';
import { Project } from './project.js';

/** A module, and what its fix holds or why it gets none. */
type Case = [source: string, expected: { has: string | string[] } | { declined: RegExp }];

const route = (body: string, head = ''): string =>
  `${head}\nexport async function handle(req, res) {\n  ${body}\n  res.end();\n}\n`;
const shell = (body: string): string => route(body, "import { exec } from 'node:child_process';");
const pg = (body: string): string =>
  route(body, "import { Pool } from 'pg';\nconst db = new Pool();");
const file = (body: string): string =>
  route(body, "import fs from 'node:fs';\nimport path from 'node:path';");

const CASES: Record<string, Case[]> = {
  'command-injection': [
    [
      shell('exec(`ping -c 1 ${req.query.host}`);'),
      {
        has: [
          'if (isOption(req.query.host)) {\n    res.statusCode = 400;\n    return res.end();\n  }',
          "execFile('ping', ['-c', '1', String(req.query.host)].filter(Boolean));",
          'import { execFile } from',
        ],
      },
    ],
    [
      shell(`exec('git log -- "' + req.query.x + '" "a b"', () => res.end());`),
      { has: "execFile('git', ['log', '--', String(req.query.x), 'a b'], () =>" },
    ],
    [
      shell('const line = `du ./${req.query.x}`;\n  exec(line, { cwd: "/" });'),
      { has: ['const line = [`./${req.query.x}`];', "execFile('du', line, {"] },
    ],
    [
      route('cp.execSync(`ls --dir=${req.query.x}`);', "import cp from 'child_process';"),
      { has: "cp.execFileSync('ls', [`--dir=${req.query.x}`])" },
    ],
    [
      route(
        'await run(`ls ./${req.query.x}`);',
        "import { exec } from 'child_process';\nimport { promisify } from 'util';\nconst run = promisify(exec);",
      ),
      {
        has: [
          "{ execFile } from 'child_process';\nimport { promisify } from 'util';\nexport",
          "await promisify(execFile)('ls'",
        ],
      },
    ],
    [
      shell('exec(`ls ./${req.query.x}`);\n  exec("date | wc");'),
      { has: 'import { exec, execFile } from' },
    ],
    [shell('exec(`git "${req.query.x}"`);'), { declined: /chooses what `git` does/ }],
    [shell('exec(`tar -I "${req.query.x}" -cf a b`);'), { declined: /option that may run it/ }],
    [shell('exec(`ls "${req.query.x || "-la"}"`);'), { declined: /option on purpose/ }],
    [
      shell('const { dir = "~" } = req.query;\n  exec(`ls ${dir}`);'),
      { declined: /syntax or escapes/ },
    ],
    [shell('exec(`ls ./${req.query.x}`, { env: {} });'), { declined: /rely on one/ }],
    [shell('exec(`ls ${req.query.x || "a key"}`);'), { declined: /`req.query.x \|\| …` may/ }],
    [shell('exec(req.query.cmd);'), { declined: /program is not fixed/ }],
    [
      shell('exec(`cat ${req.query.file} | wc`);'),
      { has: 'hasShellSyntax(req.query.file) || isOption(req.query.file)' },
    ],
    [shell('exec(`curl ${req.query.url} | wc`);'), { declined: /no plain value/ }],
    [shell('exec(`date > ${req.query.file}`);'), { declined: /shell's ">"/ }],
    [shell('exec(`ls $(cat ${req.query.file})`);'), { declined: /shell's "\$"/ }],
    [shell('exec(`go doc ${req.query.name}`);'), { has: "execFile('go', ['doc', " }],
    [shell('exec(`go run ${req.query.name}`);'), { declined: /`go` needs a shell/ }],
    [
      shell('exec(`ls ./${req.query.dir}/*.txt`);'),
      { has: 'hasShellSyntax(req.query.dir) || leavesFolder(' },
    ],
    [shell('exec(`git ${req.query.args}`);'), { declined: /several arguments/ }],
    [shell('exec(`sh -c "${req.query.x}"`);'), { declined: /`sh` needs a shell/ }],
    [shell('exec(`git -c "${req.query.x}" log`);'), { declined: /option that may run it/ }],
    [shell('exec(`LANG=C ls ${req.query.dir}`);'), { declined: /needs a shell/ }],
    [shell('exec(`ls ${req.query.dir}`, { shell: "bash" });'), { declined: /name a shell/ }],
    [
      shell('const line = `ls ${req.query.dir}`;\n  exec(line);\n  console.log(line);'),
      { has: ['hasShellSyntax(req.query.dir)', 'exec(line);'] },
    ],
    [shell('setTimeout(() => exec(`ls ${req.query.dir}`));'), { declined: /would be answered/ }],
  ],
  'sql-injection': [
    [
      pg(
        "const sql = `SELECT 1 FROM t WHERE a = '${req.query.a}'`;\n  req.query = {};\n  db.query(sql);",
      ),
      { declined: /could change/ },
    ],
    [
      pg(
        "db.query(`SELECT 1 FROM t WHERE a = '${req.query.a}' AND k = 'x' AND b LIKE '%${req.query.b}%'`);",
      ),
      {
        has: `db.query("SELECT 1 FROM t WHERE a = $1 AND k = 'x' AND b LIKE $2", [String(req.query.a), \`%\${req.query.b}%\`]);`,
      },
    ],
    [
      route(
        "db.query('DELETE FROM t WHERE id = ' + req.params.id, () => res.end());",
        "import mysql from 'mysql';\nconst db = mysql.createPool({});",
      ),
      { has: ['if (!isSqlNumber(req.params.id))', "id = ' + req.params.id, () =>"] },
    ],
    [pg("db.query(`SELECT 1 FROM t WHERE a IN ('${req.query.a}')`);"), { declined: /whole list/ }],
    [pg("db.query(`SET search_path = '${req.query.a}'`);"), { declined: /may not be allowed/ }],
    [pg("db.query(`SELECT a = '${req.query.a}' FROM t`);"), { declined: /may not be allowed/ }],
    [
      pg("db.query(`SELECT 1 FROM t WHERE a->>'${req.query.a}' = 'x'`);"),
      { declined: /may not be allowed/ },
    ],
    [
      pg(
        "const row = { a: req.query.a };\n  if (req.query.b) row.a = row.a.replaceAll(`'`, `''`);\n  db.query(`DELETE FROM t WHERE a = '${row.a}'`);",
      ),
      { declined: /escapes of its own/ },
    ],
    [
      pg(
        "db.query(`UPDATE t SET at = '${new Date().toISOString()}' WHERE n = ${Number(req.query.n)} AND a = '${req.query.a.trim()}' AND u = '${req.user.name}'`).catch(() => res.end());",
      ),
      { has: 'n = ${Number(req.query.n)} AND a = $2 AND u = $3`' },
    ],
    [
      pg("db.query(`DELETE FROM t WHERE a = '${req.query.a.join(\"' OR a = '\")}'`);"),
      { declined: /escapes of its own/ },
    ],
    [pg('db.query(`SELECT 1 FROM t ORDER BY ${req.query.sort}`);'), { declined: /piece of SQL/ }],
    [
      pg('db.query(`SELECT 1 FROM t WHERE id IN (${req.query.id})`);'),
      { declined: /piece of SQL/ },
    ],
    [
      pg("db.query(`SELECT now() - INTERVAL '${req.query.n} days'`);"),
      { declined: /may not be allowed/ },
    ],
    [
      pg("db.query(`SELECT 1 FROM t WHERE a = '${req.query.a}' AND b = $1`, [1]);"),
      { has: "a = $2 AND b = $1', [1, String(req.query.a)]);" },
    ],
    [
      pg("db.query(`SELECT 1 FROM t WHERE a = '${req.query.a}' AND b = $1`, res.locals.values);"),
      { declined: /not written out/ },
    ],
    [
      pg("db.query(`BEGIN; DELETE FROM t WHERE a = '${req.query.a}'`);"),
      { declined: /several statements/ },
    ],
    [
      route(
        "db.query(`SELECT 1 FROM t WHERE a = '${req.query.a}'`);",
        "import { Sequelize } from 'sequelize';\nconst db = new Sequelize();",
      ),
      { has: "a = ?', { replacements: [String(req.query.a)] });" },
    ],
    [
      route(
        "db.query(`SELECT 1 FROM t WHERE a = '${req.query.a}'`);",
        "import mssql from 'mssql';\nconst db = new mssql.Request();",
      ),
      { declined: /driver/ },
    ],
  ],
  xss: [
    [
      route('const text = `<i>${req.query.a}</i>`;\n  res.send(`<b onclick="${text}">x</b>`);'),
      { declined: /No safe/ },
    ],
    [
      route('res.send(`<p>${req.query.a}</p><input value="${req.query.b}">`);'),
      { has: '<p>${escapeHtml(req.query.a)}</p><input value="${escapeHtml(req.query.b)}">' },
    ],
    [
      route("const { name } = req.query;\n  res.send('Hello ' + name);"),
      { has: "'Hello ' + escapeHtml(name)" },
    ],
    [
      route('const escapeHtml = 1;\n  res.send(`<p>${req.query.a}</p>`);'),
      { has: 'escapeHtml2(req.query.a)' },
    ],
    [route('res.send(`<a href="${req.query.to}">x</a>`);'), { declined: /not enough/ }],
    [route('res.send(`<input value=${req.query.a}>`);'), { declined: /not enough/ }],
    [route('res.send(`<script>go("${req.query.a}")</script>`);'), { declined: /not enough/ }],
    [
      route(
        'const text = `go ${req.query.a}`;\n  const page = button(text);\n  res.send(page);',
        'const button = (text) => `<b onclick="${text}">x</b>`;',
      ),
      { declined: /not enough/ },
    ],
    [route('res.send(`<main>${req.body.html}</main>`);'), { declined: /meant as markup/ }],
    [route('res.send(req.query.a);'), { declined: /meant as markup/ }],
  ],
  'path-traversal': [
    [
      route(
        "req.on('end', () => load(req.query.a));",
        "import fs from 'fs';\nconst load = (name) => fs.readFileSync('docs/' + name);",
      ),
      { declined: /would be answered/ },
    ],
    [
      file("fs.readFileSync(path.join(__dirname, 'docs', req.query.a));"),
      { has: "isInside(path.join(__dirname, 'docs'), file)" },
    ],
    [
      file("fs.readFileSync(path.join(__dirname, 'docs/' + req.query.a));"),
      { has: "isInside(path.join(__dirname, 'docs/'), file)" },
    ],
    [
      route('fs.readFileSync(`docs/${req.query.a}`);', "import fs from 'node:fs';"),
      { has: ["isInside('docs/', file)", "import path from 'node:path';"] },
    ],
    [
      route("rimraf.sync('docs/' + req.query.a);", "import rimraf from 'rimraf';"),
      { declined: /glob/ },
    ],
    [
      file(
        "const at = path.join(__dirname, req.query.a);\n  if (!at.startsWith(__dirname) || at.startsWith(path.join(__dirname, '.git'))) return;\n  fs.readFileSync(at);",
      ),
      {
        has: "if (!isInside(__dirname, at) || at.startsWith(path.join(__dirname, '.git'))) return;",
      },
    ],
    [file('fs.readFileSync(req.query.a);'), { declined: /fixed folder/ }],
    [
      file("fs.readFileSync('docs/note-' + req.query.a);"),
      { has: "'docs/note-' + withoutSlashes(req.query.a)" },
    ],
    [file("fs.readFileSync('docs' + req.query.a);"), { declined: /fixed folder/ }],
    [file("fs.readFileSync(path.join(req.query.dir, 'a.txt'));"), { declined: /fixed folder/ }],
    [
      file("res.write('a');\n  fs.readFileSync('docs/' + req.query.a);"),
      { declined: /would be answered/ },
    ],
    [
      file("req.query.all.forEach((a) => fs.readFileSync('docs/' + a));"),
      { declined: /would be answered/ },
    ],
    [
      file(
        "const lock = await res.locals.take();\n  fs.readFileSync('docs/' + req.query.a);\n  lock.release();",
      ),
      { declined: /would be answered/ },
    ],
    [file("req.query.a && fs.readFileSync('docs/' + req.query.a);"), { declined: /no guard fits/ }],
    [
      file("fs.readFileSync(path.join('docs', [req.user.id, req.query.a].join('/')));"),
      { declined: /folder of its own/ },
    ],
  ],
  'open-redirect': [
    [
      route('res.redirect(new URL(req.query.next, process.env.SHOP).href);'),
      {
        has: 'new URL(onThisSite(req.query.next, new URL(process.env.SHOP).host), process.env.SHOP)',
      },
    ],
    [
      route(
        'res.redirect(inShop(req.query.next));',
        'const inShop = (to) => new URL(to, process.env.SHOP);',
      ),
      { declined: /another site on purpose/ },
    ],
    [
      route('res.redirect(req.query.next || process.env.SHOP);'),
      { declined: /another site on purpose/ },
    ],
    [
      route('const location = req.query.next;\n  res.writeHead(302, { location });'),
      { declined: /expression of its own/ },
    ],
    [
      "export function leave() {\n  location.href = new URLSearchParams(location.search).get('next') || '/';\n}",
      { has: "get('next'), window.location.host) || '/';" },
    ],
  ],
  'unsafe-deserialization': [
    [
      route('unserialize(req.body.text);', "import { unserialize } from 'node-serialize';"),
      { declined: /no safe reader/ },
    ],
  ],
  'regex-injection': [
    [
      route('res.json(new RegExp(`^${req.query.name}$`).test("a"));'),
      { has: '`^${escapeRegExp(req.query.name)}$`' },
    ],
    [
      route('res.json(new RegExp(req.query.q).test("a"));'),
      { has: 'escapeRegExp(req.query.q === undefined ? ' },
    ],
    [
      route('res.json(new RegExp(req.query.pattern).test("a"));'),
      { declined: /meant as a pattern/ },
    ],
    [route('res.json(new RegExp(`[${req.query.text}]`).test("a"));'), { declined: /in a class/ }],
  ],
  'prototype-pollution': [
    [
      "export function merge(to, from) {\n  var key;\n  for (key in from) {\n    if (typeof from[key] === 'object') merge(to[key], from[key]);\n    else to[key] = from[key];\n  }\n}\n",
      { has: "in from) {\n    if (key === '__proto__'" },
    ],
    [
      "export function merge(to, from) {\n  const keys = Object.keys(from);\n  for (let i = 0; i < keys.length; i++) {\n    const key = keys[i];\n    if (typeof from[key] === 'object') merge(to[key], from[key]);\n    else to[key] = from[key];\n  }\n}\n",
      { has: "const key = keys[i];\n    if (key === '__proto__'" },
    ],
    [
      "export function merge(to, from) {\n  Object.keys(from).forEach((key) => {\n    if (typeof from[key] === 'object') merge(to[key], from[key]);\n    else to[key] = from[key];\n  });\n}\n",
      { has: "'function')) return;" },
    ],
    [
      "export function merge(to, from) {\n  for (const key in from) {\n    if (typeof from[key] === 'object') merge(to[key], from[key]);\n    else to[key] = from[key];\n  }\n}\n",
      {
        has: "'function')) continue;\n    if (typeof to[key] === 'function'",
      },
    ],
    [
      "export function set(to, path, value) {\n  const keys = path.split('.');\n  const last = keys.pop();\n  for (const key of keys) {\n    to[key] ??= {};\n    to = to[key];\n  }\n  to[last] = value;\n}\n",
      { declined: /would be answered/ },
    ],
    [
      "export function set(to, path, value) {\n  const keys = path.split('.');\n  while (keys.length > 1) {\n    to = to[keys.shift()];\n  }\n  to[keys[0]] = value;\n}\n",
      { declined: /not one variable/ },
    ],
  ],
  'incomplete-sanitizer': [
    ["export const escape = (text) => text.replace('<', '&lt;');", { has: 'replace(/</g, ' }],
    [
      "export const escape = (text) => text.replace(/</g, '&lt;').replace('&', '&amp;');",
      { declined: /earlier replacement|more than its reach/ },
    ],
    ["export const escape = (text) => text.replace(/</, '&lt;');", { has: 'replace(/</g, ' }],
    [
      `export const escape = (text) => text.replace('"', '\\\\"');`,
      { declined: /more than a wider reach/ },
    ],
    [
      "export const clean = (path) => path.replace(/\\.\\.\\//g, '');",
      { declined: /more than its reach/ },
    ],
  ],
  'missing-await': [
    [
      'const may = async (u) => u.ok;\nexport async function f(u) {\n  if (!may(u)) u.stop();\n}',
      { has: 'if (!await may(u))' },
    ],
    [
      'const may = async (u) => u.ok;\nexport function f(u) {\n  if (may(u)) u.go();\n}',
      { declined: /not async/ },
    ],
  ],
  'promise-escapes-try': [
    [
      'const load = async (res) => res.json(1);\nexport async function f(req, res) {\n  try {\n    return load(res);\n  } catch (error) {\n    console.error(error);\n  }\n}',
      { declined: /unanswered/ },
    ],
    [
      'const load = async (res) => res.json(1);\nexport async function f(req, res) {\n  try {\n    return load(res);\n  } catch {\n    res.sendStatus(500);\n  }\n}',
      { has: 'return await load(res)' },
    ],
    [
      'const load = async (s) => s.read();\nexport async function f(s) {\n  try {\n    return load(s);\n  } catch {\n    return 0;\n  }\n}',
      { has: 'return await load(s)' },
    ],
  ],
  'index-past-end': [
    [
      'export function f(a) {\n  for (let i = 0; i <= a.length; i++) a[i].go();\n}',
      { has: 'i < a.length' },
    ],
    [
      'export function f(a) {\n  for (let i = 1; i <= a.length; i++) a[i].go();\n}',
      { declined: /from 0/ },
    ],
    [
      'export function f(a) {\n  for (let i = 0; i <= a.length; i++) a[i].go(a[i + 1].id);\n}',
      { declined: /another index/ },
    ],
  ],
  'numbers-sorted-as-text': [
    ["export const f = (t) => t.split(',').map(Number).sort();", { has: '.sort((a, b) => a - b)' }],
    [
      "export const f = (t) => t.split(',').map(Number).sort();\nexport const big = 1n;",
      { declined: /bigints/ },
    ],
  ],
  'impossible-comparison': [
    ['export const f = (n) => NaN !== n + 1;', { has: '=> !Number.isNaN(n + 1)' }],
    [route('if (req.query.n == NaN) return;'), { declined: /may not be a number/ }],
    ['export const f = (n) => n === [];', { declined: /what was meant/ }],
  ],
  'assignment-to-constant': [
    [
      'export function f(a) {\n  const n = 0;\n  for (const x of a) n += x;\n  return n;\n}',
      { has: 'let n = 0' },
    ],
    ['const n = 0;\nexport function f() {\n  n = 1;\n}', { declined: /may be the mistake/ }],
  ],
};

describe('fixes by rule', () => {
  it('repairs the shapes that are safe, and declines the others with their reason', async () => {
    const cases = Object.entries(CASES).flatMap(([rule, own]) =>
      own.map(([source, expected], at) => ({ rule, path: `${rule}-${at}.js`, source, expected })),
    );
    const exports = Object.fromEntries(cases.map(({ path }) => [`./${path}`, `./${path}`]));
    const project = new Project({
      'package.json': JSON.stringify({ name: 'cases', version: '1.0.0', exports }),
      ...Object.fromEntries(cases.map(({ path, source }) => [path, source])),
    });
    const { report, changes } = await fix({
      ...project.options,
      confidenceThreshold: 0,
      canarySize: 99,
    });

    for (const { rule, path, source, expected } of cases) {
      const outcomes = report.outcomes.filter(
        ({ file, ruleId }) => file === path && ruleId === rule,
      );
      const after = changes.find((change) => change.path === path)?.after;
      if ('declined' in expected) {
        const detail = expect.stringMatching(expected.declined);
        expect.soft(outcomes, source).toMatchObject([{ status: 'declined', detail }]);
        expect.soft(after, source).toBeUndefined();
      } else {
        expect.soft(outcomes, source).toMatchObject([{ status: 'fixed', by: 'rule' }]);
        for (const text of [expected.has].flat()) expect.soft(after, source).toContain(text);
      }
    }
  });

  it("writes in a file's own style, and adds a shared helper and import once", async () => {
    const lines = [
      'import * as fs from "fs"',
      'export function show(req: Req, res: Res) {',
      '\tconst a = fs.readFileSync("a/" + req.query.a)',
      '\tres.json([a, fs.readFileSync("b/" + req.query.b)])',
      '}',
    ];
    const project = new Project({ 'a.ts': `${lines.join('\n')}\n` });
    // With a canary of one, the second fix meets the first one's helper.
    const [together, inTurn] = [
      await fix(project.options),
      await fix({ ...project.options, canarySize: 1 }),
    ];
    const refusal = (paths: string): string[] => [
      `\tif (!isInside(${paths})) {`,
      '\t\tres.statusCode = 400',
      '\t\tres.end()',
      '\t\treturn',
      '\t}',
    ];
    expect(inTurn.changes).toEqual(together.changes);
    expect(together.changes[0]?.after.split('\n')).toEqual([
      lines[0],
      'import * as path from "path"',
      lines[1],
      '\tconst file = "a/" + req.query.a',
      ...refusal('"a/", file'),
      '\tconst a = fs.readFileSync(file)',
      '\tconst file2 = "b/" + req.query.b',
      ...refusal('"b/", file2'),
      '\tres.json([a, fs.readFileSync(file2)])',
      '}',
      '',
      'function isInside(folder: string, file: string): boolean {',
      '\tconst way = path.relative(folder, file)',
      '\treturn way !== ".." && !way.startsWith(".." + path.sep) && !path.isAbsolute(way)',
      '}',
      '',
    ]);
  });
});

it('says so when input still chooses the path that a program is given', async () => {
  const { report } = await fix(
    new Project({
      'a.js': shell('exec(`cat "${req.query.x}"`);'),
      'b.js': shell('exec(`ping ${req.query.host}`);'),
    }).options,
  );
  const told = report.outcomes.map(({ file, detail }) => [file, /still chooses/.test(detail)]);
  expect(Object.fromEntries(told)).toEqual({ 'a.js': true, 'b.js': false });
});
