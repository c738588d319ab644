import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Input } from '../resolve/call-graph.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Operation, Operations } from '../stores/operations.js';
import { tableKey, type Verb } from '../stores/sql.js';

const VERBS: readonly (readonly [RegExp, Verb])[] = [
  [/^(?:update(?:One|Many)?|find(?:One|ById)AndUpdate)$/, 'update'],
  [/^(?:destroy(?:One)?|delete(?:One|Many)?|find(?:One|ById)And(?:Delete|Remove))$/, 'delete'],
  [/^(?:find(?:One|All|ById|Unique|First|Many)?(?:By)?(?:Or(?:Fail|Throw))?)$/, 'read'],
  [/^create$/, 'create'],
];
const MODEL = /^([A-Z][a-z]\w*?)(?:Model)?$|^(\w+)(?:Model|Repo|Repository)$/;

/**
 * The calls that read like those of a model whose library was not found, as when models are loaded
 * from a folder. A name counts as a model's once a record is looked for by it.
 */
export function likelyOperations(r: Resolution, known: Operations): Map<number, Operation> {
  const { program, calls, constants } = r;
  const [where, data] = [program.intern('where'), program.intern('data')];
  const found = program.nodes(Op.Call).flatMap((call): Operation[] => {
    const verb = VERBS.find(([name]) => name.test(program.spelling(call)))?.[1];
    const receiver = program.operand(call, 1);
    const [, own, held] = (verb && MODEL.exec(program.text(receiver))) ?? [];
    const given = verb ? program.arguments(call) : [];
    const has = (at: number, field: number): boolean =>
      program.op(program.origin(at)) === Op.Object && constants.fieldValues(at, field).length > 0;
    const options = given.findLast((at) => has(at, where));
    // Prisma has a field for each model, and takes one object.
    const isPrisma =
      program.op(receiver) === Op.Member &&
      given.length === 1 &&
      !own &&
      !held &&
      (options !== undefined || has(given[0] ?? NONE, data));
    const store = own ?? held ?? (isPrisma ? program.text(receiver) : undefined);
    const isOwn = calls.targets.get(call).some(({ kind }) => kind === 'direct');
    if (
      !verb ||
      !store ||
      isOwn ||
      known.rows.has(call) ||
      (program.spelling(call) === 'delete' && !isPrisma)
    )
      return [];
    const [key = NONE, ...rest] = verb === 'create' ? [NONE, ...given] : given;
    const keys: Input[] = [
      options === undefined ? { node: key, steps: [] } : { node: options, steps: [where] },
    ];
    const [node] = isPrisma
      ? given
      : options === undefined
        ? rest
        : given.filter((at) => at !== options);
    const written =
      node === undefined || verb === 'read' ? [] : [{ node, steps: isPrisma ? [data] : [] }];
    return [{ call, site: call, verb, store, id: tableKey(store), keys, data: written }];
  });
  const isLookUp = ({ call, verb }: Operation): boolean =>
    verb === 'read' && program.spelling(call) !== 'find';
  const models = new Set([...found, ...known.all].filter(isLookUp).map(({ id }) => id));
  return new Map(found.filter(({ id }) => models.has(id)).map((one) => [one.call, one]));
}
