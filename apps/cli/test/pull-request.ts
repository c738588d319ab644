import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
// eslint-disable-next-line @nx/enforce-module-boundaries -- one mock serves both packages' tests
import { MockGitHub, TOKEN } from '../../../packages/reporters/test/mock-github.js';
import { Sandbox } from './sandbox.js';

export { TOKEN };

type Files = Record<string, string>;

/** A real branch, a mock GitHub that shows its real diff, and the environment of Actions. */
export async function openPullRequest(before: Files, after: Files) {
  const box = new Sandbox();
  const github = await MockGitHub.start();
  const commit = (files: Files): string => {
    for (const [path, text] of Object.entries(files)) box.write(path, text);
    box.git('--literal-pathspecs', 'add', '--', ...Object.keys(files));
    box.git('commit', '-qm', 'Change');
    return box.git('rev-parse', 'HEAD').trim();
  };
  box.git('init', '-qb', 'main');
  const base = commit(before);
  box.git('switch', '-qc', 'feature');

  const event = { pull_request: { number: 7, base: { sha: base }, head: { sha: '' } } };
  const push = (files: Files): void => {
    github.head = event.pull_request.head.sha = commit(files);
    const changed = box.git('diff', '--name-only', '-z', base).split('\0').filter(Boolean);
    github.files = changed.map((filename) => {
      const diff = box.git('--literal-pathspecs', 'diff', base, '--', filename);
      return { filename, patch: diff.slice(diff.indexOf('\n@@') + 1) };
    });
    writeFileSync(join(box.home, 'event.json'), JSON.stringify(event));
  };
  push(after);
  mkdirSync(join(box.home, 'temp'));
  Object.assign(box.env, {
    GITHUB_API_URL: github.url,
    GITHUB_REPOSITORY: 'acme/shop',
    GITHUB_EVENT_PATH: join(box.home, 'event.json'),
    RUNNER_TEMP: join(box.home, 'temp'),
  });
  return { box, github, event, push };
}

/** The lines of a log that an Actions runner would obey. */
export function workflowCommands(log: string): string[] {
  return log.split(/[\r\n]/).filter((line) => /^\s*::|##\[/.test(line));
}
