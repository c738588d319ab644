import { UNKNOWN_STORE } from '../stores/names.js';
import type { Operation } from '../stores/operations.js';
import { tableKey } from '../stores/sql.js';
import type { Field, Ties, Use } from './ledger.js';
import { isIdentifier, namedBy } from './names.js';
import { CALLER, CONTEXT, type Leaf, type Origins } from './terms.js';
import type { Walk } from './walk.js';

/** An input, or the caller, in a column of a filter or of a record. */
export interface Cell {
  column: string;
  /** Nothing for the caller, and for what is found by it. */
  input: Pick<Field, 'name' | 'node'> | undefined;
  /** What kind of record it is the identifier of, if it is one. */
  names: string | undefined;
  /** It is the caller's own, unless the request names another. */
  isOverride: boolean;
  /** Some branch rests on it. */
  isTested: boolean;
  /** `sure`: a check ties it to the caller. `maybe`: code that was not read might. */
  tie: { is: 'sure'; node: number } | { is: 'maybe' | 'none' };
}

/** What a route does to one store, at one place. */
export interface Touch {
  operation: Operation;
  calls: readonly number[];
  keys: readonly Cell[];
  data: readonly Cell[];
  /** What keeps it to the records of the caller or of its tenant. */
  scope: Cell['tie'];
  /** Its filter or its data holds the caller itself. */
  isOwn: boolean;
  /** It writes, or the route writes to the record that it finds. */
  changes: boolean;
  /** What it finds goes into the answer. */
  isShown: boolean;
  /** It works on a record that an earlier use has picked. */
  follows: boolean;
}

const OPERATOR = /^(?:\d*|\$\w+|in|equals?|eq|is|some|every|and|or|where|connect|set)$/i;

/** `user_id` for `{ user: { id: { in: … } } }`. */
function columnOf({ path }: Leaf): string {
  const [last = '', holder] = path.filter((name) => !OPERATOR.test(name)).reverse();
  const own = last.slice(last.lastIndexOf('.') + 1).replace(/__(?:in|exact)$/, '').replace('__', '_');
  return holder !== undefined && isIdentifier(own) && !namedBy(own) ? `${holder}_${own}` : own;
}

export function touchesOf(
  { ledger, entrance }: Walk,
  uses: readonly Use[],
  ties: { sure: Ties; any: Ties },
): Touch[] {
  const sum = (leaves: readonly Leaf[]): Origins => leaves.reduce((all, { term }) => all | term.all, 0n);
  const tieOf = (origins: Origins, site: number): Cell['tie'] => {
    const tied = ledger.fieldsIn(origins & ties.sure.all)[0];
    if ((origins & ties.sure.all) !== 0n) return { is: 'sure', node: ties.sure.at.get(tied?.bit ?? 0n) ?? site };
    return { is: (origins & ties.any.all) === 0n ? 'none' : 'maybe' };
  };
  const cellsOf = (leaves: readonly Leaf[], { operation }: Use): Cell[] =>
    leaves.flatMap((leaf): Cell[] => {
      const { own, all } = leaf.term;
      const column = columnOf(leaf);
      const common = { column, isOverride: (own & CALLER) !== 0n, isTested: (own & ledger.tested) !== 0n };
      const inputs = ledger.fieldsIn(own).filter(({ name }) => name !== '');
      if (inputs.length === 0 && (all & CALLER) !== 0n)
        return [{ ...common, input: undefined, names: namedBy(column), tie: tieOf(CALLER, operation.site) }];
      return inputs.map(({ name, node, bit }) => {
        const isInPath = entrance.path.placeholders.some((one) => one.name === name);
        const isKey = isIdentifier(name) || isIdentifier(column) || isInPath;
        const isOwnKey = column === '' || isIdentifier(column);
        const names = namedBy(column) ?? (isOwnKey ? (column === '' ? namedBy(name) : undefined) : isIdentifier(name) ? tableKey(column) : undefined) ?? operation.id;
        return { ...common, input: { name, node }, names: isKey ? names : undefined, tie: tieOf(bit, operation.site) };
      });
    });
  const written = uses
    .filter(({ operation }) => operation.verb !== 'read' && !operation.isKeyed)
    .map((use) => ({ id: use.operation.id, from: use.receiver | sum(use.keys) | (use.operation.verb === 'save' ? sum(use.data) : 0n) }));
  const found = uses.reduce((all, { bit }) => all | bit, 0n);
  return uses
    .filter(({ operation }) => !operation.isKeyed && operation.store !== UNKNOWN_STORE)
    .map((use) => {
      const { operation, calls, keys, data, receiver, bit } = use;
      const filter = receiver | sum(keys);
      const inputs = keys.reduce((all, { term }) => all | term.own, 0n) & ledger.inputs;
      // In `id ?? user.id` the caller is only the default.
      const others = keys.reduce((all, { term }) => all | ((term.own & inputs) === 0n ? term.all : term.own & inputs), receiver);
      return {
        operation,
        calls,
        keys: cellsOf(keys, use),
        data: cellsOf(data, use),
        scope: tieOf(others, operation.site),
        isOwn: ((others | sum(data)) & (CALLER | CONTEXT)) !== 0n,
        changes: operation.verb !== 'read' || written.some(({ from, id }) => (from & bit) !== 0n && (id === operation.id || id === UNKNOWN_STORE)),
        isShown: (bit & ledger.shown) !== 0n,
        follows: (filter & found) !== 0n,
      };
    });
}
