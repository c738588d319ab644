import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { EngineScanner } from '../harness/engine-scanner.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const home = mkdtempSync(join(tmpdir(), 'eval test '));
const origin = join(home, 'mirror', 'acme+shop', 'repo');
const app = (argument: string): string => `const { exec } = require('child_process');
require('express')().get('/', (req) => exec('ping ' + ${argument}));`;
let [vulnerableCommit, fixedCommit] = ['', ''];

function write(file: string, content: unknown): string {
  const path = join(home, file);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

function git(...args: string[]): string {
  const settings = ['user.name=T', 'user.email=t@example.com', 'commit.gpgsign=false'];
  const argv = [...settings.flatMap((setting) => ['-c', setting]), ...args];
  return execFileSync('git', argv, { cwd: origin, encoding: 'utf8', stdio: 'pipe' }).trim();
}

function commit(files: Record<string, string>): string {
  for (const [name, text] of Object.entries(files)) write(`mirror/acme+shop/repo/${name}`, text);
  git('init');
  git('add', '--force', '.');
  git('commit', '-m', 'Change');
  return git('rev-parse', 'HEAD');
}

function fix(id: string, line: number, more: object = {}): object {
  const locations = [{ file: 'app.js', line }];
  return {
    id,
    repo: 'acme/shop',
    class: 'shell',
    vulnerableCommit,
    fixedCommit,
    locations,
    ...more,
  };
}

function evaluate(manifest: string, ...flags: string[]): { status: number | null; text: string } {
  const argv = [join(root, 'evals/dist/main.js'), manifest, '--work=work', '--jobs=1', ...flags];
  const { status, stdout, stderr } = spawnSync(process.execPath, argv, {
    cwd: home,
    encoding: 'utf8',
  });
  return { status, text: (stdout + stderr).replace(/ +/g, ' ') };
}

beforeAll(() => {
  execFileSync(process.execPath, [join(root, 'tools/eval.mjs'), '--no-build', '--help']);
  vulnerableCommit = commit({
    'app.js': app('req.query.host'),
    '.gitattributes': 'app.js export-ignore',
    '.gitignore': 'app.js',
  });
  fixedCommit = commit({ 'app.js': app("'localhost'") });
});
afterAll(() => rmSync(home, { recursive: true, force: true }));

test('scores fixes, names failures and hides held-aside cases', () => {
  const manifest = write('fixes.json', [
    fix('hit', 2),
    fix('miss', 1, { class: 'authorization', fixedCommit: '0'.repeat(40) }),
    fix('secret', 1),
    fix('lost', 2, { repo: 'acme/gone' }),
  ]);
  const { status, text } = evaluate(manifest, '--mirror=mirror');
  expect(text).toMatch(/all 1\/4 25% \(0% to 75%\) 1\/4 25% \(0% to 75%\) 0 1 1\n/);
  expect(text).toContain('authorization\n miss app.js:1\n shell\n lost app.js:2 (failed)');
  expect(text).toContain('lost: the mirror has no Git directory');
  expect(text).not.toMatch(/secret|fixed commit/);
  expect(status).toBe(1);
  expect(evaluate(manifest, '--report', '--reveal').text).toContain('secret app.js:1');
  const narrowed = evaluate(manifest, '--report', '--split=tune', '--exclude-class=authorization');
  expect(narrowed.text).toContain('tune 1/2 50%');
});

test('scans the reverse of a cleared fix as a diff', () => {
  const manifest = write('reversed.json', [fix('hit', 2), fix('miss', 1)]);
  const { text } = evaluate(manifest, '--mirror=mirror', '--reverse');
  expect(text).toContain('as new\n 1/1 100%\n hit new 1 new, 0 unchanged, 0 resolved\n');
});

test('clones, and joins findings with verdicts', () => {
  git('clone', '--bare', '.', join(home, 'remote/acme/copy'));
  const repo = 'acme/copy';
  const manifest = write('quiet.json', [{ repo, commit: vulnerableCommit, nonTestLines: 44_465 }]);
  const { text } = evaluate(manifest, `--remote=${pathToFileURL(join(home, 'remote')).href}`);
  expect(text).toContain('acme/copy 1 - 1 6 within');
  const verdict = {
    ...JSON.parse(/\{.*\}/.exec(text)?.[0] ?? ''),
    real: true,
    reason: 'No quoting.',
  };
  write('verdicts/copy.json', {
    schemaVersion: 1,
    labels: 'model-labelled',
    repo,
    verdicts: [verdict],
  });
  const judged = evaluate(manifest, '--report', '--verdicts=verdicts').text;
  expect(judged).toContain('command-injection 1 1/1 100% 0');
  expect(judged).toContain('traced 1 1/1 100% 0');
});

test("shows a peer's gains and losses, even across a failed run", () => {
  write(
    'peer.cjs',
    `const [line, dir, sarif] = process.argv.slice(2);
    if (line === 'crash') process.exit(3);
    const physicalLocation = { artifactLocation: { uri: dir + '/app.js' }, region: { startLine: +line } };
    const results = [{ ruleId: 'r', locations: [{ physicalLocation }] }];
    require('fs').writeFileSync(sarif, JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'p' } }, results }] }));`,
  );
  const manifest = write('peer.json', [fix('a', 2)]);
  const peer = (line: string): string =>
    evaluate(
      manifest,
      '--mirror=mirror',
      `--peer="${process.execPath}" peer.cjs ${line} {dir} {sarif}`,
    ).text;
  expect(peer('2')).toContain('Found, but not cleared\n a r');
  expect(peer('crash')).toContain('a: the peer wrote no SARIF (exit code 3)');
  expect(peer('1')).toMatch(/now missed a[^]*\+ a r app.js:1\n - a r app.js:2/);
});

test('scores labelled applications from the SARIF that a peer prints', () => {
  write(
    'printer.cjs',
    `const physicalLocation = { artifactLocation: { uri: process.argv[2] + '/app.js' }, region: { startLine: 2 } };
    const results = [{ ruleId: 'r', locations: [{ physicalLocation }], properties: { tags: ['CWE-78'] } }];
    console.log(JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'p' } }, results }] }));`,
  );
  const labels = [
    { file: 'app.js', start: 2, end: 2, cwes: ['CWE-78'], class: 'shell', vulnerable: true },
  ];
  const manifest = write('labelled.json', [
    { id: 'shop', repo: 'acme/shop', commit: vulnerableCommit, labels },
  ]);
  const peer = `--peer="${process.execPath}" printer.cjs {dir}`;
  const { status, text } = evaluate(manifest, '--mirror=mirror', '--list', peer);
  expect(text).toContain('all 1 0 0 1.00 1.00 1.00');
  expect(text).toContain('hit r app.js:2 CWE-78 = shell app.js:2 CWE-78');
  expect(status).toBe(0);
});

test('gives a peer only the labelled files, when asked', () => {
  write(
    'lister.cjs',
    `const files = require('fs').readdirSync(process.argv[2]);
    const physicalLocation = { artifactLocation: { uri: process.argv[2] + '/app.js' }, region: { startLine: 2 } };
    const result = { ruleId: 'r', locations: [{ physicalLocation }], properties: { tags: ['CWE-78'] } };
    const results = files.join() === 'app.js' ? [result] : [];
    console.log(JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'p' } }, results }] }));`,
  );
  const more = { kind: 'application', class: 'command-injection', language: 'JavaScript' };
  const manifest = write('patched.json', [fix('a', 2, more)]);
  const flags = ['--mirror=mirror', `--peer="${process.execPath}" lister.cjs {dir}`];
  expect(evaluate(manifest, ...flags).text).toContain('all 0/1');
  expect(evaluate(manifest, ...flags, '--labelled-files').text).toContain('all 1/1');
});

test('names the labelled files to a peer that needs the whole tree, and counts its failures', () => {
  write(
    'namer.cjs',
    `const [folder, uri] = process.argv.slice(2);
    const physicalLocation = { artifactLocation: { uri }, region: { startLine: 2 } };
    const result = { ruleId: 'r', locations: [{ physicalLocation }], properties: { tags: ['CWE-78'] } };
    const results = require('fs').readdirSync(folder).length > 1 ? [result] : [];
    console.log(JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'p' } }, results }] }));
    process.exitCode = 2;`,
  );
  const more = { kind: 'application', class: 'command-injection', language: 'JavaScript' };
  const manifest = write('named.json', [fix('a', 2, more)]);
  const peer = `--peer="${process.execPath}" namer.cjs {dir} {files}`;
  const { text } = evaluate(manifest, '--mirror=mirror', peer, '--labelled-files');
  expect(text).toMatch(/all 1\/1[^]*incomplete scans 1/);
});

test('reuses the scan process, and replaces it after a crash or a timeout', async () => {
  const script = write(
    'child.cjs',
    `process.on('message', ({ folder }) => {
      if (folder === 'crash') process.exit(7);
      if (folder !== 'hang') process.send({ scan: process.pid });
    });`,
  );
  const { signal } = new AbortController();
  const scanner = new EngineScanner(pathToFileURL(script), 60_000, signal);
  const first = await scanner.scan('fine', '');
  expect(await scanner.scan('fine', '')).toBe(first);
  await expect(scanner.scan('crash', '')).rejects.toThrow('crashed (exit code 7)');
  expect(await scanner.scan('fine', '')).not.toBe(first);
  scanner.close();
  const hasty = new EngineScanner(pathToFileURL(script), 50, signal);
  await expect(hasty.scan('hang', '')).rejects.toThrow('timed out');
});

test.each([
  [{ id: '../up' }, '--report', '[0].id'],
  [{}, '--labelled-files', 'needs fixes in applications, and a --peer'],
  [{}, '--exclude-class=typo', 'typo matches no case'],
  [{}, '--peer=no-such-peer {dir} {sarif}', 'Cannot find the program'],
  [{}, `--work=${root}`, 'inside this repository'],
])('refuses bad input: %j %s', (more, flag, message) => {
  const { status, text } = evaluate(
    write('bad.json', [fix('a', 2, more)]),
    '--mirror=mirror',
    flag,
  );
  expect(text).toContain(message);
  expect(status).toBe(2);
});

test('plants bugs in a copy of a commit, and scores them by line and CWE', () => {
  const route = (mark: string): string =>
    `require('express')().get('/a', (req) => exec('ls ' + req.query.d)); // planted ${mark}\n`;
  const edits = [
    { file: 'app.js', after: 2, text: `${'\n'.repeat(9)}exec('ls'); // planted CWE-78\n` },
    { file: 'app.js', after: 1, text: `\n${route('CWE-78')}` },
    { file: 'new/a.js', after: 0, text: `const { exec } = require('child_process');\n` },
    { file: 'new/a.js', after: 0, text: route('CWE-89') },
  ];
  const row = { repo: 'acme/shop', commit: fixedCommit, language: 'javascript', edits };
  const { status, text } = evaluate(write('plants.json', [row]), '--mirror=mirror');
  expect(text).toContain('all 1/3 33%');
  expect(text).toContain('Misses\n acme/shop CWE-78 app.js:14\n acme/shop CWE-89 new/a.js:2');
  expect(status).toBe(0);
});

test('scores the map by path, handler and access', () => {
  const route = { method: 'GET', path: '/', file: 'app.js', line: 2, endLine: 2, access: 'public' };
  const changes = [
    {},
    { access: 'user' },
    { method: 'POST' },
    { path: '/a' },
    { line: 6, endLine: 9 },
  ];
  const routes = changes.map((change) => ({ ...route, ...change }));
  const row = { repo: 'acme/shop', commit: fixedCommit, language: 'javascript', routes };
  const { status, text } = evaluate(write('routes.json', [row]), '--mirror=mirror');
  expect(text).toContain('all 2/5 40% 1/5 20% 0 1');
  expect(text).toContain('Not listed\n acme/shop POST / app.js:2\n acme/shop GET /a app.js:2');
  expect(text).toContain('Wrong access\n acme/shop GET / app.js:2: user, called public');
  expect(status).toBe(0);
});

test.each([
  [{ file: '../app.js' }, 2, 'must be in the tree'],
  [{ text: 'exec(x);\n' }, 2, 'must mark a sink'],
  [{ after: 9 }, 1, 'app.js has no line 9'],
])('refuses the plant %j', (change, code, message) => {
  const edits = [{ file: 'app.js', after: 1, text: 'exec(x); // planted CWE-78\n', ...change }];
  const row = { repo: 'acme/shop', commit: fixedCommit, language: 'javascript', edits };
  const { status, text } = evaluate(write('bad-plants.json', [row]), '--mirror=mirror');
  expect(text).toContain(message);
  expect(status).toBe(code);
});
