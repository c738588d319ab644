import type { EntryPoint } from '@bug-hunter/contracts';
import { expect, it } from 'vitest';
import { compareAccess, type AccessChanges, type CompareAccessOptions } from '../src/index.js';

const BEFORE = `function show(req) {
  need(req, 'notes:read');
  return Note.findOne({
    id: req.params.id,
    owner: req.user.id,
  });
}`;
const at = (line: number, file: string = 'a.js'): { file: string; line: number } => ({
  file,
  line,
});
const TIE = { ...at(5), code: 'owner: req.user.id' };
const use = { store: 'notes', operation: 'read', ...at(3) } as const;

function route(fields: Partial<EntryPoint> = {}): EntryPoint {
  return {
    ...{ kind: 'http', method: 'GET', path: '/notes/{id}', access: 'role', input: 'followed' },
    ...{ handler: { ...at(1), endLine: 7, name: 'show' }, chain: [] },
    ...{ inputs: [], stores: [], sinks: [], ...fields },
  };
}
const asking = (...names: string[]): EntryPoint =>
  route({ rights: names.map((name) => ({ name, ...at(2) })) });

function compare(
  earlier: EntryPoint[],
  later: EntryPoint[],
  after: string = BEFORE,
  options: Partial<CompareAccessOptions> = {},
): AccessChanges {
  return compareAccess(earlier, later, {
    changed: new Set(['a.js']),
    renames: new Map(),
    textOf: (side) => (side === 'earlier' ? BEFORE : after),
    ...options,
  });
}
const losses = ({ weakened }: AccessChanges): string[] =>
  weakened.flatMap((one) => one.losses.map(({ of }) => of));

it('takes a lost right for a weakening, and only lists a swap or a gain', () => {
  const lost = compare([asking('a', 'b')], [asking('a')]);
  expect(losses(lost)).toEqual(['right']);
  expect(lost.listed).toMatchObject([{ details: ['no longer asks for b'] }]);
  expect(losses(compare([asking('a')], [route()]))).toEqual(['right']);
  expect(compare([asking('a')], [asking('b')])).toMatchObject({
    weakened: [],
    listed: [{ details: ['asks for b in place of a'] }],
  });
  expect(compare([asking('a')], [asking('a', 'b')]).weakened).toEqual([]);
  expect(compare([asking('a', 'a')], [asking('a')])).toEqual({ listed: [], weakened: [] });
});

it('finds records that lost their tie, and points beside the deleted filter', () => {
  const after = BEFORE.replace('    owner: req.user.id,\n', '').replace('show', 'display');
  const tied = route({ records: [{ ...use, tie: TIE }] });
  expect(compare([tied], [route({ records: [use] })], after).weakened).toMatchObject([
    { losses: [{ of: 'tie', had: TIE }], edit: at(4), isDoubtful: false },
  ]);
});

it.each<[string, EntryPoint['records'], EntryPoint['records']]>([
  ['one had no tie before', [{ ...use, tie: TIE }, use], [use, use]],
  ['the tie only moved', [{ ...use, tie: TIE }], [{ ...use, tie: { ...at(9), code: 'mine' } }]],
  ['the use is gone', [{ ...use, tie: TIE }], []],
  ['the operation is another', [{ ...use, tie: TIE }], [{ ...use, operation: 'write' }]],
  ['the base lists none', undefined, [use]],
])('sees no lost tie when %s', (_, before, after) => {
  expect(losses(compare([route({ records: before })], [route({ records: after })]))).toEqual([]);
});

it('believes a loss on a route that is now unknown only when its code was deleted', () => {
  const [was, now] = [asking('notes:read'), route({ access: 'unknown' })];
  const call = "need(req, 'notes:read');";
  expect(losses(compare([was], [now], BEFORE.replace(call, 'gate.check(req);')))).toEqual([]);
  expect(losses(compare([was], [now], BEFORE.replace(call, '')))).toEqual(['right']);
  expect(losses(compare([was], [now], BEFORE.replace(call, `// ${call}`)))).toEqual(['right']);
});

it('takes no note on why a route was not tried for a check', () => {
  const check = { ...at(2), code: 'need(req)', note: 'what runs before it was not found' };
  const after = BEFORE.replace(/ {2}need.*\n/, '');
  const was = route({ access: 'unknown', check });
  expect(losses(compare([was], [route({ access: 'public' })], after))).toEqual([]);
});

it('tells apart two programs that serve one path, in any order', () => {
  const open = route({ access: 'public', handler: { ...at(1, 'b.js'), endLine: 2 } });
  expect(compare([route(), open], [open, route()])).toEqual({ listed: [], weakened: [] });
});

it('doubts a pair that an incomplete base may explain', () => {
  const other = route({ access: 'public', handler: { ...at(1, 'b.js'), endLine: 2 } });
  const doubts = (options: Partial<CompareAccessOptions>): boolean[] =>
    compare([route()], [other], BEFORE, options).weakened.map(({ isDoubtful }) => isDoubtful);
  expect(doubts({})).toEqual([false]);
  expect(doubts({ unread: new Set(['b.js']) })).toEqual([true]);
  expect(doubts({ isPartial: true })).toEqual([true]);
});

it('lists new routes, the least guarded first, and none that is gone', () => {
  const added = (['role', 'user', 'public', 'unknown'] as const).map((access) =>
    route({ access, kind: 'rpc', path: access }),
  );
  const paths = compare([route()], added).listed.map(({ path }) => path);
  expect(paths).toEqual(['public', 'unknown', 'user', 'role']);
});
