import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { withCauses } from '../../evidence/causes.js';
import type { Lead } from '../../evidence/lead.js';
import { MultiMap } from '../../program/multi-map.js';
import { classOf } from '../../program/structure.js';
import { wordsOf } from '../../program/words.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { RuleContext } from '../../rule-context.js';
import type { Operation } from '../../stores/operations.js';
import { tableKey } from '../../stores/sql.js';
import type { Policy } from '../../taint/policy.js';
import { SAFE } from '../../taint/state.js';
import { unwind, type Flow } from '../../taint/tracer.js';
import { isLiteral, optionOf } from '../shared/library-facts.js';
import { admitsObjects } from '../shared/object-input.js';

const DECLARES = /^(?:Schema|define|init|\w+Table)$/;
/** Only on an account is a role the rank of its holder, and not that of a message or a contact. */
const ACCOUNT = /(?:user|account|member|customer|profile|admin|employee)$/;
/** The keys under which MongoDB takes the fields of an update. */
const UPDATES = [[], ['$set']];

/** The models that a field is declared for: by its class, or by the call that is given its object. */
function modelsOf({ program, uses, constants }: Resolution, field: number): string[] {
  const own = classOf(program, field);
  if (own !== NONE) return [program.text(own).replace(/(?:Entity|Model)$/, '')];
  const holder = program.operand(field, 0);
  if (program.op(holder) === Op.This)
    return [program.text(program.owner(holder)).replace(/(?:Entity|Model)?(?:\..*)?$/, '')];
  const call = uses.of(holder).find((at) => program.isCall(at));
  if (call === undefined || !DECLARES.test(program.spelling(call))) return [];
  if (program.spelling(call) === 'init') return [program.text(program.operand(call, 1))];
  const named =
    program.spelling(call) === 'Schema'
      ? program
          .nodes(Op.Call)
          .filter(
            (at) =>
              program.arity(at) > 3 &&
              program.spelling(at) === 'model' &&
              constants.definition(program.argument(at, 1)) === call,
          )
      : [call];
  return named.flatMap((at) => constants.text(program.argument(at, 0)) ?? []);
}

/** By table: the columns with such a name that a model declares, or that code reads from a `user`. */
function columnsNamed(r: Resolution, names: RegExp): MultiMap<string, string> {
  const { program } = r;
  const found = new MultiMap<string, string>();
  const fits = memoized((name: number) => names.test(wordsOf(program.string(name))));
  for (const node of program.nodes(Op.Define, Op.Member)) {
    if (!fits(program.name(node))) continue;
    const isOfUser = /^(?:current)?user$/i.test(program.text(program.operand(node, 0)));
    const models = program.op(node) === Op.Define ? modelsOf(r, node) : isOfUser ? ['user'] : [];
    for (const model of models) found.add(tableKey(model), program.text(node));
  }
  return found;
}

/** Whether NestJS is told to drop the fields that the class of a body does not declare. */
function stripsOthers(r: Resolution): boolean {
  return r.program
    .nodes(Op.New)
    .filter((call) => r.program.spelling(call) === 'ValidationPipe')
    .some((call) => isLiteral(r, optionOf(r, call, 'whitelist'), 'true'));
}

/** Code that names the column on the way sets it on purpose, tests it or takes it out. */
function isHeeded({ program, bodies }: Resolution, { witness }: Flow, column: string): boolean {
  const name = program.intern(column);
  const functions = new Set(unwind(witness).map(({ node }) => program.owner(node)));
  return [...functions].some((fn) => bodies.within(fn).some((at) => program.name(at) === name));
}

function wholeBodies({ r }: RuleContext): Policy {
  return {
    kind: 'nosql',
    vectors: { field: { samples: ['admin'], live: /admin/, needs: 'a' } },
    concat: () => SAFE,
    // A schema that names the field has been written with it in mind.
    check: (_, check) => (check.is === 'string' ? SAFE : undefined),
    fromRemote: (state, origin) => {
      if (origin.row.route.includes('nestjs') && stripsOthers(r)) return SAFE;
      const isBody = /^(?:body|action|message)$/.test(origin.row.channel);
      return isBody && !state.has('text') && admitsObjects(r, origin) ? state : SAFE;
    },
  };
}

/** One of the columns that a write takes from a request's whole body, a role before any other. */
export function freeColumn(
  cx: RuleContext,
  { data }: Operation,
  columns: readonly string[],
): { column: string; flow: Flow } | undefined {
  const { r } = cx;
  if (columns.length === 0) return undefined;
  const search = cx.search(wholeBodies(cx));
  const found = columns.flatMap((column) =>
    data.flatMap(({ node, steps }) =>
      UPDATES.flatMap((keys) => {
        const inner = [...keys, column].map((name) => r.program.intern(name));
        const { flow } = search.certain(node, [...steps, ...inner]);
        return flow?.origin.fields.at(-1) === column && !flow.origin.fields.includes('$set')
          ? { flow, column }
          : [];
      }),
    ),
  );
  const open = found.filter(({ flow, column }) => !isHeeded(r, flow, column));
  return open.find(({ column }) => /role|admin/i.test(column)) ?? open[0];
}

/** The writes to a store that are given a request's whole body, with a privileged column in it. */
export function wholeRecords(cx: RuleContext, privilege: RegExp): Lead[] {
  const { r, stores } = cx;
  const writes = stores.operations.all.filter(
    ({ id, data, isStatement }) => data.length > 0 && !isStatement && ACCOUNT.test(id),
  );
  if (writes.length === 0) return [];
  const declared = columnsNamed(r, privilege);
  const leads = writes.flatMap((write) => {
    const { id, store, call } = write;
    const inSchema = stores.columns.namesOf(id).filter((name) => privilege.test(wordsOf(name)));
    const first = freeColumn(cx, write, [...new Set([...inSchema, ...declared.get(id)])]);
    if (!first) return [];
    const lead = cx.leadOf(first.flow, call, {
      reaches: `can set any column of ${store}, ${first.column} included`,
      note: 'every key is written to the model',
      payload: /role/i.test(first.column) ? 'admin' : '1',
    });
    // Whoever manages accounts is meant to set their roles.
    return lead.reach === 'role' ? [] : [lead];
  });
  return withCauses(r.program, leads, true);
}
