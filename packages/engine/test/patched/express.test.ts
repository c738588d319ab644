import { it } from 'vitest';
import { NAMES, SECRET, express, route } from './applications.js';
import { expectFixes, type Case, type Repaired } from './harness.js';

const UNANSWERED = /not certain that a refusal would be answered/;
const PEOPLE = ["O'Brien", 'two words', 'żółw', 'a-b'];

const file = (source: string, more: Partial<Repaired> = {}): Repaired => ({
  source,
  ordinary: [...NAMES, 'sub/../a.txt'].map((name) => ({ name })),
  triggers: [{ name: '../secret.txt' }, { name: '../docs-private/secret.txt' }],
  shows: SECRET,
  status: 400,
  ...more,
});
const OF_BOB = { triggers: [{ name: '../bob/secret.txt' }] };
const READ = "const read = (name) => fs.readFileSync(path.join('docs', name), 'utf8');";
const LOAD =
  "async function load(name) {\n  return fs.promises.readFile(`docs/${name}`, 'utf8');\n}";
const SYNC = '(req, res) => res.json(read(req.query.name))';

const paths = (version: 4 | 5): Record<string, Case> => ({
  'an async handler': file(
    route(
      "async (req, res) => {\n  fs.readFile(path.join('docs', String(req.query.name)), (e, d) => (e ? res.sendStatus(404) : res.json(String(d))));\n}",
    ),
    { ordinary: [...NAMES, 'none', ['a', 'b']].map((name) => ({ name })) },
  ),
  "a user's own folder": file(
    route(
      "(req, res) => {\n  res.sendFile(path.resolve('uploads', req.user.id, req.query.name), { dotfiles: 'allow' });\n}",
    ),
    OF_BOB,
  ),
  "a user's own folder, in a template": file(
    route(
      '(req, res) => res.json(fs.readFileSync(`uploads/${req.user.id}/${req.query.name}`, "utf8"))',
    ),
    OF_BOB,
  ),
  'a folder that the caller of a helper gives': file(
    route(
      "(req, res) => res.json(read(path.join('uploads', req.user.id), req.query.name))",
      "function read(folder, name) {\n  const file = path.join(folder, name);\n  return fs.readFileSync(file, 'utf8');\n}",
    ),
    OF_BOB,
  ),
  'two inputs': file(
    route(
      "(req, res) => { res.json(fs.readFileSync(path.join('uploads', req.query.user, req.query.name), 'utf8')) }",
    ),
    {
      ordinary: NAMES.map((name) => ({ user: 'alice', name })),
      triggers: [
        { user: '..', name: 'secret.txt' },
        { user: 'alice', name: '../bob/secret.txt' },
      ],
    },
  ),
  'a folder that is built in steps': file(
    route(
      "(req, res) => {\n  const folder = path.join('uploads', req.query.user);\n  const target = path.normalize(`${folder}/${req.query.name}`);\n  res.json(fs.readFileSync(target, 'utf8'));\n}",
    ),
    {
      ordinary: NAMES.map((name) => ({ user: 'alice', name })),
      triggers: [
        { user: '..', name: 'secret.txt' },
        { user: 'alice', name: '../bob/secret.txt' },
      ],
    },
  ),
  'a path that is built twice': file(
    route(
      "(req, res) => {\n  const { name } = req.query;\n  if (!fs.existsSync(path.join('docs', name))) res.json('none');\n  else res.json(fs.readFileSync(path.join('docs', name), 'utf8'));\n}",
    ),
  ),
  'a helper that is given the whole path': file(
    route(
      "(req, res) => res.json(slurp(path.join('docs', req.query.name)))",
      "const slurp = (file) => fs.readFileSync(file, 'utf8');",
    ),
  ),
  'a part of a name': file(
    route(
      "(req, res) => res.json(fs.readFileSync(path.join('docs', `two ${req.query.name}.txt`), 'utf8'))",
    ),
    { ordinary: [{ name: 'words' }], triggers: [{ name: '/../../secret' }], status: 500 },
  ),
  'a check with no separator': file(
    route(
      "(req, res) => {\n  const folder = path.resolve('docs');\n  const file = path.join(folder, req.query.name);\n  if (!file.startsWith(folder)) return res.sendStatus(403);\n  res.json(fs.readFileSync(file, 'utf8'));\n}",
    ),
    { triggers: [{ name: '../docs-private/secret.txt' }], status: 403 },
  ),
  'an action whose caller is out of sight, and that fails for a missing file already': file(
    route(
      '(req, res, next) => actions.show(req.query.name).then((text) => res.json(text)).catch(next)',
      `${LOAD}\nconst actions = { show: load };\nObject.seal(actions);`,
    ),
  ),
  'a path that may be given in full': {
    source: route(
      '(req, res) => res.json(fs.readdirSync(path.resolve(process.cwd(), req.query.name)))',
    ),
    declined: /another folder on purpose/,
  },
  'a timer': file(
    route(
      "(req, res) => {\n  setTimeout(() => res.json(fs.readFileSync('docs/' + req.query.name, 'utf8')));\n}",
    ),
  ),
  "a callback in Node's style": file(
    route(
      "(req, res) => {\n  fs.stat('docs', (error) => {\n    if (error) return res.sendStatus(500);\n    res.json(fs.readFileSync('docs/' + req.query.name, 'utf8'));\n  });\n}",
    ),
  ),
  'a branch with no braces': file(
    route(
      "(req, res) => {\n  if (!req.query.name) res.json('none');\n  else res.json(fs.readFileSync('docs/' + req.query.name, 'utf8'));\n}",
    ),
    { ordinary: [{ name: 'a.txt' }, {}] },
  ),
  'a helper of a plain handler': file(route(SYNC, READ)),
  'a helper of an async handler':
    version === 5
      ? file(route('async (req, res) => res.json(await load(req.query.name))', LOAD))
      : {
          source: route('async (req, res) => res.json(await load(req.query.name))', LOAD),
          declined: UNANSWERED,
        },
  'a helper whose errors are caught': file(
    route(
      'async (req, res, next) => {\n  try {\n    res.json(await load(req.query.name));\n  } catch (error) {\n    next(error);\n  }\n}',
      LOAD,
    ),
  ),
  'a helper behind a wrapper': file(
    route(
      'wrap(async (req, res) => res.json(await load(req.query.name)))',
      `${LOAD}\nconst wrap = (fn) => (req, res, next) => Promise.resolve(fn(req, res, next)).catch(next);`,
    ),
  ),
  'a helper in a chain': file(
    route(
      '(req, res, next) => {\n  load(req.query.name).then((text) => res.json(text)).catch(next);\n}',
      LOAD,
    ),
  ),
  'a catch that does not answer': {
    source: route(
      '(req, res) => {\n  try {\n    res.json(read(req.query.name));\n  } catch (error) {\n    console.error(error);\n  }\n}',
      READ,
    ),
    declined: UNANSWERED,
  },
  'a promise that nobody awaits': {
    source: route(
      'async (req, res) => {\n  load(req.query.name).then((text) => res.json(text));\n}',
      LOAD,
    ),
    declined: UNANSWERED,
  },
  'another caller in an event handler': {
    source: route(SYNC, `${READ}\nprocess.on('SIGHUP', () => read('a.txt'));`),
    declined: UNANSWERED,
  },
  'a request that is answered already': {
    source: route(
      "(req, res) => {\n  res.json('queued');\n  setTimeout(() => fs.readFile('docs/' + req.query.name, () => {}));\n}",
    ),
    declined: UNANSWERED,
  },
  'a request that is answered meanwhile': {
    source: route(
      "(req, res) => {\n  setTimeout(() => fs.readFile('docs/' + req.query.name, () => {}));\n  res.json('queued');\n}",
    ),
    declined: UNANSWERED,
  },
  "a user's folder inside the helper's argument": {
    source: route('(req, res) => res.json(read(`${req.user.id}/${req.query.name}`))', READ),
    declined: /fixed folder of its own/,
  },
  "a user's prefix that is no folder": file(
    route(
      "(req, res) => res.json(fs.readFileSync(path.join('uploads', `${req.user.id}-${req.query.name}`), 'utf8'))",
    ),
    { ordinary: [{ name: 'a.txt' }], triggers: [{ name: '/../bob/secret.txt' }], status: 500 },
  ),
  'another caller that climbs on purpose': {
    source: route(
      "(req, res) => res.json(read('../secret.txt').length + read(req.query.name))",
      READ,
    ),
    declined: /another folder on purpose/,
  },
});

/** A command that keeps its shell. */
const kept = (handler: string, more: Partial<Repaired>, head = ''): Repaired =>
  file(route(handler, head), { ordinary: [{ name: 'a.txt' }], ...more });
const EXITS = { triggers: [{ name: 'a; exit 42' }], shows: '42' };

const commands: Record<string, Case> = {
  'a quoted argument': {
    source: route(
      'async (req, res) => {\n  exec(`cat "${req.query.name}"`, { cwd: "docs" }, (error, out) => res.json(error ? "none" : out));\n}',
    ),
    ordinary: [...NAMES, '', '- a', ['a', 'b']].map((name) => ({ name })),
    triggers: [{ name: '--version' }],
    shows: 'cat',
    status: 400,
  },
  'a number that is an option': {
    source: route(
      'async (req, res) => {\n  exec(`grep -r -c "${req.query.name}" docs`, (error, out) => res.json(out));\n}',
    ),
    ordinary: [{ name: 'a' }, { name: 'two words' }],
    triggers: [{ name: '-9' }],
    shows: 'secret.txt',
    status: 400,
  },
  'a second command': {
    source: route(
      "(req, res) => {\n  exec('ls ' + req.query.dir, { cwd: 'docs' }, (error, out) => res.json(out));\n}",
    ),
    ordinary: ['sub', '', 'żółw.txt', 'none'].map((dir) => ({ dir })),
    triggers: [
      { dir: 'sub; cat ../secret.txt' },
      { dir: '$(cat ../secret.txt >&2) 2>&1; cat ../secret.txt' },
    ],
    shows: SECRET,
    status: 200,
  },
  "a path below a user's folder": {
    source: route(
      '(req, res) => {\n  exec(`cat "uploads/${req.user.id}/${req.query.name}"`, (error, out) => res.json(out));\n}',
    ),
    ordinary: [...NAMES, 'a..b'].map((name) => ({ name })),
    triggers: [{ name: '../bob/secret.txt' }, { name: './../../secret.txt' }],
    shows: SECRET,
    status: 400,
  },
  'an option and a path': {
    source: route(
      '(req, res) => exec(`grep "${req.query.word}" "docs/${req.query.name}"`, (error, out) => res.json(out))',
    ),
    ordinary: [{ word: '.', name: 'a.txt' }],
    triggers: [{ word: '.', name: '../secret.txt' }],
    shows: SECRET,
    status: 400,
  },
  'a pipe': kept(
    '(req, res) => exec(`cat "docs/${req.query.name}" 2>/dev/null | sort`, (error, out) => res.json(out))',
    {
      ordinary: NAMES.map((name) => ({ name })),
      triggers: [
        'a.txt" "secret.txt',
        '$(echo ..)/secret.txt',
        '`echo ..`/secret.txt',
        '../secret.txt',
      ].map((name) => ({ name })),
    },
  ),
  'a glob': kept(
    '(req, res) => exec(`cat docs/${req.query.dir}/*.txt`, (error, out) => res.json(out))',
    {
      ordinary: [{ dir: 'sub' }, { dir: 'none' }],
      triggers: ['x; cat secret.txt #', 'x\ncat secret.txt #', '.\\.', '..'].map((dir) => ({
        dir,
      })),
    },
  ),
  'single quotes': kept(
    "(req, res) => exec(`cat 'docs/${req.query.name}' | sort`, (error, out) => res.json(out))",
    {
      triggers: [{ name: "a.txt' 'secret.txt" }],
    },
  ),
  'a listener for the exit': kept(
    "(req, res) => { exec(`absent ./${req.query.name}`).on('exit', (code) => res.json(code)); }",
    EXITS,
  ),
  'a caller that waits for the exit': kept(
    "(req, res) => { const child = run(req.query.name); child.once('exit', (code) => res.json(code)); }",
    EXITS,
    'const run = (name) => exec(`absent ./${name}`);',
  ),
  "a test for the shell's exit code": kept(
    '(req, res) => { exec(`absent ./${req.query.name}`, (error) => res.json(error?.code === 127 || error?.code)); }',
    EXITS,
  ),
  'a command that a condition chooses': {
    source: route(
      '(req, res) => {\n  const { name, all } = req.query;\n  const line = all ? `ls -a "${name}"` : `ls "${name}"`;\n  exec(line, { cwd: "docs" }, (error, out) => res.json(out));\n}',
    ),
    ordinary: [{ name: 'sub' }, { name: 'sub', all: 1 }],
    triggers: [{ name: '"; cat "../secret.txt' }, { name: '"; cat "../secret.txt', all: 1 }],
    shows: SECRET,
    status: 200,
  },
  'a pipe into a shell': {
    source: route('(req, res) => exec(`echo "${req.query.name}" | sh`, () => res.end())'),
    declined: /`sh` needs a shell/,
  },
  'a caller that quotes for the shell': {
    source: route(
      '(req, res) => res.json([count(req.query.name), count(req.query.other.replace(/["$`\\\\]/g, "\\\\$&"))])',
      'const count = (name) => execSync(`wc -l "./${name}"`);',
    ),
    declined: /escapes of its own, from cases\/case\d+\.js:6/,
  },
};

const page = (source: string, more: Partial<Repaired> = {}): Repaired => ({
  source,
  ordinary: [...PEOPLE, ['a', 'b']].map((name) => ({ name, other: 'x' })).concat({} as never),
  triggers: [{ name: '<img src=x>' }],
  shows: '<img',
  status: 200,
  read: (body) => body.replaceAll('&#39;', "'"),
  ...more,
});
const ESCAPE =
  'const esc = (text) => String(text).replace(/[&<>"\']/g, (c) => `&#${c.charCodeAt(0)};`);';

const pages: Record<string, Case> = {
  'two inputs': page(
    route('(req, res) => res.send(`<p>${req.query.name}</p><input value="${req.query.other}">`)'),
    {
      triggers: [{ name: '<img src=x>' }, { other: '"><img src=x>' }],
    },
  ),
  'one input that is escaped already': page(
    route('(req, res) => res.send(`<p>${req.query.name} ${esc(req.query.other)}</p>`)', ESCAPE),
    {
      ordinary: [{ name: 'a', other: "O'Brien & Co" }],
    },
  ),
  'a page that grows': page(
    route(
      "(req, res) => {\n  let html = '<ul>';\n  html += `<li>${req.query.name}</li>`;\n  res.send(html);\n}",
    ),
  ),
  'a second input through an unknown library': {
    source: route(
      "(req, res) => res.send(`<p>${req.query.name} ${require('emoji').expand(req.query.other)}</p>`)",
    ),
    declined: /holds input/,
  },
  'text that is stored too': {
    source: route(
      "(req, res) => {\n  const text = `<b>${req.query.name}</b>`;\n  fs.writeFileSync('last', text);\n  res.send(text);\n}",
    ),
    declined: /more than the page/,
  },
  'a caller that escapes for HTML': {
    source: route(
      '(req, res) => res.send(bold(req.query.name) + bold(esc(req.query.other)))',
      `${ESCAPE}\nconst bold = (name) => \`<b>\${name}</b>\`;`,
    ),
    declined: /No safe/,
  },
  'a script that an earlier piece opens': {
    source: route(
      "(req, res) => {\n  let html = '<script>';\n  html += `go(${req.query.name}) < b`;\n  res.send(html);\n}",
    ),
    declined: /not enough/,
  },
};

const FIND = `const people = ${JSON.stringify([...PEOPLE, 'undefined'])};`;
const search = (pattern: string): Repaired => ({
  source: route(
    `(req, res) => res.json(people.filter((one) => new RegExp(${pattern}, 'i').test(one)))`,
    FIND,
  ),
  ordinary: [...PEOPLE, '', ['a', 'b']].map((name) => ({ name })).concat({} as never),
  triggers: [{ name: '.*' }],
  shows: 'words',
  status: 200,
});

const patterns: Record<string, Case> = {
  'a part of a pattern': search('`^${req.query.name}$`'),
  'a whole pattern': search('req.query.name'),
  'a search that takes patterns': {
    source: route(
      '(req, res) => {\n  // Takes a regular expression.\n  res.json(new RegExp(req.query.q).test("a"));\n}',
    ),
    declined: /meant as a pattern/,
  },
  'a caller that escapes for a pattern': {
    source: route(
      "(req, res) => res.json([starts(req.query.name), starts(req.query.other.replace(/\\W/g, '\\\\$&'))])",
      'const starts = (name) => new RegExp(`^${name}`).test("a");',
    ),
    declined: /escapes of its own/,
  },
};

const TELL =
  'const shared = [Object.prototype, Object, Object.prototype.toString];\n  res.json([to, shared.some((one) => one.owned) && "polluted"]);\n  shared.forEach((one) => delete one.owned);';

const prototypes: Record<string, Case> = {
  'a merge': {
    source: route(
      `(req, res) => {\n  const to = { car: { doors: 4 } };\n  merge(to, req.body);\n  ${TELL}\n}`,
      "function merge(to, from) {\n  for (const key in from) {\n    if (typeof from[key] === 'object' && key in to) merge(to[key], from[key]);\n    else to[key] = from[key];\n  }\n}",
    ),
    ordinary: [
      { json: { car: { constructor: 'Ferrari', prototype: { year: 1 }, list: [1], none: null } } },
    ],
    triggers: [
      '{"__proto__":{"owned":1}}',
      '{"constructor":{"prototype":{"owned":1}}}',
      '{"toString":{"owned":1}}',
    ].map((json) => ({ json })),
    shows: 'polluted',
    status: 200,
  },
  'a walk': {
    source: route(
      `(req, res) => {\n  const to = {};\n  set(to, req.query.key, req.query.value);\n  ${TELL}\n}`,
      "function set(to, path, value) {\n  const keys = path.split('.');\n  const last = keys.pop();\n  for (const key of keys) {\n    to[key] ??= {};\n    to = to[key];\n  }\n  to[last] = value;\n}",
    ),
    ordinary: ['a.b', 'car.prototype.year', 'car.constructor'].map((key) => ({ key, value: 1 })),
    triggers: ['__proto__.owned', 'constructor.prototype.owned', 'toString.owned'].map((key) => ({
      key,
      value: 1,
    })),
    shows: 'polluted',
    status: 400,
  },
};

const slip = (head: string, ordinary: string, trigger: string, shows: string): Repaired => ({
  source: route(
    'async (req, res) => {\n  try {\n    res.json(await f(req.query.v));\n  } catch (error) {\n    res.json(error.name);\n  }\n}',
    head,
  ),
  ordinary: [{ v: ordinary }],
  triggers: [{ v: trigger }],
  shows,
  status: 200,
});

const slips: Record<string, Case> = {
  'first only': slip(
    "const escape = (text) => text.replace('<', '&lt;');\nconst f = escape;",
    "O'Brien <",
    '<<img',
    '<img',
  ),
  'no await': slip(
    "const may = async (v) => v === 'yes';\nasync function f(v) {\n  if (may(v)) return 'in';\n  return 'out';\n}",
    'yes',
    'no',
    'in',
  ),
  'a promise that escapes': slip(
    'const parse = async (v) => JSON.parse(v);\nasync function f(v) {\n  try {\n    return parse(v);\n  } catch {\n    return 0;\n  }\n}',
    '1',
    '{',
    'SyntaxError',
  ),
  'past the end': slip(
    "function f(v) {\n  const all = v.split(',');\n  for (let i = 0; i <= all.length; i++) if (all[i].length > 1) return i;\n  return -1;\n}",
    'a,bb',
    'a,b',
    'TypeError',
  ),
  'sorted as text': slip(
    "const f = (v) => v.split(',').map(Number).sort();",
    '3,1,2',
    '9,10',
    '10,9',
  ),
  'equal to NaN': slip("const f = (v) => (Number(v) === NaN ? 'bad' : 'good');", '1', 'x', 'good'),
  'a constant': slip(
    'function f(v) {\n  const n = 0;\n  if (v) n += 1;\n  return n;\n}',
    '',
    'x',
    'TypeError',
  ),
};

const named = (groups: Record<string, Record<string, Case>>): Record<string, Case> =>
  Object.fromEntries(
    Object.entries(groups).flatMap(([group, cases]) =>
      Object.entries(cases).map(([name, one]) => [`${group}: ${name}`, one]),
    ),
  );

it.each([4, 5] as const)('a patched application works on Express %i', (version) => {
  const shell = process.platform === 'win32' ? {} : commands;
  return expectFixes(
    express(version),
    named({ paths: paths(version), shell, pages, patterns, prototypes, slips }),
  );
});
