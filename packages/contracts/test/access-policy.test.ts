import { expect, it } from 'vitest';
import { matchesPattern, mayMatchPattern, statedAccess } from '../src/access-policy.js';

const route = (title: string): { method?: string; path: string } => {
  const [method = '', path] = title.split(' ');
  return path === undefined ? { path: method } : { method, path };
};

it.each([
  ['/health', 'GET /Health/', true],
  ['/health', 'GET /health/details', false],
  ['/health', 'GET /api/health', false],
  ['/docs/*', 'GET /docs', true],
  ['/docs/*', 'GET /docs/a/b', true],
  ['/docs/*', 'GET /docs-private', false],
  ['/a*a', 'GET /a', false],
  ['*/status', 'GET /jobs/{id}/status', true],
  ['post /login', 'POST /login', true],
  ['POST /login', 'GET /login', false],
  ['POST /login', 'ALL /login', true],
  ['GET /a', 'HEAD /a', true],
  ['GET *', 'billing.refund', false],
  ['/users/<int:id>', 'GET /users/{uid}', true],
  ['/users/[id]', 'GET /users/me', false],
])('%s against %s is %s', (pattern, title, expected) => {
  expect(matchesPattern(route(title), pattern)).toBe(expected);
});

it('is unsure of a path that is known in part', () => {
  const partial = route('GET /…/health');
  const patterns = ['/health', '/v1/health', '/login'];
  expect(patterns.map((one) => matchesPattern(partial, one))).toEqual([false, false, false]);
  expect(patterns.map((one) => mayMatchPattern(partial, one))).toEqual([true, true, false]);
});

it('lets the more exact pattern decide, and of two equals the stricter', () => {
  const policy = { public: ['/admin', 'GET /posts/*', '/x'], role: ['/admin/*', '/posts/*', '/x'] };
  const titles = ['GET /admin', 'GET /admin/a', 'GET /posts/a', 'PUT /posts/a', 'GET /x', 'GET /y'];
  expect(titles.map((title) => statedAccess(route(title), policy)?.access)).toEqual([
    ...['public', 'role', 'public', 'role', 'role'],
    undefined,
  ]);
});
