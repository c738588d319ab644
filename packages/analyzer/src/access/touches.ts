import { NONE } from '@bug-hunter/code-index/internal';
import { UNKNOWN_STORE } from '../stores/names.js';
import type { Operation } from '../stores/operations.js';
import { tableKey } from '../stores/sql.js';
import type { Field, Meeting, Ties, Use } from './ledger.js';
import { Names, isIdentifier, namedBy } from './names.js';
import { CALLER, CONTEXT, type Leaf, type Origins } from './terms.js';
import type { Walk } from './walk.js';

/** An input, or the caller, in a column of a filter or of a record. */
export interface Cell {
  column: string;
  /** Nothing for the caller, and for what is found by it or by a tied input. */
  input: Pick<Field, 'name' | 'node'> | undefined;
  /** The column is the store's own, and not that of a relation. */
  isDirect: boolean;
  /** It is the caller, or a field of the caller. */
  isCaller: boolean;
  /** What kind of record it is the identifier of, if it is one. */
  names: string | undefined;
  /** It is the caller's own, unless the request names another. */
  isOverride: boolean;
  /** Some branch rests on it. */
  isTested: boolean;
  /** `sure`: a check ties it to the caller. `maybe`: code that was not read might. */
  tie: { is: 'sure'; node: number } | { is: 'maybe' | 'none'; dbg?: number };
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
  /** What it finds goes into a write that does not name the caller. */
  feeds: boolean;
  /** The request has a say in it, or it stands in or next to the handler. */
  isMeant: boolean;
  /** Its filter, or what it adds, names the caller as a person. */
  isPersonal: boolean;
  /** It is given all of a body, whatever fields that has. */
  takesAll: boolean;
  /** It has a filter of any kind. */
  isFiltered: boolean;
  /** It works on a record that an earlier use has picked. */
  follows: boolean;
}

/** The handler calls a service, and that a repository. */
const NEAR = 3;
/** Beside an id, a path may name a record by one of these. */
const NAMES_ONE = /slug|name|alias|number|handle/i;
/** A request with such a method changes the record at its path, in whatever way. */
const CHANGING = /^(?:PUT|PATCH|DELETE)$/;
const OPERATOR = /^(?:\d*|not|\$\w+|in|equals?|eq|is|some|every|and|or|where|connect|set)$/i;

/** `user_id` for `{ user: { id: { in: … } } }`. */
function columnOf({ path }: Leaf): string {
  const [last = '', holder] = path.filter((name) => !OPERATOR.test(name)).reverse();
  const own = last
    .slice(last.lastIndexOf('.') + 1)
    .replace(/__(?:in|exact)$/, '')
    .replace('__', '_');
  return holder !== undefined && isIdentifier(own) && !namedBy(own) ? `${holder}_${own}` : own;
}

const sumOf = (leaves: readonly Leaf[]): Origins =>
  leaves.reduce((all, { term }) => all | term.all, 0n);

/** What kind of record an input in a column stands for, if it is an identifier. */
function kindOf(
  { entrance }: Walk,
  { operation }: Use,
  name: string,
  column: string,
): string | undefined {
  const isInPath = entrance.path.placeholders.some((one) => one.name === name);
  if (
    !isIdentifier(name) &&
    !isIdentifier(column) &&
    !(isInPath && (column === '' || NAMES_ONE.test(column)))
  )
    return undefined;
  if (column === '') return (operation.isStatement ? namedBy(name) : undefined) ?? operation.id;
  if (isIdentifier(column)) return (column === 'uid' ? undefined : namedBy(column)) ?? operation.id;
  // A column such as `author` holds the key of another table.
  return isIdentifier(name) ? tableKey(column) : operation.id;
}

/** How the checks of a request stand for one use of a store. */
class Standing {
  /** What its filter is made of. In `id ?? user.id` the caller is only the default, and is left out. */
  readonly filter: Origins;

  constructor(
    private readonly walk: Walk,
    private readonly use: Use,
    private readonly ties: { sure: Ties; any: Ties },
  ) {
    this.filter = use.keys.reduce((all, { term }) => {
      const inputs = term.own & walk.ledger.inputs;
      return all | (inputs === 0n ? term.all : inputs);
    }, use.receiver);
  }

  tieOf(origins: Origins): Cell['tie'] {
    const { sure, any } = this.ties;
    if ((origins & sure.all) === 0n)
      return {
        is: (origins & any.all) === 0n ? 'none' : 'maybe',
        dbg: any.at.get(this.walk.ledger.fieldsIn(origins & any.all)[0]?.bit ?? 0n),
      };
    const [tied] = (origins & CALLER) === 0n ? this.walk.ledger.fieldsIn(origins & sure.all) : [];
    return { is: 'sure', node: sure.at.get(tied?.bit ?? 0n) ?? this.use.operation.site };
  }

  /** A key is tied by the other keys beside it, too. */
  cells(leaves: readonly Leaf[], beside: Origins): Cell[] {
    const { ledger } = this.walk;
    return leaves.flatMap((leaf): Cell[] => {
      const { own, all } = leaf.term;
      const column = columnOf(leaf);
      const isDirect = leaf.path.filter((name) => !OPERATOR.test(name)).length === 1;
      const common = {
        column,
        isDirect,
        isOverride: (own & CALLER) !== 0n,
        isTested: (own & ledger.tested) !== 0n,
      };
      const inputs = ledger.fieldsIn(own).filter(({ name }) => name !== '');
      const tie = this.tieOf(all);
      if (inputs.length === 0)
        return tie.is === 'sure'
          ? [
              {
                ...common,
                input: undefined,
                names: namedBy(column),
                tie,
                isCaller: (own & CALLER) !== 0n,
              },
            ]
          : [];
      return inputs.map(({ name, node, bit }) => ({
        ...common,
        input: { name, node },
        isCaller: false,
        names: kindOf(this.walk, this.use, name, column),
        tie: this.tieOf(bit | beside),
      }));
    });
  }
}

/** Whether no request takes both ways, by a choice that is not about the caller. */
function areApart(
  { code, ofCaller }: Walk,
  one: readonly number[],
  other: readonly number[],
): boolean {
  const { program } = code.r;
  const at = one.findIndex((node, depth) => node !== other[depth]);
  const [a = NONE, b = NONE] = [one[at], other[at]];
  const split = a !== NONE && program.owner(a) === program.owner(b) ? code.splitOf(a, b) : NONE;
  return split !== NONE && !ofCaller.has(split);
}

export function touchesOf(walk: Walk, uses: readonly Use[]): Touch[] {
  const { ledger, entrance } = walk;
  const kept = uses.filter(
    ({ operation }) => !operation.isKeyed && operation.store !== UNKNOWN_STORE,
  );
  if (kept.length === 0) return [];
  const writes = uses.filter(({ operation }) => operation.verb !== 'read' && !operation.isKeyed);
  const found = ledger.uses.reduce((all, { bit }) => all | bit, 0n);
  const tiesOf = (applies?: (meeting: Meeting) => boolean): { sure: Ties; any: Ties } => ({
    sure: ledger.ties(true, applies),
    any: ledger.ties(false, applies),
  });
  const inTheEnd = tiesOf();
  return kept.map((use) => {
    const { operation, calls, keys, data, bit } = use;
    const isWrite = operation.verb !== 'read';
    // A check may follow a read, but what is written is done.
    // Only one that refuses may yet undo it, in a transaction.
    const applies = (one: Meeting): boolean =>
      !(isWrite && one.bit > bit && (one.bit & ledger.demanded) === 0n) &&
      !areApart(walk, one.way, calls);
    const matters = (sumOf(keys) | sumOf(data) | use.receiver) & ledger.inputs;
    const standing = new Standing(
      walk,
      use,
      matters === 0n || ledger.meetings.every(applies) ? inTheEnd : tiesOf(applies),
    );
    const { filter } = standing;
    const isWrittenBy = ({ operation: { id, verb }, ...write }: Use): boolean =>
      (id === operation.id || id === UNKNOWN_STORE) &&
      ((write.receiver | sumOf(write.keys) | (verb === 'save' ? sumOf(write.data) : 0n)) & bit) !==
        0n;
    const cells = { keys: standing.cells(keys, filter), data: standing.cells(data, 0n) };
    const isAddressed = ({ input, names }: Cell): boolean =>
      names === operation.id &&
      input?.name === entrance.path.placeholders.at(-1)?.name &&
      input !== undefined;
    const isPerson = ({ isCaller, names, column }: Cell): boolean =>
      isCaller &&
      Names.person.test(
        names ??
          (column === '' || isIdentifier(column) || /mail|name/i.test(column)
            ? operation.id
            : tableKey(column)),
      );
    return {
      operation,
      calls,
      ...cells,
      isMeant: (matters !== 0n || calls.length <= NEAR) && !Names.aside.test(operation.id),
      isPersonal: (cells.keys.length > 0 || (filter & found) !== 0n ? cells.keys : cells.data).some(
        isPerson,
      ),
      scope: standing.tieOf(filter),
      isOwn: ((filter | sumOf(data)) & (CALLER | CONTEXT)) !== 0n,
      changes:
        isWrite ||
        writes.some(isWrittenBy) ||
        (CHANGING.test(entrance.method ?? '') && cells.keys.some(isAddressed)),
      isShown: (bit & ledger.shown) !== 0n,
      feeds: writes.some(
        (one) =>
          ((sumOf(one.keys) | sumOf(one.data)) & bit) !== 0n &&
          !Names.aside.test(one.operation.id) &&
          ((sumOf(one.keys) | sumOf(one.data)) & CALLER) === 0n,
      ),
      takesAll:
        !operation.isStatement &&
        data.some(
          (leaf) =>
            columnOf(leaf) === '' &&
            !leaf.path.includes('') &&
            (leaf.term.own & ledger.inputs) !== 0n,
        ),
      isFiltered: use.hasFilter,
      follows: (filter & found) !== 0n,
    };
  });
}

/** Whether it makes a new record. */
export function adds({ operation: { verb }, keys, follows }: Touch): boolean {
  return verb === 'create' || (verb === 'save' && keys.length === 0 && !follows);
}
