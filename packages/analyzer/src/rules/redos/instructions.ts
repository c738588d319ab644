import type { Machine, State } from './machine.js';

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

/** A state in the one shape that all kinds share, which lets the matcher's loop run fast. */
export class Instruction {
  kind: number = Kind.Accept;
  next: Instruction | undefined = undefined;
  /** The first choice of a fork, or the body of a loop or a lookaround. */
  inner: Instruction | undefined = undefined;
  register: number = 0;
  /** The most rounds of a loop; 0 for no bound. */
  max: number = 0;
  /** A read goes backward, a loop is greedy, or an assertion is negated. */
  flag: boolean = false;
  letters: ArrayLike<unknown> = [];
}

export function instructionsOf({ start }: Machine): Instruction {
  const made = new Map<State, Instruction>();
  const of = (state: State): Instruction => {
    let instruction = made.get(state);
    if (!instruction) made.set(state, (instruction = new Instruction()));
    return instruction;
  };
  const first = of(start);
  for (const [state, instruction] of made) Object.assign(instruction, fieldsOf(state, of));
  return first;
}

function fieldsOf(state: State, of: (state: State) => Instruction): Partial<Instruction> {
  if (state.kind === 'accept') return {};
  if ('loop' in state) {
    const kind = state.kind === 'enter' ? Kind.Enter : Kind.Again;
    return { kind, next: of(state.loop), register: state.loop.register };
  }
  const next = of(state.next);
  switch (state.kind) {
    case 'read':
      return { kind: Kind.Read, next, flag: state.backward, letters: state.letters.has };
    case 'fork':
      return { kind: Kind.Fork, next, inner: of(state.first) };
    case 'loop': {
      const { register, greedy: flag } = state;
      const max = state.max === Infinity ? 0 : state.max;
      return { kind: Kind.Loop, next, inner: of(state.body), register, flag, max };
    }
    case 'save':
    case 'reference':
      return {
        kind: state.kind === 'save' ? Kind.Save : Kind.Reference,
        next,
        register: state.register,
      };
    case 'word':
      return { kind: Kind.Word, next, flag: state.negate };
    case 'look':
      return { kind: Kind.Look, next, inner: of(state.body), flag: state.negate };
    default:
      return { kind: state.kind === 'start' ? Kind.Start : Kind.End, next };
  }
}
