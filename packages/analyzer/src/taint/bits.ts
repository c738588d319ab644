/**
 * The solver holds a `State` as an integer. A set bit is always the more dangerous reading, so the
 * state after "this or that" is a bitwise or. `compile.ts` gives a policy's own names their bits.
 */
export const Bit = {
  /** One bit for each of a policy's vectors that still works. With none, the flow is harmless. */
  Vectors: 0xff,
  Decoded: 1 << 8,
  Built: 1 << 9,
  Text: 1 << 10,
  /** No step that could not be read stands in the way. */
  Unvetted: 1 << 11,
  /** The first of the bits for a policy's facts. */
  Facts: 1 << 12,
  /**
   * A test has shown that the value is no string, so the flow ends where one is made: `Text` is
   * cleared, and setting it again is fatal. Only `either` joins states that may have this bit.
   */
  NoString: 1 << 26,
  /** What `Text` was when `NoString` was set. */
  WasText: 1 << 27,
} as const;

export function isAlive(state: number): boolean {
  return (state & Bit.Vectors) !== 0 && !(state & Bit.NoString && state & Bit.Text);
}

export function asNoString(state: number): number {
  return (state & ~Bit.Text) | Bit.NoString | (state & Bit.Text ? Bit.WasText : 0);
}

/** Undoes `asNoString`. */
export function ofAnyType(state: number): number {
  return (state & ~(Bit.NoString | Bit.WasText)) | (state & Bit.WasText ? Bit.Text : 0);
}

/** The state of a value that is in one of these. */
export function either(states: readonly number[]): number {
  const isNoString = states.every((state) => state === 0 || state & Bit.NoString);
  return states.reduce((sum, state) => sum | (isNoString ? state : ofAnyType(state)), 0);
}
