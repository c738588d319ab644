import { memoized, remember } from '@bug-hunter/contracts/internal';
import { Words } from '../map/access/words.js';
import type { Operation } from '../stores/operations.js';
import { Names, isIdentifier, isSecret } from './names.js';
import {
  CALLER,
  CONTEXT,
  NOTHING,
  choice,
  leavesOf,
  madeOf,
  type Leaf,
  type Origins,
  type Term,
} from './terms.js';

/** Past this many, a request is too long to say anything of. */
const MAX_ORIGINS = 1500;

const keyOf = (name: string): string => name.replaceAll('_', '').toLowerCase();

/** A named part of the request. The one without a name is all of it. */
export interface Field {
  bit: Origins;
  name: string;
  /** Where it is first read. */
  node: number;
  /** Itself, and what it is a part of. */
  line: Origins;
  parts: Map<string, Field>;
  /** What code has put in its fields. */
  written?: Map<string, Term>;
}

/** Values that a filter, a comparison or a call takes together. */
export interface Meeting {
  bit: Origins;
  node: number;
  /** The calls that lead to it, and then its node. */
  way: readonly number[];
  parts: readonly Origins[];
  inputs: Origins;
  /** It compares them, where another call may only be given them. */
  isSure: boolean;
}

/** A right that code reads of the caller, or asks about. */
export interface Right {
  bit: Origins;
  name: string;
  node: number;
  /** Code asks for it by its name. One that is only read off the caller may be what lets others in too. */
  isNamed: boolean;
}

/** One run of an operation. */
export interface Use {
  bit: Origins;
  operation: Operation;
  /** The calls that lead to it, outermost first. */
  calls: readonly number[];
  hasFilter: boolean;
  keys: readonly Leaf[];
  data: readonly Leaf[];
  /** What the query or the record that it is called on comes from. */
  receiver: Origins;
}

/** The inputs that are tied to the caller, each with the place that does it. */
export interface Ties {
  all: Origins;
  at: Map<Origins, number>;
}

/** All that one request is seen to read, compare and use. */
export class Ledger {
  readonly fields: Field[] = [];
  readonly meetings: Meeting[] = [];
  readonly rights: Right[] = [];
  readonly uses: Use[] = [];
  /** The bits of `fields`, and those of `meetings` and `rights`. */
  inputs: Origins = 0n;
  verdicts: Origins = 0n;
  /** The meetings that are not sure to compare anything. */
  doubts: Origins = 0n;
  /** What a branch, or a call that may throw, rests on. */
  tested: Origins = 0n;
  /** The meetings in filters, whose result may go untested. */
  filtered: Origins = 0n;
  /** What a branch rests on, one side of which refuses. */
  demanded: Origins = 0n;
  /** The inputs that a test or a library's call takes by themselves, and not in a record. */
  examined: Origins = 0n;
  /** Those of which a test only asks whether they were sent. */
  probed: Origins = 0n;
  /** What goes into the answer. */
  shown: Origins = 0n;

  private readonly byBit: Map<Origins, Field> = new Map();
  private count: number = 2;
  private readonly request: Field = this.addField('', -1, 0n);

  /** `spellings` are the names of inputs that code may write in another case. */
  constructor(
    private readonly calls: readonly number[],
    private readonly spellings: readonly string[],
  ) {}

  get isFull(): boolean {
    return this.count > MAX_ORIGINS;
  }

  /** An input by its name. The path, the query and the body are not told apart. */
  input(name: string | undefined, node: number): Term {
    const { bit } = name ? this.partOf(this.request, name, node) : this.request;
    return { own: bit, all: bit };
  }

  /** A field of a value that is input, of the caller or made of them. */
  member({ own, all }: Term, name: string, node: number): Term {
    const wholes = (own & this.inputs) === 0n ? [] : this.fieldsIn(own);
    const rest = all & ~(own & this.inputs);
    const isRight =
      (rest & CALLER) !== 0n && ((own & CALLER) === 0n ? Names.right : Words.privilege).test(name);
    const parts = wholes.map((whole) => {
      const written = whole.written?.get(name);
      if (written) return written;
      const isWhole =
        isIdentifier(whole.name) ||
        /^\d+$/.test(name) ||
        Words.input.test(name) ||
        Names.wholeInput.test(name);
      const { bit } = isWhole ? whole : this.partOf(whole, name, node);
      return { own: bit, all: bit };
    });
    const isOpenness =
      (rest & this.inputs) !== 0n && Names.openness.test(name) && !Names.keyPair.test(name);
    const verdict = isRight
      ? this.right(name, node)
      : isOpenness
        ? this.meet([rest, CONTEXT], node, false) & this.verdicts
        : 0n;
    return choice([madeOf(rest | verdict, own & CALLER), ...parts]);
  }

  /** `body.owner = user.id`. */
  write({ own }: Term, name: string, value: Term): void {
    for (const field of this.fieldsIn(own)) (field.written ??= new Map()).set(name, value);
  }

  /** The value, and what code has put into the input that it is. */
  leavesOf(term: Term, path: readonly string[] = []): Leaf[] {
    return leavesOf(term, path).flatMap((leaf) => [
      leaf,
      ...this.fieldsIn(leaf.term.own)
        .flatMap(({ written }) => [...(written ?? [])])
        .flatMap(([name, value]) => leavesOf(value, [...leaf.path, name])),
    ]);
  }

  /** The inputs among these origins, the request as a whole aside. */
  named(origins: Origins): Origins {
    return origins & this.inputs & ~this.request.bit;
  }

  fieldsIn(origins: Origins): Field[] {
    const inputs = origins & this.inputs;
    const only = this.byBit.get(inputs);
    if (only || inputs === 0n) return only ? [only] : [];
    return this.fields.filter(({ bit }) => (bit & inputs) !== 0n);
  }

  right(name: string, node: number, isNamed: boolean = false): Origins {
    const known = this.rights.find((one) => one.name === name && one.node === node);
    if (known) return known.bit;
    const bit = this.next();
    this.verdicts |= bit;
    this.rights.push({ bit, name, node, isNamed });
    return bit;
  }

  /** The origins of what is made of these parts. It counts as a check once it is `tested`. */
  meet(parts: readonly Origins[], node: number, isSure: boolean): Origins {
    const all = parts.reduce((sum, part) => sum | part, 0n);
    const telling = parts.filter((part) => (part & (this.inputs | CALLER | CONTEXT)) !== 0n);
    if (telling.length < 2 || (all & this.inputs) === 0n) return all;
    const bit = this.next();
    this.verdicts |= bit;
    if (!isSure) this.doubts |= bit;
    this.meetings.push({
      bit,
      node,
      way: [...this.calls, node],
      parts: telling,
      inputs: all & this.inputs,
      isSure,
    });
    return all | bit;
  }

  /** Notes that the code at `node` may check these inputs, in a way that was not seen. */
  doubt(origins: Origins, node: number): void {
    const met = this.meet([this.named(origins), CONTEXT], node, false);
    this.tested |= met & this.verdicts;
  }

  use(use: Omit<Use, 'bit'>, filter: Origins): Term {
    const bit = this.next();
    this.uses.push({ ...use, bit });
    return this.isFull ? NOTHING : { own: 0n, all: filter | bit, fields: new Map() };
  }

  /**
   * An input is tied when a test takes it together with the caller, or with an input that is tied.
   * Without `isSure`, any doubt counts as a tie. Only the meetings that `applies` lets through count.
   */
  ties(isSure: boolean, applies: (meeting: Meeting) => boolean = () => true): Ties {
    const secrets = this.fields.filter(({ name }) => isSecret(name));
    let all = isSure
      ? CALLER
      : CALLER | CONTEXT | this.within(secrets.reduce((sum, { bit }) => sum | bit, 0n));
    const at = new Map<Origins, number>();
    const counts = isSure ? this.tested : this.tested | this.filtered;
    const meetings = this.meetings.filter(
      (one) => (one.bit & counts) !== 0n && (one.isSure || !isSure) && applies(one),
    );
    for (let known = 0n; known !== all;) {
      known = all;
      for (const meeting of meetings) {
        // An input is no check of itself.
        const inEveryAnchor = meeting.parts.reduce(
          (sum, part) => ((part & all) === 0n ? sum : sum & part),
          -1n,
        );
        if (inEveryAnchor === -1n) continue;
        const tied =
          (isSure ? meeting.inputs : this.within(meeting.inputs)) & ~inEveryAnchor & ~all;
        for (const { bit } of this.fieldsIn(tied)) at.set(bit, meeting.node);
        all |= tied;
      }
    }
    return { all, at };
  }

  /** These inputs, and all their parts. Ask once the request has ended. */
  private readonly within = memoized((inputs: Origins): Origins =>
    this.fields.reduce((sum, { bit, line }) => ((line & inputs) === 0n ? sum : sum | bit), 0n),
  );

  private partOf(whole: Field, name: string, node: number): Field {
    const key = keyOf(name);
    return remember(whole.parts, key, () =>
      this.addField(this.spellings.find((one) => keyOf(one) === key) ?? name, node, whole.line),
    );
  }

  private addField(name: string, node: number, line: Origins): Field {
    const bit = this.next();
    const field = { bit, name, node, line: line | bit, parts: new Map<string, Field>() };
    this.inputs |= bit;
    this.fields.push(field);
    this.byBit.set(bit, field);
    return field;
  }

  private next(): Origins {
    return 1n << BigInt(this.count++);
  }
}
