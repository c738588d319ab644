import { LineMap, maskSecrets } from '@bug-hunter/contracts/internal';
import { expect, test } from 'vitest';
import { findQuote } from '../src/quotes.js';

function found(quote: string, text: string, shown: string = text): string | undefined {
  const file = { lines: new LineMap(text), shown: new LineMap(shown) };
  return findQuote(quote, file, { start: 1, end: file.lines.count }, maskSecrets)?.masked;
}

test.each([
  ["sign(a, '****')", "sign(a, '****')"],
  ["sign(a, '**", "sign(a, '**"],
  ["sign(a, 'plum')", "sign(a, '****')"],
  ["sign(a, 'pear')", undefined],
  ["sign(a, '***')", undefined],
  ["sign(b, '****')", undefined],
  ["sign(*, '****')", undefined],
  ["log('***')", undefined],
])('E4: asterisks stand only for what is masked: %s', (quote, masked) => {
  expect(found(quote, "sign(a,'plum'); log('fig');", "sign(a,'****'); log('fig');")).toBe(masked);
});

test('a stored quote still holds when more of it was masked than of its file', () => {
  const quote = maskSecrets("password = 'swordfish'");
  expect(found(quote, "not_a_password = 'swordfish'")).toBe("password = '*********'");
});

test('the escapes that a command prints stand for their characters', () => {
  const text = "say('\u001b[2J\f\u202e', '\\u001b')\n::run ##[x]";
  const quote = String.raw`say('\u001b[2J\u000c\u202e', '\u001b') \u003a:run \u0023#[x]`;
  expect(found(quote, text)).toBe(quote);
  expect(found(String.raw`s\u0061y(`, text)).toBeUndefined();
});
