import { memoized } from '@bug-hunter/contracts/internal';
import type { AST } from '@eslint-community/regexpp';
import { Alphabet, type Letters } from './alphabet.js';
import { Budget } from './budget.js';

const MAX_STATES = 20_000;
/** Up to this many optional repeats are written out; more become a loop with a counter. */
const MAX_UNROLLED = 3;
/** An upper bound as high as this protects nothing. */
const NO_BOUND = 5000;

export const Kind = {
  Read: 0,
  Fork: 1,
  Enter: 2,
  Again: 3,
  Loop: 4,
  Save: 5,
  Reference: 6,
  Accept: 7,
  Start: 8,
  End: 9,
  Word: 10,
  Look: 11,
} as const;

const NO_LETTERS = new Uint8Array();

/** All kinds of state share one shape, which lets the matcher's loop run fast. */
export class State implements Letters {
  kind: number = Kind.Accept;
  /** For `Enter` and `Again`, their loop. */
  next: State = this;
  /** The first choice of a fork, or the body of a loop or a lookaround. */
  inner: State = this;
  /** A loop's holds the count of rounds, and the next one holds where the round began. */
  register: number = 0;
  /** The most rounds of a loop; 0 for no bound. */
  max: number = 0;
  /** A read goes backward, a loop is greedy, or an assertion is negated. */
  flag: boolean = false;
  mask: bigint = 0n;
  has: Uint8Array = NO_LETTERS;

  constructor(kind: number, fields: Partial<State> = {}) {
    Object.assign(this, fields, { kind });
  }
}

const ACCEPT = new State(Kind.Accept);

/** A pattern as the graph of choices that a backtracking engine walks. */
export class Machine {
  readonly alphabet: Alphabet;
  readonly start: State;
  registers: number = 0;

  private readonly budget: Budget = new Budget(MAX_STATES);

  constructor(
    tree: AST.Pattern,
    readonly flags: string,
  ) {
    this.alphabet = new Alphabet(tree, flags);
    this.start = this.choice(tree.alternatives, ACCEPT, false);
  }

  private choice(alternatives: AST.Alternative[], next: State, backward: boolean): State {
    return alternatives
      .map(({ elements }) =>
        (backward ? elements : elements.toReversed()).reduce(
          (rest, element) => this.element(element, rest, backward),
          next,
        ),
      )
      .reduceRight((rest, first) => new State(Kind.Fork, { inner: first, next: rest }));
  }

  private element(node: AST.Element, next: State, backward: boolean): State {
    this.budget.spend();
    switch (node.type) {
      case 'Group':
        return this.choice(node.alternatives, next, backward);
      case 'CapturingGroup': {
        if (node.references.length === 0) return this.choice(node.alternatives, next, backward);
        const register = this.registerOf(node);
        const close = new State(Kind.Save, { register: register + 1, next });
        const body = this.choice(node.alternatives, close, backward);
        return new State(Kind.Save, { register, next: body });
      }
      case 'Backreference': {
        const [group] = [node.resolved].flat();
        return group ? new State(Kind.Reference, { register: this.registerOf(group), next }) : next;
      }
      case 'Quantifier':
        return this.repeat(node, next, backward);
      case 'Assertion': {
        if (node.kind === 'word') return new State(Kind.Word, { flag: node.negate, next });
        if (!('alternatives' in node))
          return new State(node.kind === 'start' ? Kind.Start : Kind.End, { next });
        const inner = this.choice(node.alternatives, ACCEPT, node.kind === 'lookbehind');
        return new State(Kind.Look, { flag: node.negate, inner, next });
      }
      default:
        return new State(Kind.Read, { ...this.alphabet.of(node), flag: backward, next });
    }
  }

  private repeat(node: AST.Quantifier, next: State, backward: boolean): State {
    const { min, greedy, element } = node;
    const optional = node.max - min;
    let state = next;
    if (optional > MAX_UNROLLED) {
      const max = optional >= NO_BOUND ? 0 : optional;
      const register = this.reserve();
      const loop = new State(Kind.Loop, { register, max, flag: greedy, next });
      loop.inner = this.element(element, new State(Kind.Again, { register, next: loop }), backward);
      state = new State(Kind.Enter, { register, next: loop });
    } else {
      for (let round = 0; round < optional; round++) {
        const more = this.element(element, state, backward);
        state = new State(Kind.Fork, { inner: greedy ? more : next, next: greedy ? next : more });
      }
    }
    for (let round = 0; round < min; round++) state = this.element(element, state, backward);
    return state;
  }

  private readonly registerOf = memoized<AST.CapturingGroup, number>(() => this.reserve());

  private reserve(): number {
    return (this.registers += 2) - 2;
  }
}
