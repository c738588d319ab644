import { NONE } from '@bug-hunter/code-index/internal';
import { Step } from '../../program/steps.js';
import type { Given, Operation } from '../../stores/operation.js';
import { columnKey } from '../../stores/sql.js';
import type { Call } from '../calls.js';
import { readField } from '../reading.js';
import { elementOf, madeOf, type Leaf, type Term } from '../terms.js';
import type { Walk } from '../walk.js';
import { fill } from './filling.js';
import { fieldsOf } from './structs.js';

const MAX_CHAIN = 20;

function termOf(walk: Walk, { scope }: Call, { node, steps }: Given): Term {
  const { program } = walk.code.r;
  const into = (at: Term, step: number): Term =>
    step === Step.Element ? elementOf(at) : readField(walk, at, program.string(step), node);
  return steps.reduce(into, walk.valueOf(node, scope));
}

/** The columns that a chain of calls leaves out of a write. */
function omitted({ code: { r } }: Walk, site: number): string[] {
  const { program, constants } = r;
  const names: string[] = [];
  let at = program.origin(program.operand(site, 1));
  for (let count = 0; program.isCall(at) && count < MAX_CHAIN; count++) {
    if (/^(?:Omit|ExcludeColumn)$/.test(program.spelling(at)))
      names.push(...program.arguments(at).flatMap((one) => constants.text(one)?.split(',') ?? []));
    at = program.origin(program.operand(at, 1));
  }
  return names;
}

/** What a query is given, column by column. */
export function givenTo(
  walk: Walk,
  call: Call,
  operation: Operation,
): { keys: Leaf[]; data: Leaf[] } {
  const leavesAt = (given: Given): Leaf[] => {
    // A list that is spread gives a value for each placeholder.
    const steps = given.steps.at(-1) === Step.Element ? given.steps.slice(0, -1) : given.steps;
    const term = termOf(walk, call, { ...given, steps });
    return walk.ledger.leavesOf(term, given.column ? [given.column] : []);
  };
  const listed = operation.columns?.map(columnKey);
  const written = (given: Given): Leaf[] => {
    const unstored = fieldsOf(walk.code.r, termOf(walk, call, given).type ?? NONE)
      .filter(({ isStored }) => !isStored)
      .map(({ name }) => name);
    const left = [...unstored, ...omitted(walk, call.site)].map(columnKey);
    return leavesAt(given).filter(({ path: [name] }) => {
      if (given.column !== undefined) return true;
      if (name === undefined) return !listed;
      return !left.includes(columnKey(name)) && (listed?.includes(columnKey(name)) ?? true);
    });
  };
  return { keys: operation.keys.flatMap(leavesAt), data: operation.data.flatMap(written) };
}

/** Puts what a query has found into the values that it is given for that. */
export function fillRecords(walk: Walk, call: Call, operation: Operation, found: Term): void {
  const { into = [], site } = operation;
  // A new record gets its key from the store.
  for (const given of operation.verb === 'create' ? operation.data : []) {
    const { fields, is } = termOf(walk, call, given);
    for (const name of (!is && fields?.keys()) || [])
      if (/^id$/i.test(name)) fields?.set(name, madeOf(found.all));
  }
  // A wrapper's caller names the record, and the wrapper hands it on.
  const records =
    site === operation.call
      ? into.map((node) => walk.valueOf(node, call.scope))
      : call.values.slice(0, into.length);
  for (const record of records) {
    // What was in it has chosen the row.
    if (!record.is) record.fields?.clear();
    fill(walk, record, madeOf(found.all), call.site);
  }
}
