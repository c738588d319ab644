import type { Budget } from './budget.js';
import { Kind, type Machine, type State } from './machine.js';

/** The place just after one letter has been read. */
export interface Position {
  id: number;
  /** The letters that lead here. */
  mask: bigint;
  /** A position is listed twice when there are two ways to it. */
  next: Position[];
  /** The one before it on a shortest way from the start. */
  parent: Position | undefined;
  /** The positions that it lies on a cycle with, itself included; empty when on none. */
  cycle: Position[];
}

/**
 * The positions of a machine, nearest first. Assertions other than anchors are taken to hold, and
 * a lookahead is a side road, so this has more ways than the pattern: the matcher has the last word.
 */
export function positionsOf(machine: Machine, budget: Budget): Position[] {
  const isMultiline = machine.flags.includes('m');
  const positions: Position[] = [];
  const known = new Map<State, Position>();
  const create = (mask: bigint, parent: Position | undefined): Position => {
    const position = { id: positions.length, mask, next: [], parent, cycle: [] };
    positions.push(position);
    return position;
  };
  const link = (from: Position | undefined, start: State): void => {
    for (const reader of readersAfter(start, !from, isMultiline, budget)) {
      const to = known.get(reader) ?? create(reader.mask, from);
      known.set(reader, to);
      from?.next.push(to);
    }
  };
  link(undefined, machine.start);
  if (!machine.flags.includes('y')) {
    // A search that starts again at each letter is one more loop, in front of the pattern.
    const search = create(-1n, undefined);
    search.next.push(search);
    link(search, machine.start);
  }
  for (const [reader, position] of known) link(position, reader.next);
  markCycles(positions);
  return positions;
}

function readersAfter(
  start: State,
  isAtStart: boolean,
  isMultiline: boolean,
  budget: Budget,
): State[] {
  const readers: State[] = [];
  const visits = new Map<State, number>();
  // `begun` is the innermost loop whose round has read nothing yet, and so cannot end.
  const pending: [State, begun: State | undefined][] = [[start, undefined]];
  for (const [state, begun] of pending) {
    const { kind, inner, next } = state;
    const count = visits.get(state) ?? 0;
    if (count >= (kind === Kind.Read ? 2 : 4)) continue;
    visits.set(state, count + 1);
    budget.spend();
    if (kind === Kind.Read) readers.push(state);
    else if (kind === Kind.Loop) pending.push([inner, state], [next, begun]);
    else if (kind === Kind.Fork) pending.push([inner, begun], [next, begun]);
    else if (kind === Kind.Enter || kind === Kind.Again) {
      if (kind === Kind.Enter || next !== begun) pending.push([next, begun]);
    } else if (kind !== Kind.Accept) {
      const isShut = kind === Kind.End || (kind === Kind.Start && !isAtStart);
      if (isMultiline || !isShut) pending.push([next, begun]);
      if (kind === Kind.Look) pending.push([inner, undefined]);
    }
  }
  return readers;
}

/** Tarjan's strongly connected components. */
function markCycles(positions: readonly Position[]): void {
  const order = new Map<Position, number>();
  const stack: Position[] = [];
  const visit = (position: Position): number => {
    const index = stack.push(position) - 1;
    order.set(position, index);
    let low = index;
    for (const next of position.next) low = Math.min(low, order.get(next) ?? visit(next));
    if (low < index) return low;
    const members = stack.splice(index).sort((a, b) => a.id - b.id);
    for (const member of members) {
      order.set(member, Infinity);
      if (members.length > 1 || position.next.includes(position)) member.cycle = members;
    }
    return Infinity;
  };
  for (const position of positions) if (!order.has(position)) visit(position);
}
