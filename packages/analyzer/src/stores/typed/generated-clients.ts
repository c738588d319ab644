import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../../resolve/resolution.js';
import type { Given, Operation } from '../operation.js';
import type { Verb } from '../sql.js';
import { spreadOut } from './bindings.js';
import type { Structs } from './structs.js';

const MAX_CHAIN = 60;
const MAX_NESTING = 6;

/** A client that a tool writes into the repository, with a builder type for each model. */
interface Generator {
  /** What the package of its builders imports. */
  library: string;
  /** The name of a builder: its model, and then what it does, if the method does not say. */
  builder: RegExp;
  /** The methods that run a query. */
  runs: RegExp;
}

const GENERATORS: readonly Generator[] = [
  {
    library: 'entgo.io/ent/dialect/sql/sqlgraph',
    builder: /^(\w+?)(Query|Client|Create|Update|Delete)(?:One|Bulk)?$/,
    runs: /^(?:Get|First|Only|All|IDs|FirstID|OnlyID|Count|Exist|Save|Exec)X?$/,
  },
  {
    library: 'gorm.io/gen',
    builder: /^(\w+)Do$/,
    runs: /^(?:First|Take|Last|Find|Count|Scan|Save|Create|Update|Delete)(?:s|By\w+|Or\w+|InBatches|Columns?|Simple)?$/,
  },
];
const COMPARISON =
  /(?<=.)(?:EQ|NEQ|In|NotIn|GTE?|LTE?|Contains(?:Fold)?|EqualFold|Has(?:Pre|Suf)fix)$/;

/** The values in `note.OwnerID(id)`, `note.HasOwnerWith(user.ID(id))` or `q.Note.OwnerID.Eq(id)`. */
function compared(r: Resolution, call: number, relation: string, depth: number): Given[] {
  const { program } = r;
  const given = program.arguments(call).map((node) => ({ node, steps: [] }));
  return spreadOut(r, given).flatMap((value): Given[] => {
    const made = program.origin(value.node);
    if (!program.isCall(made) || depth > MAX_NESTING) return [value];
    const name = program.spelling(made);
    const related = /^Has(\w+)With$/.exec(name)?.[1];
    if (related ?? /^(?:And|Or|Not)$/.test(name))
      return compared(r, made, related ?? relation, depth + 1);
    const isOfField = /^(?:Eq|Neq|In|NotIn|Like|Gte?|Lte?|Value)$/.test(name);
    const column = isOfField
      ? program.spelling(program.operand(made, 1))
      : name.replace(COMPARISON, '');
    const operands = program.arguments(made).map((node) => ({ node, steps: [] }));
    return spreadOut(r, operands).map((one) => ({ ...one, column: relation + column }));
  });
}

function keysAt(r: Resolution, call: number): Given[] {
  const { program } = r;
  const name = program.spelling(call);
  const node = program.arguments(call).at(-1) ?? NONE;
  if (/^(?:Where|Or)$/.test(name)) return compared(r, call, '', 0);
  if (node === NONE) return [];
  if (/^(?:GetX?|\w+OneID|\w+ByID)$/.test(name)) return [{ node, steps: [], column: 'id' }];
  const isOfRecord = /^(?:UpdateOne|DeleteOne|Delete)$/.test(name);
  return isOfRecord ? [{ node, steps: [program.intern('ID')], column: 'id' }] : [];
}

function dataAt(r: Resolution, call: number): Given[] {
  const { program } = r;
  const name = program.spelling(call);
  const [first = NONE, second = NONE] = program.arguments(call);
  if (first === NONE) return [];
  const column = /^Set(?:Nillable)?(\w+)$/.exec(name)?.[1];
  if (column) return [{ node: first, steps: [], column }];
  if (name.endsWith('Simple')) return compared(r, call, '', 0);
  if (/^Update(?:Column)?$/.test(name) && second !== NONE)
    return [{ node: second, steps: [], column: program.spelling(first) }];
  const isRecord = /^(?:Save|Create(?:InBatches)?|Updates|UpdateColumns)$/.test(name);
  return isRecord ? spreadOut(r, [{ node: first, steps: [] }]) : [];
}

/** The call, those that built its receiver, and those that have changed that builder in place. */
function chainOf({ program, uses }: Resolution, call: number): number[] {
  const chain = new Set([call]);
  for (const at of chain) {
    const receiver = program.operand(at, 1);
    if (receiver === NONE || chain.size > MAX_CHAIN) continue;
    const made = program.candidates(receiver).filter((one) => program.isCall(one));
    const add = (one: number): unknown =>
      program.isInside(call, program.owner(one)) && chain.add(one);
    made.forEach(add);
    uses.some(made, [Op.Read], (user, used) => {
      if (
        user < call &&
        program.isCall(user) &&
        program.hasFlag(user, Flag.Discarded) &&
        program.operand(user, 1) === used
      )
        add(user);
      return chain.size > MAX_CHAIN;
    });
  }
  return [...chain];
}

/** The uses of stores through the clients of ent and gorm/gen, in the code that people wrote. */
export function generatedOperations(r: Resolution, structs: Structs): Operation[] {
  const { program, types, heap } = r;
  return GENERATORS.flatMap(({ library, builder, runs }) => {
    const packages = new Set(
      program.named(Op.Import, program.intern(library)).map((at) => program.moduleOf(at).exports),
    );
    if (packages.size === 0) return [];
    return program.nodes(Op.Call).flatMap((call): Operation[] => {
      const method = program.spelling(call);
      if (!runs.test(method) || packages.has(program.moduleOf(call).exports)) return [];
      const [, model, kind = method] =
        types
          .typesOf(program.operand(call, 1))
          .flatMap((type) => heap.ancestry(type))
          .filter(
            (type) => program.op(type) === Op.This && packages.has(program.moduleOf(type).exports),
          )
          .map((type) => builder.exec(structs.nameOf(type)))
          .find(Boolean) ?? [];
      if (model === undefined) return [];
      const verb = (/^(?:create|update|delete|save)/.exec(kind.toLowerCase())?.[0] ??
        'read') as Verb;
      const chain = chainOf(r, call);
      const store = model.charAt(0).toUpperCase() + model.slice(1);
      const keys = chain.flatMap((at) => keysAt(r, at));
      // The last call of ent's chain takes only a context.
      const giving = kind === method ? [call] : chain.slice(1);
      const data = /read|delete/.test(verb) ? [] : giving.flatMap((at) => dataAt(r, at));
      const into = verb === 'read' ? [call] : [];
      return [{ call, site: call, verb, store, id: structs.idOf(store), keys, data, into }];
    });
  });
}
