import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { BUG, Sandbox } from './sandbox.js';

it('V4: goes from a proposed plan to a scope, unless a check fails or the source changes', async () => {
  const box = new Sandbox({
    'a.js': BUG,
    'package.json': '{"scripts":{"test":"node ready.txt"}}',
    '.npmrc': 'update-notifier=false',
  });
  const verify = () => box.run('verify', 'run', '--plan', 'plan.json', '-o', 'checks.json');
  const inputs = ['--report', 'report.json', '--verification-report', 'checks.json'];
  const fixPlan = (...flags: string[]) =>
    box.run('fix-plan', ...inputs, '--fixer-scope', 'scope.json', ...flags);
  const failure = (status: number, text: string) => ({
    status,
    stderr: expect.stringContaining(text),
  });
  await box.run('scan', '--format', 'json', '-o', 'report.json');
  expect((await box.run('verify', 'propose', '-o', 'plan.json')).status).toBe(0);

  expect(await verify()).toMatchObject(failure(3, 'npm-test: FAIL'));
  expect(await fixPlan()).toMatchObject(failure(2, 'verification failed'));
  expect(existsSync(join(box.root, 'scope.json'))).toBe(false);

  box.write('ready.txt', '');
  expect((await verify()).status).toBe(0);
  expect(JSON.parse((await fixPlan()).stdout).canary).toMatchObject([{ file: 'a.js' }]);
  const scope = JSON.parse(readFileSync(join(box.root, 'scope.json'), 'utf8'));
  expect(scope.approvedFiles).toEqual([join(box.root, 'a.js')]);

  expect(await fixPlan('--confidence-threshold', '100')).toMatchObject(
    failure(2, 'different scope'),
  );
  box.write('a.js', `\n${BUG}`);
  expect(await fixPlan()).toMatchObject(failure(2, 'a.js has changed'));
}, 300_000);
