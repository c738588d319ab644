import { expect, test } from 'vitest';
import { indexOfQuote } from '../src/quotes.js';

test.each([
  ["sign(a,'****')", 2],
  ["sign(a,'**", 2],
  ["sign(a,'***')", -1],
  ["sign(b,'****')", -1],
  ["****(a,'plum')x", -1],
  ["sign(*,'****')", -1],
  ['****', -1],
])('asterisks stand only for a string of their length: %s', (quote, at) => {
  expect(indexOfQuote("x=sign(a,'plum');", quote)).toBe(at);
});
