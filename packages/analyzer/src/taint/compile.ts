import { Bit } from './bits.js';
import type { Policy, PolicySteps, Vector } from './policy.js';
import { State } from './state.js';

/** A policy as the solver runs it, on integers. A vector's position is that of its bit. */
export interface CompiledPolicy extends PolicySteps<number> {
  vectors: readonly Vector[];
  initial(variety: string | undefined): number;
  concat(state: number, before: string, after: string): number;
}

function masksOf({ kind, vectors, facts = {} }: Policy): Map<string, number> {
  const masks = new Map([
    ['decoded', Bit.Decoded],
    ['built', Bit.Built],
    ['text', Bit.Text],
  ]);
  const assign = (names: object, first: number, end: number): void => {
    for (const [at, name] of Object.keys(names).entries()) {
      if (masks.has(name)) throw new Error(`The policy for ${kind} has "${name}" twice.`);
      if (first << at === end) throw new Error(`The policy for ${kind} has no room for "${name}".`);
      masks.set(name, first << at);
    }
  };
  assign(vectors, 1, Bit.Decoded);
  assign(facts, Bit.Facts, Bit.NoString);
  return masks;
}

/** The state of a `Fact` that a search under this policy has given. */
export function stateOf<V extends string, F extends string>(
  policy: Policy<V, F>,
  { state }: { state: number },
): State<V | F> {
  return new State(state, masksOf(policy));
}

export function compile(policy: Policy): CompiledPolicy {
  const masks = masksOf(policy);
  const named = (bits: number): State => new State(bits, masks);
  const test = <Rest extends unknown[], Result>(
    hook: ((state: State, ...rest: Rest) => Result) | undefined,
  ): ((bits: number, ...rest: Rest) => Result) | undefined =>
    hook && ((bits, ...rest) => hook(named(bits), ...rest));
  const step = <Rest extends unknown[]>(
    hook: ((state: State, ...rest: Rest) => State) | undefined,
  ): ((bits: number, ...rest: Rest) => number) | undefined =>
    hook && ((bits, ...rest) => hook(named(bits), ...rest).bits);
  const first = Object.keys(policy.vectors).slice(0, 1);
  return {
    ...policy,
    vectors: Object.values(policy.vectors),
    initial: (variety) => named(0).with(...(policy.initial?.(variety) ?? first)).bits,
    concat: step(policy.concat) ?? ((bits) => bits),
    segment: step(policy.segment),
    inserted: step(policy.inserted),
    listed: step(policy.listed),
    quoted: step(policy.quoted),
    effect: step(policy.effect),
    fromStart: step(policy.fromStart),
    replaced: step(policy.replaced),
    beforeStore: step(policy.beforeStore),
    fromRemote: step(policy.fromRemote),
    isKept: test(policy.isKept),
    takesOnlyText: test(policy.takesOnlyText),
    fromLibrary: test(policy.fromLibrary),
    check: (bits, check, shared) =>
      policy.check?.(named(bits), check, (left) => named(shared(left.bits)))?.bits,
  };
}

/** What is left of `state` once the characters in `removes` are harmless; with none, nothing. */
export function without(policy: CompiledPolicy, state: number, removes?: string): number {
  if (removes === undefined) return 0;
  // A vector that names no character is closed by any row that names its kind.
  return close(
    policy,
    state,
    ({ needs }) => !needs || [...needs].some((at) => removes.includes(at)),
  );
}

export function close(
  { vectors }: CompiledPolicy,
  state: number,
  isClosed: (vector: Vector) => boolean,
): number {
  return vectors.reduce(
    (left, vector, at) => (left & (1 << at) && isClosed(vector) ? left & ~(1 << at) : left),
    state,
  );
}
