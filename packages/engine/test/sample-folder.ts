import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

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

/** A folder to scan, inside a home folder of its own. Both are removed after the test. */
export class SampleFolder {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'bug-hunter-test-')));
  readonly root = join(this.home, 'project');

  constructor(files: Record<string, string | Uint8Array> = {}) {
    onTestFinished(() => rmSync(this.home, { recursive: true, force: true }));
    mkdirSync(this.root);
    for (const [path, content] of Object.entries(files)) this.write(path, content);
  }

  write(path: string, content: string | Uint8Array): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), content);
  }
}
