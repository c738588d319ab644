import { Bit, isAlive } from './bits.js';

/** The facts that the engine keeps under every policy. */
export type SharedFact =
  /** The text is decoded further on, which undoes earlier escapes and checks. */
  | 'decoded'
  /** Other text is put around it. */
  | 'built'
  /** It is turned into text. */
  | 'text';

/** A false entry is passed over, so that a condition can stand before a name. */
export type Names<Name extends string> = readonly (Name | SharedFact | false | undefined)[];

/**
 * What is left of an attack at one point on the way back from a sink: the vectors that still work,
 * and facts about the way from here to the sink. Where two ways meet, what either has is kept.
 */
export class State<Name extends string = string> {
  constructor(
    readonly bits: number,
    private readonly masks?: ReadonlyMap<string, number>,
  ) {}

  /** Whether some vector still works. */
  get isOpen(): boolean {
    return isAlive(this.bits);
  }

  has(name: Name | SharedFact): boolean {
    return this.hasAny(name);
  }

  hasAny(...names: Names<Name>): boolean {
    return (this.bits & this.mask(names)) !== 0;
  }

  with(...names: Names<Name>): State<Name> {
    return this.as(this.bits | this.mask(names));
  }

  without(...names: Names<Name>): State<Name> {
    return this.as(this.bits & ~this.mask(names));
  }

  /** These vectors work, whether or not they did, and no other. The facts stay. */
  openTo(...vectors: Names<Name>): State<Name> {
    return this.as((this.bits & ~Bit.Vectors) | this.mask(vectors));
  }

  /** Closes every vector but these. The facts stay. */
  keepOnly(...vectors: Names<Name>): State<Name> {
    return this.as(this.bits & (~Bit.Vectors | this.mask(vectors)));
  }

  /** Something on the way could not be read, so the flow is at most a hypothesis. */
  inDoubt(): State<Name> {
    return this.as(this.bits & ~Bit.Unvetted);
  }

  private as(bits: number): State<Name> {
    return new State(bits, this.masks);
  }

  private mask(names: Names<Name>): number {
    let sum = 0;
    for (const name of names) {
      const mask = name && this.masks ? this.masks.get(name) : 0;
      if (mask === undefined) throw new Error(`The policy has no vector or fact "${name}".`);
      sum |= mask;
    }
    return sum;
  }
}

/** No attack is left, under any policy. */
export const SAFE: State<never> = new State(0);
