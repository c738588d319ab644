import { NONE, Op } from '@bug-hunter/code-index/internal';
import { Step } from '../program/steps.js';
import type { Input } from '../resolve/call-graph.js';
import type { Operation } from '../stores/operations.js';
import { readParameters } from '../stores/parameters.js';
import type { Call } from './calls.js';
import { readField } from './reading.js';
import { Names, isOwnerColumn } from './names.js';
import { CONTEXT, NOTHING, elementOf, leavesOf, originsOf, type Leaf, type Term } from './terms.js';
import { fillRecords, givenTo } from './typed/queries.js';
import type { Walk } from './walk.js';
import { UNKNOWN_STORE } from '../stores/names.js';

/** These throw where no record fits. */
const INSISTS = /^(?:a?get|one|scalar_one)$|Or(?:Throw|Fail)$|_or_404$/;
/** A job is no record. */
const ENQUEUES = /^(?:addBulk|delay|apply_async|send_task|enqueue|sendToQueue|publish)$/;
const RUNS_PREPARED = /^(?:run|get|all|iterate|bind)$/;

interface Given {
  keys: Leaf[];
  data: Leaf[];
}

function termAt(walk: Walk, { scope }: Call, { node, steps }: Input): Term {
  const { program } = walk.code.r;
  const into = (at: Term, step: number): Term =>
    step === Step.Element ? elementOf(at) : readField(walk, at, program.string(step), node);
  return steps.reduce(into, walk.valueOf(node, scope));
}

function leavesAt(walk: Walk, call: Call, inputs: readonly Input[]): Leaf[] {
  const { program } = walk.code.r;
  let column: string | undefined;
  return inputs.flatMap(({ node, steps }) => {
    const term = termAt(walk, call, { node, steps });
    const leaves = walk.ledger.leavesOf(term, column === undefined ? [] : [column]);
    // `where('id', id)` and `where('id', '=', id)`.
    const named =
      term.text ??
      (program.op(node) === Op.Member && term.all === 0n ? program.text(node) : undefined);
    column =
      named === undefined
        ? undefined
        : /^[\w.]+$/.test(named) && !/^(?:in|like|is)$/i.test(named)
          ? named
          : column;
    return leaves;
  });
}

/** What is bound to the parameters of an SQL statement, and what is written into its text. */
function boundTo(walk: Walk, { site, scope, values, keywords }: Call, operation: Operation): Given {
  const { program, constants } = walk.code.r;
  const isPrepared = site !== operation.call;
  const written = program.argument(operation.call, 0);
  const wrapped = program.origin(written);
  const node =
    program.isCall(wrapped) && program.spelling(wrapped) === 'text'
      ? program.argument(wrapped, 0)
      : written;
  const isTag = program.op(node) === Op.Array;
  const text = (isTag ? program.operands(node) : [node])
    .map((part) => constants.template(part))
    .join('?');
  const bound = (isPrepared ? values : values.slice(1)).filter(({ closure }) => !closure);
  const [list = keywords, second] = bound;
  const isSpread = isTag || second !== undefined || !list.fields;
  const found: Given = { keys: leavesOf(isTag ? NOTHING : walk.valueOf(node, scope)), data: [] };
  const met = new Set<Term>();
  for (const { parameter, column, isFilter } of readParameters(text)) {
    const term =
      isSpread && /^\d/.test(parameter)
        ? (bound[Number(parameter)] ?? NOTHING)
        : readField(walk, list, parameter, site);
    met.add(term);
    (isFilter ? found.keys : found.data).push(...leavesOf(term, column ? [column] : []));
  }
  // A statement that is built step by step has more parameters than its text shows.
  const rest = (isSpread ? bound : [...(list.fields?.values() ?? [])]).filter(
    (term) => !met.has(term),
  );
  (operation.verb === 'create' ? found.data : found.keys).push(
    ...rest.flatMap((term) => leavesOf(term)),
  );
  return found;
}

function operationAt({ code, calls }: Walk, { site, name }: Call): Operation | undefined {
  const { program, constants } = code.r;
  const maker = RUNS_PREPARED.test(name) ? constants.definition(program.operand(site, 1)) : NONE;
  const isPrepared = program.spelling(maker) === 'prepare';
  const all = code.operationsAt.get(isPrepared ? maker : name === 'prepare' ? NONE : site);
  const running = all.filter((one) => one.site === one.call || calls.includes(one.site));
  return (
    running.find(({ verb }) => verb !== 'read') ??
    running[0] ??
    (all[0] && { ...all[0], id: UNKNOWN_STORE, store: UNKNOWN_STORE })
  );
}

/** `{ where: { isPublic: true } }` keeps to the records that are there for everyone, and a filter by an owner to that one's. */
function asksOpenness({ fields, is }: Term, depth: number = 4): boolean {
  if (!fields || is || depth === 0) return false;
  return [...fields].some(
    ([name, field]) =>
      Names.openness.test(name) ||
      Names.openness.test(field.text ?? '') ||
      (field.all === 0n && !field.fields && isOwnerColumn(name)) ||
      (!/^(?:select|include|orderBy)$/.test(name) && asksOpenness(field, depth - 1)),
  );
}

/** The result of a call that uses a store. Its filter ties what it holds to each other. */
export function useStore(walk: Walk, call: Call): Term | undefined {
  const operation = operationAt(walk, call) ?? walk.code.likely.get(call.site);
  const isJob = ENQUEUES.test(call.name) || (call.name === 'add' && operation?.verb === 'create');
  if (!operation || isJob) return undefined;
  const { ledger } = walk;
  const { program, constants } = walk.code.r;
  const { isTyped } = walk.code.r.language;
  const { keys, data } = isTyped
    ? givenTo(walk, call, operation)
    : operation.isStatement
      ? boundTo(walk, call, operation)
      : { keys: leavesAt(walk, call, operation.keys), data: leavesAt(walk, call, operation.data) };
  const isOfOpen = operation.keys.some(
    (key) =>
      Names.openness.test(key.column ?? '') ||
      asksOpenness(termAt(walk, call, key)) ||
      walk.code.namesOpenness(key.node),
  );
  const receiver = (call.self.is ? 0n : call.self.all) | (isOfOpen ? CONTEXT : 0n);
  const filter = ledger.meet([receiver, ...keys.map(({ term }) => term.all)], call.site, true);
  ledger.filtered |= filter;
  if (operation.verb !== 'read' || INSISTS.test(call.name))
    ledger.tested |= filter & ledger.verdicts;
  const isEmpty = (input: Input): boolean =>
    termAt(walk, call, input).fields?.size === 0 ||
    (input.steps.length > 0 && termAt(walk, call, input) === NOTHING);
  const text = operation.isStatement
    ? constants.template(program.argument(operation.call, 0))
    : operation.text;
  const hasFilter =
    (text === undefined ? !operation.keys.every(isEmpty) : /\bwhere\b/i.test(text)) ||
    (isTyped && (receiver !== 0n || keys.length > 0));
  const saved = data.reduce((sum, { term }) => sum | originsOf(term), 0n);
  const result = ledger.use(
    { operation, calls: [...walk.calls], hasFilter, keys, data, receiver },
    filter | (operation.verb === 'create' ? saved : 0n),
  );
  if (operation.verb !== 'read') walk.lapses.wentOn(call.site);
  fillRecords(walk, call, operation, result);
  // A driver hands its callback the error, and then the rows.
  for (const { closure } of call.values)
    if (closure && walk.mayRun(closure.fn))
      walk.call(closure.fn, closure.outer, { values: [NOTHING, result] });
  return result;
}
