import type { Position } from './automaton.js';
import type { Budget } from './budget.js';

/** How many words to offer for one cycle, or for one pair of cycles. */
const MAX_FORKS = 6;
const MAX_HANDOVERS = 2;

/** A word that the automaton can read in several ways, as a set of letters for each place. */
export interface Ambiguity {
  /** Whether the ways multiply with each repeat. */
  doubles: boolean;
  prefix: bigint[];
  pump: bigint[];
}

/** Runs of the automaton that have read the same word. */
interface Runs {
  at: readonly Position[];
  hasForked: boolean;
  mask: bigint;
  parent: Runs | undefined;
}

/** The ambiguities that may cost exponential time, and then those that may cost polynomial time. */
export function* ambiguities(positions: readonly Position[], budget: Budget): Generator<Ambiguity> {
  const cycles = [...new Set(positions.map(({ cycle }) => cycle))].filter((at) => at.length > 0);
  for (const cycle of cycles) {
    let found = 0;
    for (const position of cycle) {
      const pump = found < MAX_FORKS ? twoWaysRound(position, budget) : undefined;
      if (!pump) continue;
      found++;
      yield { doubles: true, prefix: wordTo(position), pump };
    }
  }
  for (const first of cycles) {
    const reached = new Set(first);
    for (const position of reached) for (const next of position.next) reached.add(next);
    budget.spend(reached.size);
    for (const second of cycles) {
      if (second !== first && second.some((at) => reached.has(at))) {
        yield* handovers(first, second, budget);
      }
    }
  }
}

function wordTo(end: Position | Runs): bigint[] {
  const word: bigint[] = [];
  for (let at: typeof end | undefined = end; at; at = at.parent) word.push(at.mask);
  return word.reverse();
}

function around({ next, cycle }: Position): Position[] {
  return next.filter((position) => position.cycle === cycle);
}

/** A word that leads from a position back to it in two ways. */
function twoWaysRound(home: Position, budget: Budget): bigint[] | undefined {
  return shortestWord([home, home], [home, home], function* (runs) {
    const [left = [], right = []] = runs.at.map(around);
    budget.spend(left.length * right.length);
    for (const [i, a] of left.entries()) {
      for (const [j, b] of right.entries()) {
        const mask = a.mask & b.mask;
        // The runs part at once; a later fork is found from its own position.
        if (mask && (runs.hasForked || i < j))
          yield { at: [a, b], hasForked: true, mask, parent: runs };
      }
    }
  });
}

/** Words that go round the first cycle, from it to the second, and round the second. */
function* handovers(first: Position[], second: Position[], budget: Budget): Generator<Ambiguity> {
  const step = function* (runs: Runs): Generator<Runs> {
    const [stay = [], move = [], ahead = []] = runs.at.map((at, run) =>
      run === 1 ? at.next : around(at),
    );
    budget.spend(stay.length * ahead.length);
    for (const a of stay) {
      for (const c of ahead) {
        const shared = a.mask & c.mask;
        if (!shared) continue;
        budget.spend(move.length);
        for (const b of move) {
          const mask = shared & b.mask;
          if (mask) yield { at: [a, b, c], hasForked: true, mask, parent: runs };
        }
      }
    }
  };
  let found = 0;
  for (const from of first) {
    budget.spend(second.length);
    for (const to of second) {
      const pump = from.mask & to.mask && shortestWord([from, from, to], [from, to, to], step);
      if (!pump) continue;
      yield { doubles: false, prefix: wordTo(from), pump };
      if (++found === MAX_HANDOVERS) return;
    }
  }
}

function shortestWord(
  from: readonly Position[],
  to: readonly Position[],
  step: (runs: Runs) => Iterable<Runs>,
): bigint[] | undefined {
  const keyOf = (at: readonly Position[]): number =>
    at.reduce((key, { id }) => key * 0x10000 + id, 0);
  const goal = keyOf(to);
  const seen = new Set<number>();
  const queue: Runs[] = [{ at: from, hasForked: false, mask: 0n, parent: undefined }];
  for (const runs of queue) {
    for (const next of step(runs)) {
      const key = keyOf(next.at);
      if (key === goal) return wordTo(next).slice(1);
      if (!seen.has(key)) queue.push(next);
      seen.add(key);
    }
  }
  return undefined;
}
