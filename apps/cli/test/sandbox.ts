import { execFileSync, spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { reportSchema, type Report } from '@bug-hunter/contracts';
import { expect, onTestFinished } from 'vitest';

export const BIN = fileURLToPath(new URL('../bin/bug-hunter.js', import.meta.url));

/** The sink is on line 5. */
export const BUG = `const express = require('express');
const { exec } = require('child_process');
const app = express();
app.get('/café', (req, res) => {
  exec(req.query.cmd);
  res.end();
});
`;
export const CLEAN = 'export const add = (a, b) => a + b;\n';

export interface Ending {
  status: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

/** A folder for the built command to scan, with its own home. Both are removed after the test. */
export class Sandbox {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'bug-hunter-cli-')));
  readonly root = join(this.home, 'project');
  readonly env: NodeJS.ProcessEnv = {
    PATH: process.env['PATH'],
    HOME: this.home,
    XDG_STATE_HOME: join(this.home, 'state'),
    GIT_CONFIG_NOSYSTEM: '1',
  };

  constructor(files: Record<string, string | Uint8Array> = {}) {
    onTestFinished(() => rmSync(this.home, { recursive: true, force: true }));
    mkdirSync(this.root);
    for (const [path, content] of Object.entries(files)) this.write(path, content);
  }

  write(path: string, content: string | Uint8Array): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), content);
  }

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
