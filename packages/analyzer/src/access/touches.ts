import { NONE } from '@bug-hunter/code-index/internal';
import { Words } from '../map/access/words.js';
import { UNKNOWN_STORE } from '../stores/names.js';
import type { Operation } from '../stores/operations.js';
import { Standing, columnOf, isPerson, type Cell, type Tie } from './cells.js';
import type { Meeting, Ties, Use } from './ledger.js';
import { Names } from './names.js';
import { CALLER, CONTEXT, type Leaf, type Origins } from './terms.js';
import type { Walk } from './walk.js';

/** What a route does to one store, at one place. */
export interface Touch {
  operation: Operation;
  /** The calls that lead to it, outermost first. */
  calls: readonly number[];
  keys: readonly Cell[];
  data: readonly Cell[];
  /** What keeps it to the records of the caller or of its tenant. */
  scope: Tie;
  /** It has a filter of any kind. */
  isFiltered: boolean;
  /** It works on a record that an earlier use has picked. */
  follows: boolean;
  /** It makes a new record. */
  adds: boolean;
  /** It writes, or the route writes to the record that it finds. */
  changes: boolean;
  /** What it finds goes into the answer. */
  isShown: boolean;
  /** What it finds goes into a write that does not name the caller. */
  feeds: boolean;
  /** The request has a say in it, or it stands in or next to the handler. */
  isMeant: boolean;
  /** Its filter or its data rests on the caller. */
  isOwn: boolean;
  /** Its filter, or what it adds, names the caller as a person. */
  isPersonal: boolean;
  /** It is given all of a body, whatever fields that has. */
  takesAll: boolean;
}

/** The handler calls a service, and that a repository. */
const NEAR = 3;
/** A request with such a method changes the record at its path, in whatever way. */
const CHANGING = /^(?:PUT|PATCH|DELETE)$/;

const sumOf = (leaves: readonly Leaf[]): Origins =>
  leaves.reduce((all, { term }) => all | term.all, 0n);

/** Whether no request takes both ways, by a choice that is not about the caller. */
function areApart(
  { code, ofCaller }: Walk,
  one: readonly number[],
  other: readonly number[],
): boolean {
  const { program } = code.r;
  const at = one.findIndex((node, depth) => node !== other[depth]);
  const [a = NONE, b = NONE] = [one[at], other[at]];
  const split =
    a !== NONE && program.owner(a) === program.owner(b) ? code.branches.splitOf(a, b) : NONE;
  return split !== NONE && !ofCaller.has(split);
}

/** A check may follow a read. After a write it counts only if it refuses, which a transaction may undo. */
function appliesTo(walk: Walk, { operation, bit, calls }: Use, check: Meeting): boolean {
  const isLate =
    operation.verb !== 'read' && check.bit > bit && (check.bit & walk.ledger.demanded) === 0n;
  return !isLate && !areApart(walk, check.way, calls);
}

/** A write, with what picks its record and all that it is given. */
interface Write {
  id: string;
  target: Origins;
  given: Origins;
}

function writeOf({ operation: { id, verb }, receiver, keys, data }: Use): Write {
  const target = receiver | sumOf(keys) | (verb === 'save' ? sumOf(data) : 0n);
  return { id, target, given: sumOf(keys) | sumOf(data) };
}

/** Says of each use what ties it to the caller, and what becomes of its records. Ask once the request has ended. */
export function touchesOf(walk: Walk, uses: readonly Use[]): Touch[] {
  const { ledger, entrance } = walk;
  const ofRecords = uses.filter(({ operation }) => !operation.isKeyed);
  if (ofRecords.length === 0) return [];
  const writes = ofRecords.filter(({ operation }) => operation.verb !== 'read').map(writeOf);
  const found = ledger.uses.reduce((all, { bit }) => all | bit, 0n);
  const tiesOf = (applies?: (meeting: Meeting) => boolean): { sure: Ties; any: Ties } => ({
    sure: ledger.ties(true, applies),
    any: ledger.ties(false, applies),
  });
  const inTheEnd = tiesOf();
  // `DELETE /notes/{id}/star` leaves the note as it is.
  const isOfPart = entrance.method === 'DELETE' && !/\}\/?$/.test(entrance.path.text);
  const addressed = isOfPart ? undefined : entrance.path.placeholders.at(-1)?.name;

  const touchOf = (use: Use): Touch => {
    const { operation, calls, bit } = use;
    const { id, verb } = operation;
    const applies = (check: Meeting): boolean => appliesTo(walk, use, check);
    const hasInput = ((sumOf(use.keys) | sumOf(use.data) | use.receiver) & ledger.inputs) !== 0n;
    const standing = new Standing(
      walk,
      use,
      !hasInput || ledger.meetings.every(applies) ? inTheEnd : tiesOf(applies),
    );
    const { filter } = standing;
    const [keys, data] = [standing.cells(use.keys, filter), standing.cells(use.data, 0n)];
    const follows = (filter & found) !== 0n;
    const isWritten = writes.some(
      (one) => (one.id === id || one.id === UNKNOWN_STORE) && (one.target & bit) !== 0n,
    );
    const isAddressed = keys.some(
      ({ input, names }) => input && input.name === addressed && names === id,
    );
    // Signing a request in stamps the key that it came with.
    const isStamp = !hasInput && verb !== 'create' && verb !== 'delete' && Words.sessions.test(id);
    const isWhole = (leaf: Leaf): boolean =>
      columnOf(leaf) === '' && !leaf.path.includes('') && (leaf.term.own & ledger.inputs) !== 0n;
    return {
      ...{ operation, calls, keys, data, follows },
      scope: standing.tieOf(filter),
      isFiltered: use.hasFilter,
      adds: verb === 'create' || (verb === 'save' && keys.length === 0 && !follows),
      changes:
        verb !== 'read' || isWritten || (isAddressed && CHANGING.test(entrance.method ?? '')),
      isShown: (bit & ledger.shown) !== 0n,
      feeds: writes.some(
        (one) => (one.given & (bit | CALLER)) === bit && !Names.aside.test(one.id),
      ),
      isMeant: (hasInput || calls.length <= NEAR) && !Names.aside.test(id) && !isStamp,
      isOwn: ((filter | sumOf(use.data)) & (CALLER | CONTEXT)) !== 0n,
      isPersonal: (keys.length > 0 || follows ? keys : data).some((cell) => isPerson(cell, id)),
      takesAll: !operation.isStatement && operation.text === undefined && use.data.some(isWhole),
    };
  };
  return ofRecords.filter(({ operation }) => operation.store !== UNKNOWN_STORE).map(touchOf);
}
