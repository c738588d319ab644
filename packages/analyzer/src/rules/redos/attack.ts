import { parsePattern, type Pattern } from '../../regex/pattern.js';
import type { Alphabet, Word } from './alphabet.js';
import { ambiguities, type Ambiguity } from './ambiguity.js';
import { positionsOf } from './automaton.js';
import { Budget, OverBudget } from './budget.js';
import { Machine } from './machine.js';
import { Matcher } from './matcher.js';

const AUTOMATON_STEPS = 600_000;
const MATCHER_STEPS = 12_000_000;
const RUN_STEPS = 400_000;
/** Ways that double this often are far more than one run's steps. */
const DOUBLINGS = 28;
/** Repeats are counted in multiples of this, so that loops of up to four letters stay in step. */
const STRIDE = 12;
const MAX_ROUNDS = 6;
const MAX_SUFFIXES = 4;
/** Once an attack is known, this many candidates of each other loop are tried for a worse one. */
const TRIES_FOR_WORSE = 6;
/** Higher degrees are not told apart. */
const MAX_DEGREE = 3;

/** `prefix + pump.repeat(n) + suffix` takes at least n ** degree steps. */
export interface Attack {
  prefix: string;
  pump: string;
  suffix: string;
  /** `Infinity` when the steps double with each repeat. */
  degree: number;
}

/** `none` says that no attack was found, and `unknown` that the search could not be finished. */
export type Verdict = Attack | 'none' | 'unknown';

type Candidate = readonly [prefix: Word, pump: Word, suffix: Word];

/** The slowest attack that the automaton suggests and the matcher confirms. */
export function findAttack(pattern: Pattern): Verdict {
  if (!/[*+]|,\d*\}/.test(pattern.source)) return 'none';
  let worst: Attack | undefined;
  try {
    // A pattern that does not parse throws where it is made, and never runs.
    const tree = parsePattern(pattern);
    if (!tree) return 'none';
    const machine = new Machine(tree, pattern.flags);
    const { alphabet } = machine;
    const budget = new Budget(AUTOMATON_STEPS);
    const trial = new Trial(machine);
    for (const ambiguity of ambiguities(positionsOf(machine, budget), budget)) {
      if (!ambiguity.doubles && worst?.degree === MAX_DEGREE) break;
      let tries = 0;
      for (const candidate of candidates(alphabet, ambiguity)) {
        if (worst && !ambiguity.doubles && tries++ >= TRIES_FOR_WORSE) break;
        const degree = trial.degree(candidate, ambiguity.doubles);
        if (degree <= (worst?.degree ?? 1)) continue;
        const [prefix = '', pump = '', suffix = ''] = candidate.map((at) => alphabet.spell(at));
        worst = { prefix, pump, suffix, degree };
        if (degree === Infinity) return worst;
        if (!ambiguity.doubles && degree === MAX_DEGREE) break;
      }
    }
    return worst ?? 'none';
  } catch (error) {
    // Deep nesting overflows the stack, and this engine may not know a newer class of letters.
    const isLimit = [OverBudget, RangeError, SyntaxError].some((kind) => error instanceof kind);
    if (!isLimit) throw error;
    return worst ?? 'unknown';
  }
}

/** The automaton knows neither what makes a match fail nor what assertions need, so this varies. */
function* candidates(alphabet: Alphabet, { prefix, pump }: Ambiguity): Generator<Candidate> {
  const rare = alphabet.kinds().slice(0, MAX_SUFFIXES);
  const [rarest = 0, second = 0] = rare;
  const lineBreak = alphabet.letters.indexOf('\n');
  const head = alphabet.choose(prefix, 'rare');
  const word = alphabet.choose(pump, 'rare');
  const common = alphabet.choose(pump, 'common');
  const suffixes = [...rare.map((letter) => [letter]), [], [lineBreak, rarest, second]];
  for (const suffix of suffixes) {
    yield [head, word, suffix];
    yield [head, common, suffix];
    yield [alphabet.choose(prefix, 'common'), common, suffix];
  }
  for (const letter of [...rare, lineBreak]) {
    yield [head, [...word, letter], []];
    yield [head, [...word, letter], [rarest]];
    yield [[letter, ...head], word, [rarest]];
  }
}

/** Measures how the matcher's work grows. */
class Trial {
  private readonly matcher: Matcher;
  private readonly budget: Budget = new Budget(MATCHER_STEPS);
  private readonly tried: Set<string> = new Set();

  constructor(machine: Machine) {
    this.matcher = new Matcher(machine);
  }

  /** 1 for linear growth, and for a candidate that has been tried before. */
  degree(candidate: Candidate, doubles: boolean): number {
    const key = candidate.join(' ');
    if (this.tried.has(key)) return 1;
    this.tried.add(key);
    if (doubles && this.steps(candidate, DOUBLINGS, Infinity) === RUN_STEPS) return Infinity;
    // The differences of a polynomial's values at even distances vanish beyond its degree.
    const counts: number[] = [];
    let degree = 1;
    for (let size = 1; size <= MAX_DEGREE + 1; size++) {
      const count = this.steps(candidate, size * STRIDE, MAX_ROUNDS);
      if (count === RUN_STEPS) return size > 3 ? this.slope(counts) : this.steepSlope(candidate);
      counts.push(count);
      if (size < 3) continue;
      if (difference(counts) < (STRIDE * STRIDE) / 4) break;
      degree = size - 1;
    }
    return degree;
  }

  /** The degree by the counts at one and two strides, when longer texts take too long. */
  private slope([short = 1, long = 1]: readonly number[]): number {
    return Math.min(MAX_DEGREE, Math.max(1, Math.round(Math.log2(long / short))));
  }

  /** Bounded loops can be steep at first and then level off, so this does not go by short texts. */
  private steepSlope(candidate: Candidate): number {
    const counts = [1, 2].map((size) => this.steps(candidate, size * STRIDE, 1));
    return counts[1] === RUN_STEPS ? MAX_DEGREE : this.slope(counts);
  }

  private steps([prefix, pump, suffix]: Candidate, repeats: number, maxRounds: number): number {
    const text = [...prefix];
    for (let round = 0; round < repeats; round++) text.push(...pump);
    text.push(...suffix);
    const steps = this.matcher.steps(text, RUN_STEPS, maxRounds);
    this.budget.spend(steps);
    return steps;
  }
}

/** The highest finite difference of some values. */
function difference(values: readonly number[]): number {
  if (values.length < 2) return values[0] ?? 0;
  return difference(values.slice(1).map((value, at) => value - (values[at] ?? 0)));
}
