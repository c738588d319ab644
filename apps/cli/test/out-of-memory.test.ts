import { expect, it } from 'vitest';
import { BUG, Sandbox } from './sandbox.js';

const HEAVY = Array.from({ length: 60_000 }, (_, i) => `f(a${i}, [b, { c }]);\n`).join('');

it.each(['1', '2'])(
  'names the cause and the cure when the heap of %s threads is full',
  async (n) => {
    const box = new Sandbox({ 'a.js': BUG, 'heavy.js': HEAVY });
    box.env['NODE_OPTIONS'] = '--max-old-space-size=96';
    const { status, stdout, stderr } = await box.run('scan', '--threads', n);
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr.trim()).toMatch(/^error: Out of memory: .*\nhint: .*--max-old-space-size=\d+.*$/);
  },
);
