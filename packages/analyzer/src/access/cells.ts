import { tableKey } from '../stores/sql.js';
import type { Field, Ties, Use } from './ledger.js';
import { Names, isIdentifier, namedBy } from './names.js';
import { CALLER, type Leaf, type Origins } from './terms.js';
import type { Walk } from './walk.js';

/** `sure`: the check at `node` ties it to the caller. `maybe`: code that was not read might. */
export type Tie = { is: 'sure'; node: number } | { is: 'maybe' | 'none' };

/** An input, or the caller, in a column of a filter or of a record. */
export interface Cell {
  /** Empty where the call does not show it, as for a primary key. */
  column: string;
  /** Nothing for the caller, and for what is found by it or by a tied input. */
  input: Pick<Field, 'name' | 'node'> | undefined;
  /** What kind of record it is the identifier of, if it is one. */
  names: string | undefined;
  tie: Tie;
  /** The column is the store's own, and not that of a relation. */
  isDirect: boolean;
  /** It is the caller, or a field of the caller. */
  isCaller: boolean;
  /** It is the caller's own, unless the request names another. */
  isOverride: boolean;
  /** Some branch rests on it. */
  isTested: boolean;
  /** Some code looks at its own value, other than to refuse a false one. */
  isExamined: boolean;
}

/** Beside an id, a path may name a record by one of these. */
const NAMES_ONE = /slug|name|alias|number|handle/i;
const OPERATOR = /^(?:\d*|not|\$\w+|in|equals?|eq|is|some|every|and|or|where|connect|set)$/i;

const namesOf = ({ path }: Leaf): string[] => path.filter((name) => !OPERATOR.test(name));

/** `user_id` for `{ user: { id: { in: … } } }`. */
export function columnOf(leaf: Leaf): string {
  const [last = '', holder] = namesOf(leaf).reverse();
  const own = last
    .slice(last.lastIndexOf('.') + 1)
    .replace(/__(?:in|exact)$/, '')
    .replace('__', '_');
  return holder !== undefined && isIdentifier(own) && !namedBy(own) ? `${holder}_${own}` : own;
}

/** Whether it is the caller as a person, and not the caller's tenant. */
export function isPerson({ isCaller, names, column }: Cell, store: string): boolean {
  const isKey = column === '' || isIdentifier(column) || /mail|name/i.test(column);
  return isCaller && Names.person.test(names ?? (isKey ? store : tableKey(column)));
}

/** How the checks of a request stand for one use of a store. */
export class Standing {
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

  tieOf(origins: Origins): Tie {
    const { sure, any } = this.ties;
    if ((origins & sure.all) === 0n) return { is: (origins & any.all) === 0n ? 'none' : 'maybe' };
    const [tied] = (origins & CALLER) === 0n ? this.walk.ledger.fieldsIn(origins & sure.all) : [];
    return { is: 'sure', node: sure.at.get(tied?.bit ?? 0n) ?? this.use.operation.site };
  }

  /** An input is tied by what stands `beside` it, too. */
  cells(leaves: readonly Leaf[], beside: Origins): Cell[] {
    const { ledger } = this.walk;
    // "If it was sent, the caller must be an administrator."
    const heedsRights = ledger.rights.some(({ bit }) => (bit & ledger.tested) !== 0n);
    const examined = ledger.examined | (heedsRights ? ledger.probed : 0n);
    return leaves.flatMap((leaf): Cell[] => {
      const { own, all } = leaf.term;
      const column = columnOf(leaf);
      const inputs = ledger.fieldsIn(ledger.named(own));
      const common = {
        column,
        isDirect: namesOf(leaf).length === 1,
        isCaller: (own & CALLER) !== 0n && inputs.length === 0,
        isOverride: (own & CALLER) !== 0n && inputs.length > 0,
        isTested: (own & ledger.tested) !== 0n,
        isExamined: (own & examined) !== 0n,
      };
      if (inputs.length > 0)
        return inputs.map(({ name, node, bit }) => ({
          ...common,
          input: { name, node },
          names: this.kindOf(name, column),
          tie: this.tieOf(bit | beside),
        }));
      const tie = this.tieOf(all);
      return tie.is === 'sure'
        ? [{ ...common, input: undefined, names: namedBy(column), tie }]
        : [];
    });
  }

  private kindOf(input: string, column: string): string | undefined {
    const { id, isStatement } = this.use.operation;
    const isInPath = this.walk.entrance.path.placeholders.some(({ name }) => name === input);
    if (isIdentifier(column)) return (column === 'uid' ? undefined : namedBy(column)) ?? id;
    if (!isIdentifier(input))
      return isInPath && (column === '' || NAMES_ONE.test(column)) ? id : undefined;
    if (column === '') return (isStatement ? namedBy(input) : undefined) ?? id;
    // A column such as `author` holds the key of another table.
    return tableKey(column);
  }
}
