import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { BINARY, CONTENT_RULES, PACKED_PAGE } from '../src/content-rules.js';
import { PathRules } from '../src/path-rules.js';
import { SKIPPED_NAMES } from '../src/skipped-names.js';

const page = readFileSync(new URL('../../../docs/coverage.md', import.meta.url), 'utf8');

function itemsBelow(heading: string): string[] {
  const section = page.split(`### ${heading}\n`)[1]?.split('\n#')[0] ?? '';
  return [...section.matchAll(/^- (.*)$/gm)].map(([, item = '']) => item);
}

it('the coverage page lists exactly the names that are skipped, and each one is', () => {
  const rows = itemsBelow('By name').map((item) => {
    const [what = '', reason = '', , names = ''] = item.split('`');
    return { what, reason, names: names.split(' ') };
  });
  expect(rows.map(({ reason, names }) => [reason, ...names])).toEqual(
    Object.values(SKIPPED_NAMES).flatMap((some) => some.map((one) => [one.reason, ...one.names])),
  );
  const rules = new PathRules([]);
  for (const { what, reason, names } of rows) {
    for (const name of names) {
      const inside = what.includes('Go files') ? '/a.go' : '/a.js';
      const top = name.replaceAll('*', 'js') + (what.includes('A folder') ? inside : '');
      expect(rules.skipOf(top, '.')?.reason, top).toBe(reason);
      const deeper = what.includes('at the top') ? undefined : reason;
      expect(rules.skipOf(`src/${top}`, '.')?.reason, `src/${top}`).toBe(deeper);
    }
  }
});

it.each([...CONTENT_RULES, BINARY, PACKED_PAGE])('it lists "$detail"', ({ reason, detail }) => {
  const items = itemsBelow('By content');
  expect(items.filter((item) => item.startsWith(`\`${reason}\``)).join()).toContain(detail);
});
