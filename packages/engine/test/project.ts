import { join } from 'node:path';
import { scan, type ScanOptions, type ScanResult } from '../src/index.js';
import { SampleFolder } from './sample-folder.js';

export { BUG, CLEAN } from './sample-folder.js';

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

/** A folder for `scan`. */
export class Project extends SampleFolder {
  readonly options = { cwd: this.root, env: { XDG_STATE_HOME: join(this.home, 'state') } };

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
