import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { ACTION, ACTION_FOLDER } from './action-runner.js';
import { BIN, BUG, Sandbox } from './sandbox.js';

const read = (path: string): string =>
  readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');
const PAGE = read('docs/ci.md');
const examplesWith = (key: string): string[] =>
  [...PAGE.matchAll(/```yaml\n([^]*?)```/g)]
    .map(([, text]) => text!)
    .filter((t) => key in parse(t));

// `.ci/run` names the program, so that there the test cannot be skipped.
const ACTIONLINT =
  process.env['ACTIONLINT'] ?? (spawnSync('actionlint', ['-version']).error ? '' : 'actionlint');

it.skipIf(!ACTIONLINT)('the workflows pass actionlint (skipped when it is absent)', () => {
  const box = new Sandbox();
  box.git('init', '-q');
  cpSync(ACTION_FOLDER, join(box.root, '.github/actions/scan'), { recursive: true });
  const workflows = examplesWith('jobs');
  expect(workflows).toHaveLength(2);
  // As a local action, its own file and the names of its inputs and outputs are checked too.
  workflows.forEach((text, i) =>
    box.write(`.github/workflows/${i}.yml`, text.replace(/OWNER\/bug-hunter(\S+)@COMMIT/, '.$1')),
  );
  const { error, status, stdout } = spawnSync(ACTIONLINT, { cwd: box.root, encoding: 'utf8' });
  expect({ error, status, stdout }).toEqual({ error: undefined, status: 0, stdout: '' });
});

it("the page names each of the action's inputs and outputs", () => {
  const names = Object.keys({ ...ACTION.inputs, ...ACTION.outputs });
  expect(names.filter((name) => !PAGE.includes(`\`${name}\``))).toEqual([]);
});

it('the upload runs after an incomplete scan, and has no source to fingerprint again', () => {
  expect(parse(examplesWith('jobs')[1]!).jobs.scan.steps.at(-1)).toMatchObject({
    if: expect.stringContaining('!cancelled()'),
    with: { checkout_path: '${{ runner.temp }}' },
  });
});

it('each documented install from Git has the flag that npm 12 needs', () => {
  const installs = (PAGE + read('docs/contributing.md')).match(/npm install [^`\n]*git\+/g) ?? [];
  expect(installs.map((line) => line.includes('--allow-git=root'))).toEqual([true, true, true]);
});

describe.skipIf(process.platform === 'win32')('in a repository with an old bug', () => {
  function setUp() {
    const box = new Sandbox({
      'old.js': BUG,
      '../bin/bug-hunter': `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`,
    });
    chmodSync(join(box.home, 'bin/bug-hunter'), 0o755);
    box.env['PATH'] = join(box.home, 'bin') + delimiter + box.env['PATH'];
    box.git('init', '-q');
    box.git('add', '.');
    box.git('commit', '-qm', 'Old');
    box.write('new.js', BUG.replace('cmd', 'line'));
    const shell = (script: string) =>
      spawnSync('sh', ['-ec', script], { cwd: box.root, env: box.env, encoding: 'utf8' });
    return { box, shell };
  }

  it('the GitLab job passes on the default branch, and fails a merge request that adds one', () => {
    const { box, shell } = setUp();
    const { script, artifacts } = parse(examplesWith('bug-hunter')[0]!)['bug-hunter'];
    const base = box.git('rev-parse', 'HEAD').trim();
    box.git('add', '.');
    box.git('commit', '-qm', 'New');
    expect(shell(script.join('\n')).status).toBe(0);
    box.env['CI_MERGE_REQUEST_DIFF_BASE_SHA'] = base;
    expect(shell(script.join('\n')).status).toBe(1);
    const issues = JSON.parse(readFileSync(join(box.root, artifacts.reports.codequality), 'utf8'));
    // GitLab would take a missing old finding for a fixed one.
    expect(issues).toMatchObject([
      { location: { path: 'new.js' } },
      { location: { path: 'old.js' } },
    ]);
  });

  it('the pre-commit hook fails only once a new one is staged', () => {
    const { box, shell } = setUp();
    const [hook] = parse(read('.pre-commit-hooks.yaml'));
    const [use] = parse(examplesWith('repos')[0]!).repos[0].hooks;
    expect(use.id).toBe(hook.id);
    const command = [hook.entry, ...use.args].join(' ');
    expect(shell(command).status).toBe(0);
    box.git('add', 'new.js');
    expect(shell(command)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('new.js:5'),
    });
  });
});
