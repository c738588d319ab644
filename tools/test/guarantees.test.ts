import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { root } from '../workspace.mjs';

const RULES_PER_GROUP = { S: 4, C: 3, E: 7, I: 7, P: 2, A: 3, R: 3, K: 3, V: 5, B: 4, G: 1 };
const TEST_LINK = /^ {2}- \[([^\]]+)\]\(\.\.\/([^)]+)\)$/gm;

const page = readFileSync(join(root, 'docs/guarantees.md'), 'utf8');
const rules = [...page.matchAll(/^- \*\*([A-Z]\d)\*\* .+\n((?: {2}- .+\n)*)/gm)].map(
  ([, id = '', tests = '']) => ({ id, tests }),
);

it('lists each rule once', () => {
  const ids = Object.entries(RULES_PER_GROUP).flatMap(([group, count]) =>
    Array.from({ length: count }, (_, at) => `${group}${at + 1}`),
  );
  expect(rules.map(({ id }) => id)).toEqual(ids);
});

it.each(rules)('$id names tests that exist', ({ id, tests }) => {
  const links = [...tests.matchAll(TEST_LINK)];
  expect(links).toHaveLength(Math.max(1, tests.split('\n').length - 1));
  for (const [, title = '', file = ''] of links) {
    const source = readFileSync(join(root, file), 'utf8');
    const titles = [...source.matchAll(/(['"])([A-Z]\d(?:, [A-Z]\d)*): (.*?)\1,/g)]
      .filter((match) => match[2]?.includes(id))
      .map((match) => match[3]);
    expect(titles, file).toContain(title);
  }
});
