import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { runAsFramework } from './parameters.js';
import { CONTEXT, NOTHING, originsOf } from './terms.js';
import type { Walk } from './walk.js';

/** The methods that Django and its REST framework call for a request, in their order. */
const HOOKS = [
  'setup',
  'dispatch',
  'initial',
  'test_func',
  'get_queryset',
  'filter_queryset',
  'get_object',
  'check_object_permissions',
];
const SAVES: Readonly<Record<string, readonly string[]>> = {
  POST: ['perform_create', 'form_valid'],
  PUT: ['perform_update'],
  PATCH: ['perform_update'],
  DELETE: ['perform_destroy'],
};

/** Whether a class of the view may narrow or test its records, in code that the framework calls. */
function guardsRecords({ code: { r }, entrance }: Walk): boolean {
  const { program, constants, heap, pointsTo } = r;
  const self = program.operand(entrance.handler, 0);
  const holders = [self, ...pointsTo.tokens(self)].flatMap((at) => heap.ancestry(at));
  const listed = (name: string): number[] =>
    holders
      .flatMap((one) => constants.fieldValues(one, program.intern(name)))
      .flatMap((list) =>
        program.op(program.origin(list)) === Op.Array
          ? program.operands(program.origin(list))
          : [list],
      );
  const isPlain = (at: number): boolean =>
    /^(?:IsAuthenticated\w*|AllowAny|(?:Search|Ordering)Filter|DjangoFilterBackend)$/.test(
      program.text(at),
    );
  return [...listed('permission_classes'), ...listed('filter_backends')].some((at) => !isPlain(at));
}

/** Does what a library's view does around the methods of the repository's class. */
export function runView(walk: Walk): void {
  const { code, entrance, ledger } = walk;
  const { program } = code.r;
  const { handler, helpers, method = '', path } = entrance;
  const isGeneric = (program.flag(handler) & Flag.Constructor) !== 0;
  if (helpers.length === 0 && !isGeneric) return;
  const run = (name: string): bigint | undefined => {
    const fn = helpers.find((one) => program.text(one).endsWith(`.${name}`)) ?? NONE;
    return fn === NONE || fn === handler ? undefined : originsOf(runAsFramework(walk, fn));
  };
  const results = new Map(
    [...HOOKS, ...(isGeneric ? (SAVES[method] ?? []) : [])].map((name) => [name, run(name)]),
  );
  ledger.tested |= results.get('test_func') ?? 0n;
  ledger.shown |= isGeneric ? (results.get('get_object') ?? results.get('get_queryset') ?? 0n) : 0n;
  const name = path.placeholders.at(-1)?.name;
  const key =
    name !== undefined && path.text.replace(/\/$/, '').split('/').slice(-2).includes(`{${name}}`)
      ? ledger.input(name, entrance.start)
      : NOTHING;
  if (guardsRecords(walk) || results.get('check_object_permissions') !== undefined)
    ledger.tested |= ledger.meet([ledger.input(undefined, handler).all, CONTEXT], handler, false);
  const receiver = (results.get('get_queryset') ?? 0n) | (results.get('filter_queryset') ?? 0n);
  const filter = ledger.meet([receiver, key.all], entrance.start, true);
  if (results.get('get_object') !== undefined) return;
  ledger.tested |= filter & ledger.verdicts;
  const operation = isGeneric ? code.operations.ofView(entrance) : undefined;
  if (!operation) return;
  const keys = key === NOTHING || operation.verb === 'create' ? [] : [{ path: ['pk'], term: key }];
  ledger.shown |= ledger.use(
    { operation, calls: [entrance.start], hasFilter: true, keys, data: [], receiver },
    filter,
  ).all;
}
