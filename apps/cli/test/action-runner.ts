import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { TOKEN } from './pull-request.js';
import type { Sandbox } from './sandbox.js';

interface Action {
  inputs: Record<string, { default: string }>;
  outputs: Record<string, { value: string }>;
  runs: { steps: { id: string; if?: string; env?: Record<string, string>; run: string }[] };
}

export const ACTION_FOLDER = fileURLToPath(
  new URL('../../../.github/actions/scan', import.meta.url),
);
export const ACTION: Action = parse(readFileSync(join(ACTION_FOLDER, 'action.yml'), 'utf8'));

/** Runs the action's steps as a runner does, but for `install`: this checkout is built already. */
export async function runAction(box: Sandbox, event: object, given: Record<string, string> = {}) {
  const steps: Record<string, { outputs: Record<string, string> }> = {};
  const context = { github: { event, token: TOKEN }, inputs: {}, steps };
  const lookUp = (path: string): unknown =>
    path.split('.').reduce<unknown>((value, key) => Object(value)[key], context);
  const fill = (text: string): string =>
    text.replace(/\$\{\{ (.*?) \}\}/g, (_, paths: string) =>
      String(paths.split(' || ').map(lookUp).find(Boolean) ?? ''),
    );
  const fillEach = <T>(values: Record<string, T>, textOf: (value: T) => string) =>
    Object.fromEntries(Object.entries(values).map(([name, one]) => [name, fill(textOf(one))]));
  context.inputs = { ...fillEach(ACTION.inputs, (input) => input.default), ...given };

  const [output, summary] = [join(box.home, 'output'), join(box.home, 'summary')];
  writeFileSync(summary, '');
  let [status, log] = [0, ''];
  for (const step of ACTION.runs.steps.filter(({ id }) => id !== 'install')) {
    const [path, wanted] = step.if?.split(' == ') ?? [];
    if (status !== 0 || (path && `'${lookUp(path)}'` !== wanted)) continue;
    writeFileSync(output, '');
    const child = spawn('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], {
      cwd: box.root,
      env: {
        ...box.env,
        ...fillEach(step.env ?? {}, String),
        GITHUB_ACTION_PATH: ACTION_FOLDER,
        GITHUB_OUTPUT: output,
        GITHUB_STEP_SUMMARY: summary,
      },
    });
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (part) => (log += part));
    [status] = await once(child, 'close');
    const pairs = readFileSync(output, 'utf8').matchAll(/^(.*?)=(.*)$/gm);
    steps[step.id] = { outputs: Object.fromEntries([...pairs].map((pair) => pair.slice(1))) };
  }
  const outputs = fillEach(ACTION.outputs, ({ value }) => value);
  return { status, log, outputs, summary: readFileSync(summary, 'utf8') };
}
