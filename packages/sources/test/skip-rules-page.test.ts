import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { BINARY, CONTENT_RULES, PACKED_PAGE } from '../src/content-rules.js';
import { PathRules } from '../src/path-rules.js';
import { SKIPPED_NAMES } from '../src/skipped-names.js';

const page = readFileSync(new URL('../../../docs/coverage.md', import.meta.url), 'utf8');
const code = (cell = '') => [...cell.matchAll(/`([^`]+)`/g)].map(([, text = '']) => text);

function rowsBelow(heading: string): string[][] {
  const section = page.split(`### ${heading}\n`)[1]?.split('\n#')[0] ?? '';
  return [...section.matchAll(/^\| (`.*)\|$/gm)].map(([, row = '']) => row.split('|'));
}

it('the coverage page lists exactly the names that are skipped, and each one is', () => {
  const rows = rowsBelow('By name');
  expect(rows.map(([reason, , names]) => [...code(reason), ...code(names)])).toEqual(
    Object.values(SKIPPED_NAMES).flatMap((some) => some.map((one) => [one.reason, ...one.names])),
  );
  const rules = new PathRules([]);
  for (const [reason, what = '', names] of rows) {
    for (const name of code(names)) {
      const top = name.replaceAll('*', 'js') + (what.includes('A folder') ? '/a.js' : '');
      const [listed] = code(reason);
      expect(rules.skipOf(top, '.')?.reason, top).toBe(listed);
      const deeper = what.includes('at the top') ? undefined : listed;
      expect(rules.skipOf(`src/${top}`, '.')?.reason, `src/${top}`).toBe(deeper);
    }
  }
});

it.each([...CONTENT_RULES, BINARY, PACKED_PAGE])('it lists "$detail"', ({ reason, detail }) => {
  const rows = rowsBelow('By content or kind').map((row) => row.join().toLowerCase());
  expect(rows.filter((row) => row.startsWith(`\`${reason}\``)).join()).toContain(detail);
});
