import { expect, test } from 'vitest';
import { covers, ownKind } from '../src/models/schema.js';
import { kindsBut } from '../src/models/rows.js';
import { compile, stateOf } from '../src/taint/compile.js';
import { SAFE } from '../src/taint/state.js';

const vector = { samples: ['a'], live: /a/, needs: 'a' };
const policy = { kind: 'sql', vectors: { a: vector, b: vector }, facts: { seen: '' } };
const namesIn = (state) => ['a', 'b', 'seen', 'text'].filter((name) => state.has(name));
const start = (initial) => stateOf(policy, { state: compile({ ...policy, initial }).initial() });

test('a sink starts with the first vector, or with the names that the policy gives', () => {
  expect(namesIn(start())).toEqual(['a']);
  expect(namesIn(start(() => ['b', false, 'text']))).toEqual(['b', 'text']);
});

test('a change of the vectors keeps the facts, and facts alone are no attack', () => {
  const state = start(() => ['a', 'seen']);
  expect(namesIn(state.openTo('b'))).toEqual(['b', 'seen']);
  expect(namesIn(state.keepOnly('b'))).toEqual(['seen']);
  expect([state, state.without('a'), SAFE].map(({ isOpen }) => isOpen)).toEqual([
    true,
    false,
    false,
  ]);
});

const many = (count, value) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`n${at}`, value]));

test.each([
  [{ facts: { a: '' } }, 'has "a" twice'],
  [{ facts: { text: '' } }, 'has "text" twice'],
  [{ vectors: many(9, vector) }, 'has no room for "n8"'],
  [{ facts: many(15, '') }, 'has no room for "n14"'],
  [{ initial: () => ['sene'] }, 'no vector or fact "sene"'],
])('names cannot collide or be misspelt: %#', (change, message) => {
  expect(() => compile({ ...policy, ...change }).initial()).toThrow(message);
});

test("an encoder covers a rule's own kind, and another sink's escape does not", () => {
  expect(covers(kindsBut('key'), ownKind('ldap'))).toBe(true);
  expect(covers(kindsBut('key'), 'key')).toBe(false);
  expect(covers(['html', 'xml'], ownKind('ldap'))).toBe(false);
});
