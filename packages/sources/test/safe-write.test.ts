import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeFileSafely } from '../src/index.js';
import { folder } from './repository.js';

const CLEAN = 'export const one = 1;\n';

it('replaces an earlier report, but never a source file', () => {
  const root = folder({ 'app.js': CLEAN, 'report.txt': 'old' });
  expect(() => writeFileSafely(root, join(root, 'app.js'), 'new')).toThrow(/app\.js.*source file/);
  expect(readFileSync(join(root, 'app.js'), 'utf8')).toBe(CLEAN);
  writeFileSafely(root, join(root, 'report.txt'), 'new');
  expect(readFileSync(join(root, 'report.txt'), 'utf8')).toBe('new');
});
