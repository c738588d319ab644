import { execFileSync, spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { reportSchema, type Report } from '@bug-hunter/contracts';
import { expect } from 'vitest';
// eslint-disable-next-line @nx/enforce-module-boundaries -- one sample serves both packages' tests
import {
  BUG as PLAIN_BUG,
  CLEAN,
  SampleFolder,
} from '../../../packages/engine/test/sample-folder.js';

export const BIN = fileURLToPath(new URL('../bin/bug-hunter.js', import.meta.url));

/** Its route is not ASCII, so that tests of encodings can tell them apart. */
export const BUG = PLAIN_BUG.replace('/run', '/café');
export { CLEAN };

export interface Ending {
  status: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

/** A folder for the built command to scan. */
export class Sandbox extends SampleFolder {
  readonly env: NodeJS.ProcessEnv = {
    PATH: process.env['PATH'],
    HOME: this.home,
    XDG_STATE_HOME: join(this.home, 'state'),
    GIT_CONFIG_NOSYSTEM: '1',
  };

  git(...args: string[]): string {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
    const options = { cwd: this.root, env: this.env, encoding: 'utf8', stdio: 'pipe' } as const;
    return execFileSync('git', [...identity, ...args], options);
  }

  node(args: string[], onStart?: (child: ChildProcessWithoutNullStreams) => void): Promise<Ending> {
    const child = spawn(process.execPath, args, { cwd: this.root, env: this.env });
    const text = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (part: string) => (text[name] += part));
    }
    onStart?.(child);
    return new Promise((resolve, reject) => {
      child.on('error', reject);
      child.on('close', (status, signal) => resolve({ status, signal, ...text }));
    });
  }

  run(...args: string[]): Promise<Ending> {
    return this.node([BIN, ...args]);
  }

  async scan(...args: string[]): Promise<Report & { status: number | null }> {
    const { status, stdout, stderr } = await this.run('scan', '--format', 'json', ...args);
    expect([0, 1, 3], stderr).toContain(status);
    return { ...reportSchema.parse(JSON.parse(stdout)), status };
  }
}

/** All of a report that must not depend on how it was run. */
export function stable<T extends Report>({ run: _run, ...rest }: T): Omit<T, 'run'> {
  return rest;
}

export function places({ findings }: Report): string[] {
  return findings.map(({ file, location }) => `${file}:${location.startLine}`).sort();
}

export function helper(name: string): string {
  return new URL(`./fixtures/${name}`, import.meta.url).href;
}
