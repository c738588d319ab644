import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Input } from '../resolve/call-graph.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Operation, Operations } from '../stores/operations.js';
import { tableKey, type Verb } from '../stores/sql.js';

const VERBS: readonly (readonly [RegExp, Verb])[] = [
  [/^(?:update(?:One|Many)?|find(?:One|ById)AndUpdate)$/, 'update'],
  [/^(?:destroy(?:One)?|delete(?:One|Many)|find(?:One|ById)And(?:Delete|Remove))$/, 'delete'],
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
  const where = program.intern('where');
  const found = program.nodes(Op.Call).flatMap((call): Operation[] => {
    const verb = VERBS.find(([name]) => name.test(program.spelling(call)))?.[1];
    const [, own, held] = (verb && MODEL.exec(program.text(program.operand(call, 1)))) ?? [];
    const store = own ?? held;
    const isOwn = calls.targets.get(call).some(({ kind }) => kind === 'direct');
    if (!verb || !store || isOwn || known.rows.has(call)) return [];
    const given = program.arguments(call);
    const options = given.findLast((at) => program.op(program.origin(at)) === Op.Object && constants.fieldValues(at, where).length > 0);
    const [key = NONE, ...rest] = verb === 'create' ? [NONE, ...given] : given;
    const keys: Input[] = [options === undefined ? { node: key, steps: [] } : { node: options, steps: [where] }];
    const [written] = options === undefined ? rest : given.filter((at) => at !== options);
    const data = written === undefined || verb === 'read' ? [] : [{ node: written, steps: [] }];
    return [{ call, site: call, verb, store, id: tableKey(store), keys, data }];
  });
  const isLookUp = ({ call, verb }: Operation): boolean =>
    verb === 'read' && program.spelling(call) !== 'find';
  const models = new Set([...found, ...known.all].filter(isLookUp).map(({ id }) => id));
  return new Map(found.filter(({ id }) => models.has(id)).map((one) => [one.call, one]));
}
