import type { AST } from '@eslint-community/regexpp';
import { Alphabet, type Letters } from './alphabet.js';
import { Budget } from './budget.js';

const MAX_STATES = 20_000;
/** Up to this many optional repeats are written out; more become a loop with a counter. */
const MAX_UNROLLED = 3;
/** An upper bound as high as this protects nothing. */
const NO_BOUND = 5000;

export interface Reader {
  kind: 'read';
  letters: Letters;
  backward: boolean;
  next: State;
}

export interface Loop {
  kind: 'loop';
  /** The register of the count of rounds; the next one holds where the round began. */
  register: number;
  max: number;
  greedy: boolean;
  body: State;
  next: State;
}

export type State =
  | Reader
  | Loop
  | { kind: 'accept' }
  | { kind: 'fork'; first: State; next: State }
  | { kind: 'enter' | 'again'; loop: Loop }
  | { kind: 'start' | 'end'; next: State }
  | { kind: 'word'; negate: boolean; next: State }
  | { kind: 'look'; negate: boolean; behind: boolean; body: State; next: State }
  | { kind: 'save' | 'reference'; register: number; next: State };

const ACCEPT: State = { kind: 'accept' };

/** A pattern as the graph of choices that a backtracking engine walks. */
export class Machine {
  readonly alphabet: Alphabet;
  readonly start: State;
  registers: number = 0;

  private readonly groups: Map<AST.CapturingGroup, number> = new Map();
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
      .reduceRight((rest, first) => ({ kind: 'fork', first, next: rest }));
  }

  private element(node: AST.Element, next: State, backward: boolean): State {
    this.budget.spend();
    switch (node.type) {
      case 'Group':
        return this.choice(node.alternatives, next, backward);
      case 'CapturingGroup': {
        if (node.references.length === 0) return this.choice(node.alternatives, next, backward);
        const register = this.registerOf(node);
        const close: State = { kind: 'save', register: register + 1, next };
        return { kind: 'save', register, next: this.choice(node.alternatives, close, backward) };
      }
      case 'Backreference': {
        const [group] = [node.resolved].flat();
        return group ? { kind: 'reference', register: this.registerOf(group), next } : next;
      }
      case 'Quantifier':
        return this.repeat(node, next, backward);
      case 'Assertion': {
        if (node.kind === 'word') return { kind: 'word', negate: node.negate, next };
        if (!('alternatives' in node)) return { kind: node.kind, next };
        const behind = node.kind === 'lookbehind';
        const body = this.choice(node.alternatives, ACCEPT, behind);
        return { kind: 'look', negate: node.negate, behind, body, next };
      }
      default:
        return { kind: 'read', letters: this.alphabet.of(node), backward, next };
    }
  }

  private repeat(node: AST.Quantifier, next: State, backward: boolean): State {
    const { min, greedy, element } = node;
    const optional = node.max - min;
    let state = next;
    if (optional > MAX_UNROLLED) {
      const max = optional >= NO_BOUND ? Infinity : optional;
      const loop: Loop = { kind: 'loop', register: this.reserve(), max, greedy, body: next, next };
      loop.body = this.element(element, { kind: 'again', loop }, backward);
      state = { kind: 'enter', loop };
    } else {
      for (let round = 0; round < optional; round++) {
        const more = this.element(element, state, backward);
        state = { kind: 'fork', first: greedy ? more : next, next: greedy ? next : more };
      }
    }
    for (let round = 0; round < min; round++) state = this.element(element, state, backward);
    return state;
  }

  private registerOf(group: AST.CapturingGroup): number {
    const register = this.groups.get(group) ?? this.reserve();
    this.groups.set(group, register);
    return register;
  }

  private reserve(): number {
    return (this.registers += 2) - 2;
  }
}
