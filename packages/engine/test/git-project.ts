import { execFileSync } from 'node:child_process';
import type { ScanResult } from '../src/index.js';
import { Project } from './project.js';

/** Makes `project` a repository whose `main` holds its files, with the branch `work` checked out. */
export function withGit<P extends Project>(
  project: P,
): P & { git(...args: string[]): string; commit(): void } {
  const { root, home, options } = project;
  const env = Object.assign(options.env, {
    PATH: process.env['PATH'],
    HOME: home,
    GIT_CONFIG_NOSYSTEM: '1',
  });
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (...args: string[]): string =>
    execFileSync('git', [...identity, ...args], {
      cwd: root,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  const commit = (): void => {
    git('add', '-A');
    git('commit', '-qm', 'Change', '--allow-empty');
  };
  git('init', '-qb', 'main');
  commit();
  git('checkout', '-qb', 'work');
  return Object.assign(project, { git, commit });
}

export function repository(files: Record<string, string>): ReturnType<typeof withGit<Project>> {
  return withGit(new Project(files));
}

/** An Express app whose first route is on line 4. */
export function app(...routes: string[]): string {
  return `const express = require('express');
const { exec } = require('child_process');
const app = express();
${routes.join('\n')}
`;
}

/** Three lines; the sink is on the second. */
export function route(path: string, body: string = 'exec(req.query.cmd);'): string {
  return `app.get('${path}', (req, res) => {\n  ${body}\n});`;
}

/** Each finding with how it stands, then the earlier ones that are gone. */
export function states({ report: { findings, comparison } }: ScanResult): string[] {
  return [
    ...findings.map((one) => `${one.baselineState} ${one.file}:${one.location.startLine}`),
    ...(comparison?.resolved ?? []).map(({ file, line }) => `resolved ${file}:${line}`),
    ...(comparison?.notRescanned ?? []).map(({ file, line }) => `unknown ${file}:${line}`),
  ];
}
