import { expect, test } from 'vitest';
import { plainLines } from '../src/plain-text.js';

test('a line steers no terminal and no CI runner, and JSON keeps its value', () => {
  expect(plainLines([' ::error::a::b'])).toBe(' \\u003a:error::a::b\n');
  const name = '\u001b[2J\u202e\u2028\u{e0041}##[error]##vso[x]';
  const printed = plainLines([JSON.stringify(name)]);
  expect(printed).toMatch(/^[ -~]+\n$/);
  expect(printed).not.toMatch(/##(?:vso)?\[/);
  expect(JSON.parse(printed)).toBe(name);
});
