import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scan, type ScanOptions, type ScanResult } from '../src/index.js';

/** The sink is on line 5. */
export const BUG = `const express = require('express');
const { exec } = require('child_process');
const app = express();
app.get('/run', (req, res) => {
  exec(req.query.cmd);
  res.end();
});
`;
export const CLEAN = 'export const add = (a, b) => a + b;\n';

/** A flow that starts in web/ and ends in lib/. */
export const ACROSS_FILES = {
  'package.json': '{"private":true}',
  'web/app.js': `import express from 'express';
import { run } from '../lib/run.js';
express().get('/run', (req, res) => {
  run(req.query.cmd);
  res.end();
});
`,
  'lib/run.js': `import { exec } from 'node:child_process';
export function run(command) {
  exec(command);
}
`,
};

/** A folder to scan, with a home folder beside it. Both are removed after the test. */
export class Project {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'bug-hunter-engine-')));
  readonly root = join(this.home, 'project');
  readonly options = { cwd: this.root, env: { XDG_STATE_HOME: join(this.home, 'state') } };

  constructor(files: Record<string, string | Uint8Array>) {
    onTestFinished(() => rmSync(this.home, { recursive: true, force: true }));
    mkdirSync(this.root);
    for (const [path, content] of Object.entries(files)) this.write(path, content);
  }

  write(path: string, content: string | Uint8Array): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), content);
  }

  scan(options: Partial<ScanOptions> = {}): Promise<ScanResult> {
    return scan({ ...this.options, ...options });
  }
}

export function places({ report }: ScanResult): string[] {
  return report.findings.map(({ file, location }) => `${file}:${location.startLine}`);
}

export function outcomes({ report }: ScanResult): Record<string, string> {
  return Object.fromEntries(
    report.files.map(({ path, outcome, reason }) => [
      path,
      reason ? `${outcome} ${reason}` : outcome,
    ]),
  );
}
