import fc from 'fast-check';
import stringWidth from 'string-width';
import { describe, expect, it } from 'vitest';
import { renderReport, renderRoutes } from '../src/index.js';
import { groupRoutes } from '../src/route-groups.js';
import { findingItems } from '../src/github/review-items.js';
import { finding, report } from './sample-report.js';
import { EXPORT, REMOVE, entryPoint, entryPointFilledWith, routeList } from './sample-routes.js';

const many = (count: number, prefix: string) =>
  Array.from({ length: count }, (_, at) => entryPoint(`GET ${prefix}${at}`));

describe('the table of entry points', () => {
  it('has one whole line for each in a pipe, and the summary last', () => {
    expect(renderRoutes(routeList(), 'pretty')).toMatchInlineSnapshot(`
      "/  1 public, 1 user, 1 role
      ! public  GET     /export       src/routes/export.ts:13 exportAll
        user    GET     /orders/{id}  server/src/orders/handlers.ts:12
        role    DELETE  /orders/{id}  server/src/orders/handlers.ts:12

      job  1 unknown
      ? unknown job     mail  server/src/orders/handlers.ts:12

      ! input reaches a dangerous call · ? input was not followed
      Add --details for middleware, checks, inputs and calls, and --path to narrow.
      Of 3 with input, it was followed to its end in 1, in part in 1, not at all in 1.
      4 entry points (3 http, 1 job)
      1 public, 1 unknown, 1 user, 1 role
      "
    `);
  });

  it('fits a narrow terminal, and keeps each path and file name whole', () => {
    const text = renderRoutes(routeList(), 'pretty', { width: 44 });
    expect(text.split('\n').filter((line) => stringWidth(line) > 44)).toEqual([]);
    expect(text).toMatch(/DELETE {2}\/orders\/\{id\}\n +…\/orders\/handlers\.ts:12\n/);
  });

  it('names the folder of a group once when its places do not fit', () => {
    const list = routeList({ entryPoints: many(2, '/orders/') });
    expect(renderRoutes(list, 'pretty', { width: 52 })).toContain(
      '  handlers in server/src/orders/\n  user    GET     /orders/0  handlers.ts:12\n',
    );
  });

  it('shows all about each with details', () => {
    const list = routeList({ entryPoints: [EXPORT, REMOVE], total: 9 });
    expect(renderRoutes(list, 'pretty', { details: true })).toMatchInlineSnapshot(`
      "GET /export  public
        handler   exportAll  src/routes/export.ts:13
        access    no check refuses a caller, so anyone may call it
        input     query.name, body
                  followed to its end
        calls     exec(…)  (command, reached by input)  src/archive.ts:31

      DELETE /orders/{id}  role
        handler   server/src/orders/handlers.ts:12
        chain     1. signedIn  auth.ts:3
                  2. admin  auth.ts:9
        access    refuses a plain member
        check     !user.isAdmin  auth.ts:10
        input     params.id
                  followed in part: some of it reaches a gap
        stores    writes orders  db.ts:5

      Of 2 with input, it was followed to its end in 1, in part in 1.
      2 of 9 entry points
      1 public, 1 role
      "
    `);
  });

  it('indents what does not fit beside an item, so that it is not taken for the next', () => {
    const text = renderRoutes(routeList(), 'pretty', { details: true, width: 60 });
    expect(text).toContain('(command, reached by input)\n               src/archive.ts:31\n');
  });

  it.each([
    [{ total: 3 }, 'The filters leave none of 3 entry points.'],
    [{ targets: ['docs'] }, 'No entry point has its handler in docs.'],
    [{}, 'No entry point was found. Either'],
    [{ complete: false, incompleteReasons: ['a.js failed'] }, 'because   a.js failed'],
    [
      { unread: [{ path: 'main.go', outcome: 'not-analysed' as const, language: 'go' }] },
      'Not analysed, so not mapped: 1 file (go).',
    ],
  ])('explains an empty list: %j', (changes, text) => {
    expect(renderRoutes(routeList({ entryPoints: [], ...changes }), 'pretty')).toContain(text);
  });

  it('splits only a long group, and leaves the smallest with their parent', () => {
    const all = [
      ...many(2, '/api/v1/health/'),
      ...many(20, '/api/v1/orders/'),
      ...many(20, '/api/v1/users/'),
      ...many(3, '/login'),
      ...many(31, 'teams.get').map((one) => ({ ...one, kind: 'rpc' as const })),
    ];
    expect(groupRoutes(all).map(({ prefix, members }) => `${prefix} ${members.length}`)).toEqual([
      ...[' 3', '/api/v1 2', '/api/v1/orders 20', '/api/v1/users 20', 'teams 31'],
    ]);
  });

  it('has each entry point in one group, whose prefix starts its path', () => {
    const path = fc.array(fc.constantFrom('/a', '/ab', '/{id}', '/', '.b'), { maxLength: 5 });
    const property = fc.property(fc.array(path, { maxLength: 120, size: 'max' }), (paths) => {
      const all = paths.map((parts) => entryPoint(`GET ${parts.join('')}`));
      const listed = groupRoutes(all).flatMap(({ prefix, members }) =>
        members.filter((one) => one.path.startsWith(prefix)),
      );
      expect([listed.length, new Set(listed).size]).toEqual([all.length, all.length]);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it.each([{}, { width: 40 }, { details: true }])('keeps hostile text as text: %j', (options) => {
    const text = '\u001b[2J\u202e\n::error::a ##[error]b';
    const list = routeList({
      ...{ entryPoints: [entryPointFilledWith(text)], complete: false, incompleteReasons: [text] },
      unread: [{ path: text, outcome: 'failed', language: text }],
    });
    const output = renderRoutes(list, 'pretty', options);
    expect(output).toContain('\\u001b[2J\\u202e\\u000a');
    expect(output.replaceAll('\n', '')).not.toMatch(/\p{Cc}|\u202e|##\[/u);
    expect(output).not.toMatch(/^\s*::/m);
    expect(JSON.parse(renderRoutes(list, 'json'))).toEqual(list);
  });
});

describe("a finding's entry points", () => {
  const entryPoints = [
    { kind: 'http', method: 'GET', path: '/export', access: 'public' },
    { kind: 'job', path: 'nightly', access: 'unknown' },
  ] as const;
  const given = report({ findings: [finding({ entryPoints: [...entryPoints] })] });

  it.each([
    ['pretty', '  entry     GET /export (public)\n            job nightly (access unknown)\n'],
    ['markdown', '- **Entry points:** GET /export (public), job nightly (access unknown)\n'],
    ['sarif', 'Entry points: GET /export (public), job nightly (access unknown)\\n'],
    ['gitlab', 'Entry points: GET /export (public), job nightly (access unknown). Trigger'],
  ] as const)('are in %s with their access', (format, text) => {
    expect(renderReport(given, format)).toContain(text);
  });

  it("are data in SARIF, and the first is in a review's one line", () => {
    const [result] = JSON.parse(renderReport(given, 'sarif')).runs[0].results;
    expect(result.properties.entryPoints).toEqual(entryPoints);
    expect(findingItems(given)[0]?.line).toContain('through `GET /export (public)`');
  });

  it.each([
    [4, '/a3 (user)\n  trigger'],
    [5, '/a2 (user)\n            and 2 more\n'],
    [20, '/a2 (user)\n            and at least 17 more\n'],
  ])('are counted past the first few: %i', (count, text) => {
    const findings = [finding({ entryPoints: many(count, '/a') })];
    expect(renderReport(report({ findings }), 'pretty')).toContain(text);
  });
});
