import type { Word } from './alphabet.js';
import type { Machine, State } from './machine.js';

const FAILED = -1;

/** A backtracking matcher that tries choices in the order of the language, and counts its steps. */
export class Matcher {
  private readonly registers: Int32Array;
  private readonly isWordLetter: boolean[];
  private readonly isBreak: boolean[];
  /** Pairs of a register and its earlier value. */
  private readonly undo: number[] = [];
  private text: Word = [];
  private left: number = 0;
  private maxRounds: number = Infinity;

  constructor(private readonly machine: Machine) {
    const { letters } = machine.alphabet;
    const isMultiline = machine.flags.includes('m');
    this.registers = new Int32Array(machine.registers);
    this.isWordLetter = letters.map((letter) => /\w/.test(letter));
    this.isBreak = letters.map((letter) => isMultiline && !/./.test(letter));
  }

  /**
   * The steps of a search of `text`, up to `limit`. Bounded loops stop after `maxRounds`, so that a
   * short text shows how they behave on a long one.
   */
  steps(text: Word, limit: number, maxRounds: number = Infinity): number {
    const { flags, start } = this.machine;
    this.text = text;
    this.left = limit;
    this.maxRounds = maxRounds;
    for (let from = 0; from <= text.length && this.left > 0;) {
      const end = this.run(start, from);
      this.rewind(0);
      if (flags.includes(end === FAILED ? 'y' : 'g') === (end === FAILED)) break;
      from = Math.max(end, from + 1);
    }
    return limit - Math.max(0, this.left);
  }

  private set(register: number, value: number): void {
    this.undo.push(register, this.get(register));
    this.registers[register] = value;
  }

  private get(register: number): number {
    return this.registers[register] ?? 0;
  }

  private rewind(length: number): void {
    while (this.undo.length > length) {
      const value = this.undo.pop() ?? 0;
      this.registers[this.undo.pop() ?? 0] = value;
    }
  }

  private run(start: State, from: number): number {
    const { text, undo } = this;
    const choices: State[] = [];
    const marks: number[] = [];
    let state: State | undefined = start;
    let at = from;
    while (this.left-- > 0) {
      if (!state) {
        state = choices.pop();
        if (!state) break;
        this.rewind(marks.pop() ?? 0);
        at = marks.pop() ?? 0;
      }
      switch (state.kind) {
        case 'read': {
          const letter: number | undefined = state.backward ? text[--at] : text[at++];
          state = letter !== undefined && state.letters.has[letter] ? state.next : undefined;
          break;
        }
        case 'fork':
          choices.push(state.next);
          marks.push(at, undo.length);
          state = state.first;
          break;
        case 'enter':
          this.set(state.loop.register, 0);
          state = state.loop;
          break;
        case 'again':
          // A round that reads nothing fails.
          state = at === this.get(state.loop.register + 1) ? undefined : state.loop;
          break;
        case 'loop': {
          if (state.max !== Infinity) {
            const rounds = this.get(state.register);
            if (rounds >= Math.min(state.max, this.maxRounds)) {
              state = state.next;
              break;
            }
            this.set(state.register, rounds + 1);
          }
          this.set(state.register + 1, at);
          choices.push(state.greedy ? state.next : state.body);
          marks.push(at, undo.length);
          state = state.greedy ? state.body : state.next;
          break;
        }
        case 'save':
          this.set(state.register, at);
          state = state.next;
          break;
        case 'reference':
          at = this.reread(state.register, at);
          state = at === FAILED ? undefined : state.next;
          break;
        case 'accept':
          return at;
        default:
          state = this.holds(state, at) ? state.next : undefined;
      }
    }
    return FAILED;
  }

  private reread(register: number, from: number): number {
    let at = from;
    for (let old = this.get(register); old < this.get(register + 1); old++, this.left--) {
      if (this.text[old] !== this.text[at++]) return FAILED;
    }
    return at;
  }

  private holds(state: State, at: number): boolean {
    const before = at > 0 ? (this.text[at - 1] ?? FAILED) : FAILED;
    const after = this.text[at] ?? FAILED;
    if (state.kind === 'look') return (this.run(state.body, at) === FAILED) === state.negate;
    if (state.kind === 'word') {
      return (!this.isWordLetter[before] === !this.isWordLetter[after]) === state.negate;
    }
    const beyond = state.kind === 'start' ? before : after;
    return beyond === FAILED || this.isBreak[beyond] === true;
  }
}
