import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { root } from '../workspace.mjs';

const RULES_PER_GROUP = { S: 4, C: 3, E: 7, I: 7, P: 2, A: 3, R: 3, K: 3, V: 5, B: 4, G: 1 };
const TEST_LINK = /\]\(\.\.\/([^)]+\.test\.ts)\)/g;

const page = readFileSync(join(root, 'docs/architecture.md'), 'utf8');
const rules = [...page.matchAll(/^- \*\*([A-Z]\d)\*\* (.+)$/gm)].map(([, id = '', text = '']) => ({
  id,
  files: [...text.matchAll(TEST_LINK)].map(([, file = '']) => file),
}));

it('lists each rule once', () => {
  const ids = Object.entries(RULES_PER_GROUP).flatMap(([group, count]) =>
    Array.from({ length: count }, (_, at) => `${group}${at + 1}`),
  );
  expect(rules.map(({ id }) => id)).toEqual(ids);
});

it.each(rules)('$id names tests that exist', ({ id, files }) => {
  expect(files).not.toHaveLength(0);
  for (const file of files) {
    const source = readFileSync(join(root, file), 'utf8');
    const ids = [...source.matchAll(/['"]([A-Z]\d(?:, [A-Z]\d)*): /g)].flatMap(([, list = '']) =>
      list.split(', '),
    );
    expect(ids, file).toContain(id);
  }
});
