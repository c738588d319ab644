import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { BIN, BUG, CLEAN, Sandbox, places } from './sandbox.js';

const OWN = 'bug-hunter.config.json';
const POLICY = ['--config', '../policy.json'];
const LAX = { rules: { 'command-injection': false } };
const ROW = { type: 'sink', kind: 'command', route: '[our-shell].exec(0)' };
/** A bug only for whoever has `ROW`. */
const OUR_BUG = BUG.replace('child_process', 'our-shell');

function boxOf(files: Record<string, string | object>): Sandbox {
  const texts = Object.entries(files).map(([path, content]) => [
    path,
    typeof content === 'string' ? content : JSON.stringify(content),
  ]);
  return new Sandbox(Object.fromEntries(texts));
}

function committed(box: Sandbox): Sandbox {
  box.git('init', '-qb', 'main');
  box.git('add', '-A');
  box.git('commit', '-qm', 'First');
  return box;
}

async function refusal(box: Sandbox, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await box.run('scan', ...args);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  return stderr.replaceAll(box.home, '~');
}

describe('--config', () => {
  const governed = (): Sandbox =>
    boxOf({
      'a.js': OUR_BUG,
      'old/b.js': BUG.replace('café', 'old'),
      [OWN]: { ...LAX, exclude: ['a.js'], thresholds: { failOn: 'none' } },
      '../policy.json': { extends: 'shared/rows.json', exclude: ['old'] },
      '../shared/rows.json': { models: [ROW] },
    });

  it("replaces the repository's config, and a warm cache follows an extended file", async () => {
    const box = governed();
    expect((await box.scan()).status).toBe(0);
    const report = await box.scan(...POLICY);
    expect([report.status, places(report)]).toEqual([1, ['a.js:5']]);
    expect(report.run.notices).toContain(
      `The repository's ${OWN} was not read: --config replaces it.`,
    );
    box.write('../shared/rows.json', '{}');
    box.write(OWN, 'not even JSON');
    expect(await box.scan(...POLICY)).toMatchObject({ status: 0, findings: [] });
  });

  it.each([
    ['baseline', 'accepts 1 finding'],
    ['routes', '/café'],
    ['models check', 'rows.json  sink [our-shell].exec(0)'],
    ['learn', '/café'],
    ['next --start', 'a.js'],
    ['triage -f json', 'a.js'],
    ['index', 'a.js'],
  ])('applies to %s', async (command, words) => {
    const { status, stdout, stderr } = await governed().run(...command.split(' '), ...POLICY);
    expect(status, stderr).toBe(0);
    expect(stdout).toContain(words);
    expect(stdout).not.toContain('/old');
  });

  it('applies to the tools of the MCP server', async () => {
    const box = governed();
    const client = new Client({ name: 'test', version: '1' });
    const args = [BIN, 'mcp', 'project', '--config', 'policy.json'];
    const env = box.env as Record<string, string>;
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args, cwd: box.home, env }),
    );
    onTestFinished(() => client.close());
    const result = JSON.stringify(await client.callTool({ name: 'scan', arguments: {} }));
    expect(result).toContain('a.js:5');
    expect(result).not.toContain('b.js:5');
  });

  it.each([[POLICY], [[]]])('reaches the rescans of a fix, with %j', async (flags) => {
    const code = BUG.replace('exec(req.query.cmd)', "exec('ls ' + req.query.dir)");
    const box = boxOf({
      'a.js': code,
      // It would count as a finding that the fix has added.
      'old/b.js': BUG,
      '../policy.json': { exclude: ['old'] },
      ...(flags.length === 0 && {
        [OWN]: { extends: 'ci/x.json' },
        'ci/x.json': { exclude: ['old'] },
      }),
    });
    const { stdout, stderr } = await box.run('fix', ...flags);
    expect(stdout, stderr).toContain('execFile(');
  });

  it("comes from the base when it is the repository's, however it is named", async () => {
    const box = committed(boxOf({ 'a.js': CLEAN, 'ci/policy.json': {} }));
    symlinkSync(box.root, join(box.home, 'alias'));
    box.write('../policy.json', '{"extends":"project/ci/policy.json"}');
    box.write('ci/policy.json', JSON.stringify(LAX));
    box.write('a.js', BUG);
    box.git('add', '-A');
    for (const file of ['ci/policy.json', '../alias/ci/policy.json', '../policy.json']) {
      const { status, run } = await box.scan('--base', 'main', '--config', file);
      expect(status).toBe(1);
      expect(run.notices).toContain('The change to ci/policy.json does not apply to its own scan.');
    }
    expect((await box.scan('--staged', '--config', 'ci/policy.json')).status).toBe(1);
    expect((await box.scan('--config', 'ci/policy.json')).status).toBe(0);
    box.write('new.json', JSON.stringify(LAX));
    expect(await refusal(box, '--base', 'main', '--config', 'new.json')).toMatch(
      /new\.json in the base commit \w+ cannot be read[^]*cannot bring its own config/,
    );
  });

  it('may name a file that Git ignores', async () => {
    const box = committed(boxOf({ 'a.js': BUG, '.gitignore': 'local.json', 'local.json': LAX }));
    expect((await box.scan('--config', 'local.json')).status).toBe(0);
  });
});

describe('extends', () => {
  it('keeps a change from excusing itself in an extended file', async () => {
    const box = committed(boxOf({ 'a.js': CLEAN, [OWN]: { extends: 'x.json' }, 'x.json': {} }));
    box.write('x.json', JSON.stringify(LAX));
    box.write('a.js', BUG);
    expect((await box.scan('--base', 'main')).status).toBe(1);
    expect((await box.scan()).status).toBe(0);
  });

  it("leads a repository's config nowhere outside", async () => {
    const box = boxOf({
      'a.js': BUG,
      '../lax.json': LAX,
      '.gitignore': 'ignored.json',
      'ignored.json': LAX,
    });
    symlinkSync('../lax.json', join(box.root, 'link.json'));
    symlinkSync('..', join(box.root, 'up'));
    for (const [path, words] of [
      ['../lax.json', 'is outside the repository'],
      ['..\\lax.json', 'is outside the repository'],
      [join(box.home, 'lax.json'), 'is outside the repository'],
      ['link.json', 'leads outside the repository'],
      ['up/lax.json', 'no such file'],
      ['ignored.json', 'no such file'],
      ['https://policy.invalid/lax.json', 'no URL is fetched'],
    ]) {
      box.write(OWN, JSON.stringify({ extends: path }));
      expect(await refusal(box)).toContain(words);
    }
  });

  it('names the file that holds a mistake', async () => {
    const box = boxOf({ 'a.js': BUG, [OWN]: { extends: ['ci/x.json'], models: [ROW] } });
    const inner = `ci/x.json, which ${OWN} extends,`;
    expect(await refusal(box)).toContain(`${inner} cannot be read`);
    expect(await refusal(box, ...POLICY)).toContain('~/policy.json cannot be read');
    mkdirSync(join(box.home, 'policy.json'));
    expect(await refusal(box, ...POLICY)).toContain('it is a folder');
    for (const [config, words] of [
      [{ extends: `../${OWN}` }, `extends itself: ${OWN} → ci/x.json → ${OWN}`],
      [{ rules: { xxs: false } }, `${inner} is not valid: rules: unknown key "xxs"`],
      [{ include: ['scr'] }, '"include" in ci/x.json matches no file'],
    ] as const) {
      box.write('ci/x.json', JSON.stringify(config));
      expect(await refusal(box)).toContain(words);
    }
    const models = [ROW, { ...ROW, route: '[./absent].exec(0)' }];
    box.write('ci/x.json', JSON.stringify({ models, access: { role: ['/amdin'] } }));
    const notices = (await box.scan()).run.notices.join('\n');
    expect(notices).toContain('models[1] of ci/x.json is mistyped');
    expect(notices).toContain('"access.role" in ci/x.json');
    expect((await box.run('models', 'check')).stderr).toContain('models[1] of ci/x.json: ');
  });
});
