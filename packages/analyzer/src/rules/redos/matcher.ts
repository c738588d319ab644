import type { Word } from './alphabet.js';
import { Kind, type Machine, type State } from './machine.js';

const FAILED = -1;
const UNBOUNDED = 2 ** 30 - 1;

/** A backtracking matcher that tries choices in the order of the language, and counts its steps. */
export class Matcher {
  private readonly registers: Int32Array;
  private readonly isWordLetter: boolean[];
  private readonly isBreak: boolean[];
  /** Pairs of a register and its earlier value, up to `undone`. */
  private readonly undo: number[] = [];
  private undone: number = 0;
  /** The choices that are left, up to `open`, each with its place in the text and in `undo`. */
  private readonly choices: (State | undefined)[] = [];
  private readonly marks: number[] = [];
  private open: number = 0;
  private text: Word = [];
  private left: number = 0;
  private maxRounds: number = UNBOUNDED;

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
    const isSticky = this.machine.flags.includes('y');
    const isGlobal = this.machine.flags.includes('g');
    this.text = text;
    this.left = limit;
    this.maxRounds = Math.min(maxRounds, UNBOUNDED);
    for (let from = 0; from <= text.length && this.left > 0;) {
      const end = this.run(this.machine.start, from);
      this.rewind(0);
      if (end === FAILED ? isSticky : !isGlobal) break;
      from = Math.max(end, from + 1);
    }
    return limit - Math.max(0, this.left);
  }

  private set(register: number, value: number): void {
    this.undo[this.undone++] = register;
    this.undo[this.undone++] = this.get(register);
    this.registers[register] = value;
  }

  private get(register: number): number {
    return this.registers[register] ?? 0;
  }

  private rewind(length: number): void {
    const { undo, registers } = this;
    let at = this.undone;
    for (; at > length; at -= 2) registers[undo[at - 2] ?? 0] = undo[at - 1] ?? 0;
    this.undone = at;
  }

  private keep(choice: State | undefined, at: number): void {
    this.marks[this.open * 2] = at;
    this.marks[this.open * 2 + 1] = this.undone;
    this.choices[this.open++] = choice;
  }

  private letterAt(at: number): number {
    return at >= 0 && at < this.text.length ? (this.text[at] ?? FAILED) : FAILED;
  }

  private run(start: State, from: number): number {
    const outer = this.open;
    let state: State | undefined = start;
    let at = from;
    while (this.left-- > 0) {
      if (state === undefined) {
        if (this.open === outer) break;
        state = this.choices[--this.open];
        if (state === undefined) break;
        this.rewind(this.marks[this.open * 2 + 1] ?? 0);
        at = this.marks[this.open * 2] ?? 0;
      }
      const { next, inner, register, flag }: State = state;
      switch (state.kind) {
        case Kind.Read: {
          const letter = this.letterAt(flag ? --at : at++);
          state = letter !== FAILED && state.has[letter] ? next : undefined;
          break;
        }
        case Kind.Fork:
          this.keep(next, at);
          state = inner;
          break;
        case Kind.Enter:
          this.set(register, 0);
          state = next;
          break;
        case Kind.Again:
          // A round that reads nothing fails.
          state = at === this.get(register + 1) ? undefined : next;
          break;
        case Kind.Loop:
          if (state.max > 0) {
            const rounds = this.get(register);
            if (rounds >= Math.min(state.max, this.maxRounds)) {
              state = next;
              break;
            }
            this.set(register, rounds + 1);
          }
          this.set(register + 1, at);
          this.keep(flag ? next : inner, at);
          state = flag ? inner : next;
          break;
        case Kind.Save:
          this.set(register, at);
          state = next;
          break;
        case Kind.Reference:
          at = this.reread(register, at);
          state = at === FAILED ? undefined : next;
          break;
        case Kind.Accept:
          this.open = outer;
          return at;
        default:
          state = this.holds(state, at) ? next : undefined;
      }
    }
    this.open = outer;
    return FAILED;
  }

  private reread(register: number, from: number): number {
    let at = from;
    for (let old = this.get(register); old < this.get(register + 1); old++, this.left--) {
      if (this.letterAt(old) !== this.letterAt(at++)) return FAILED;
    }
    return at;
  }

  private holds({ kind, inner, flag: isNegated }: State, at: number): boolean {
    if (kind === Kind.Look) return (this.run(inner, at) === FAILED) === isNegated;
    const before = this.letterAt(at - 1);
    const after = this.letterAt(at);
    if (kind === Kind.Word) return (this.isWord(before) === this.isWord(after)) === isNegated;
    const beyond = kind === Kind.Start ? before : after;
    return beyond === FAILED || this.isBreak[beyond] === true;
  }

  private isWord(letter: number): boolean {
    return letter !== FAILED && this.isWordLetter[letter] === true;
  }
}
