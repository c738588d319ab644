/* eslint-disable @nx/enforce-module-boundaries -- The providers' test server is not published. */
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it, vi } from 'vitest';
import { modelServer } from '../../../packages/workers/test/model-server.js';
import { COMPATIBLE } from '../../../packages/workers/test/wire-formats.js';
import { BIN, Sandbox, helper } from './sandbox.js';

const REPOSITORY = fileURLToPath(new URL('../../..', import.meta.url));
const SORT = "exports.sort = (text) => text.split(',').map(Number).sort();\n";
const EVAL = 'exports.sum = (req, res) => res.json(eval(req.body.value));\n';

const read = (box: Sandbox, path: string): string => readFileSync(join(box.root, path), 'utf8');
const plan = (...args: string[]): string =>
  JSON.stringify({
    schemaVersion: 1,
    checks: [{ id: 'tests', required: true, command: [process.execPath, ...args] }],
  });

it('repairs four kinds of bug in the example app: its tests pass, and the triggers stop working', async () => {
  // The database is WebAssembly, and starts twice as fast when it is not optimised.
  const quick = '--liftoff-only';
  const box = new Sandbox({ '../plan.json': plan(quick, 'test/app.test.js') });
  const filter = (path: string): boolean => !/(node_modules|\.bug-hunter)$/.test(path);
  cpSync(join(REPOSITORY, 'evals/example-app'), box.root, { recursive: true, filter });
  mkdirSync(join(box.root, 'node_modules'));
  for (const name of ['express', '@electric-sql']) {
    symlinkSync(
      join(REPOSITORY, 'node_modules', name),
      join(box.root, 'node_modules', name),
      'junction',
    );
  }
  const triggers = async (): Promise<unknown> =>
    JSON.parse((await box.node([quick, fileURLToPath(helper('example-triggers.mjs'))])).stdout);
  const all = (works: boolean): object => ({
    'command-injection': works,
    'path-traversal': works,
    'sql-injection': works,
    xss: works,
  });
  expect(await triggers()).toEqual(all(true));

  const { status, stdout, stderr } = await box.run(
    'fix',
    '--apply',
    '--canary-size=4',
    '--verification-plan=../plan.json',
  );
  expect(stderr).toContain('4 of 8 findings fixed. Changed 4 files.');
  expect(stdout).toContain('Checks that passed before and after the patch: tests.');
  expect(status).toBe(1);
  expect(await triggers()).toEqual(all(false));
}, 300_000);

it('prints a patch and changes nothing, unless told to apply it', async () => {
  const box = new Sandbox({ 'a.js': SORT });
  const shown = await box.run('fix');
  expect(shown).toMatchObject({ status: 0, stdout: expect.stringContaining('\n+exports.sort') });
  expect(read(box, 'a.js')).toBe(SORT);
  await box.run('fix', '--apply', '-o', '../fix.patch');
  expect(read(box, '../fix.patch')).toBe(shown.stdout);
  expect(read(box, 'a.js')).toContain('a - b');
  expect(await box.run('fix')).toMatchObject({ status: 0, stdout: '' });
});

it('keeps the patch, and exits 2, when a file was edited meanwhile', async () => {
  const box = new Sandbox({ 'a.js': SORT });
  const file = JSON.stringify(join(box.root, 'a.js'));
  box.write(
    '../plan.json',
    plan(
      '-e',
      `if (fs.readFileSync('a.js', 'utf8').includes('a - b')) fs.appendFileSync(${file}, '// mine')`,
    ),
  );
  const { status, stdout, stderr } = await box.run(
    'fix',
    '--apply',
    '--verification-plan=../plan.json',
  );
  expect(stderr).toContain('No file was changed, because a.js has changed since the scan.');
  expect([status, read(box, 'a.js')]).toEqual([2, `${SORT}// mine`]);
  expect(stdout).toContain('diff --git');
});

it.skipIf(process.platform === 'win32')('removes its copy on Ctrl-C', async () => {
  const box = new Sandbox({ 'a.js': SORT });
  const [temporary, started] = [join(box.home, 'tmp'), join(box.home, 'started')];
  mkdirSync(temporary);
  box.env['TMPDIR'] = temporary;
  box.write(
    '../plan.json',
    plan('-e', `fs.writeFileSync(${JSON.stringify(started)}, ''); setInterval(() => 0, 99)`),
  );
  let interrupt = (): boolean => false;
  const ending = box.node(
    [BIN, 'fix', '--apply', '--verification-plan=../plan.json'],
    (child) => (interrupt = () => child.kill('SIGINT')),
  );
  await vi.waitUntil(() => existsSync(started), { timeout: 60_000 });
  expect(readdirSync(temporary)).toHaveLength(1);
  interrupt();
  expect(await ending).toMatchObject({ status: 130, stdout: '' });
  expect([readdirSync(temporary), read(box, 'a.js')]).toEqual([[], SORT]);
});

it('has a model write a fix, asks again after an unusable answer, and keeps to the cap', async () => {
  const server = await modelServer(COMPATIBLE, (_, at) => ({
    text: JSON.stringify({
      summary: 'Parses it.\n::error::\u001b[2J',
      edits: [{ find: at === 0 ? 'not there' : 'eval(', replace: 'JSON.parse(' }],
    }),
  }));
  const box = new Sandbox({ 'a.js': EVAL, 'b.js': SORT });
  const flags = ['fix', '--model', COMPATIBLE.model, '--base-url', server.url];

  const capped = await box.run(...flags, '--max-total-tokens', '100');
  expect(capped.stderr).toMatch(/--max-total-tokens leaves 100 tokens[^]*1 of 2 findings/);
  expect(server.received).toEqual([]);

  const { status, stdout, stderr } = await box.run(...flags);
  expect([status, server.received.length]).toEqual([0, 2]);
  expect(server.received[1]?.body).toContain('occurs 0 times');
  expect(stdout).toContain('res.json(JSON.parse(req.body.value))');
  expect(stderr).toContain('model: 2 calls');
  expect(stdout + stderr).not.toMatch(/^::/m);
  expect(stdout + stderr).not.toContain('\u001b');
});

it("with --review, fixes a bug that only the model finds, and counts the scans' calls too", async () => {
  const quote = 'return items[len(items)]';
  const finding = {
    file: 'last.go',
    quote,
    claim: 'The index is one past the end.',
    runtimeTrigger: 'Any call.',
    category: 'logic',
  };
  const weight = { severity: 'Medium', confidence: 95 };
  const server = await modelServer(COMPATIBLE, ({ body }) => {
    const answer = body.includes('You are the Fixer')
      ? {
          summary: 'Takes the last item.',
          edits: [{ find: 'len(items)', replace: 'len(items)-1' }],
        }
      : body.includes('You are the Hunter')
        ? { findings: body.includes(quote) ? [{ ...finding, ...weight }] : [] }
        : { analysis: 'Nothing bounds it.', verdict: 'upheld', ...weight };
    return { text: JSON.stringify(answer) };
  });
  const box = new Sandbox({
    'last.go': `package main\n\nfunc last(items []int) int {\n\t${quote}\n}\n`,
  });
  const { status, stdout, stderr } = await box.run(
    'fix',
    '--review',
    '--model',
    COMPATIBLE.model,
    '--base-url',
    server.url,
  );
  expect(stdout).toContain('+\treturn items[len(items)-1]');
  expect(stderr).toContain(`model: ${server.received.length} calls`);
  expect(status).toBe(0);
});

it.each([
  [['--max-cost', '1'], /without --model/],
  [['--sandbox'], /needs --verification-plan/],
  [['--verification-plan', 'none.json'], /none\.json/],
  [['--worker-cmd', 'node a.js {findingsJson}'], /unknown placeholder[^]*\{taskJson\}/],
])('refuses %j', async (flags, message) => {
  const ending = await new Sandbox({ 'a.js': SORT }).run('fix', ...flags);
  expect(ending).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

it('takes the id that a scan shows, and exits for the named findings only', async () => {
  const box = new Sandbox({ 'a.js': SORT, 'b.js': EVAL });
  const { stdout } = await box.run('scan');
  const [ofEval = '', ofSort = ''] = [...stdout.matchAll(/\bid (\w+)$/gm)].map(([, id]) => id);
  expect(await box.run('fix', '--id', ofSort)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('1 of 1 finding fixed'),
  });
  expect(await box.run('fix', '--id', ofSort, '--id', ofEval)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('1 of 2 findings fixed'),
  });
  expect(await box.run('fix', '--id', 'nothing')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('The id "nothing" is unknown'),
  });
});
