import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { writeDocument } from '../src/files.js';

it('replaces an earlier result, but never a source file', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'bug-hunter-benchmark-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const [source, report] = [join(folder, 'app.js'), join(folder, 'report.json')];
  for (const file of [source, report]) writeFileSync(file, 'old');
  await expect(writeDocument(source, 'new')).rejects.toThrow(/app\.js: it exists/);
  await writeDocument(report, 'new');
  expect([source, report].map((file) => readFileSync(file, 'utf8'))).toEqual(['old', 'new']);
  expect(readdirSync(folder).sort()).toEqual(['app.js', 'report.json']);
});
