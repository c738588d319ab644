import { ATTACKED, isAlive, without, type CompiledPolicy } from '@bug-hunter/analyzer/internal';
import type { Stops } from './claims.js';
import { PLACES, type Place } from './places.js';
import type { Probe } from './probe.js';

/** A place, with all the texts that attack it. */
export interface Front extends Place {
  policy: CompiledPolicy;
  attacks: readonly string[];
}

export const FRONTS: readonly Front[] = ATTACKED.flatMap((policy) => {
  const places =
    PLACES[policy.kind] ??
    policy.vectors.map(({ live }, vector): Place => {
      return { vector, around: '§', hostile: [], works: (text) => live.test(text) };
    });
  return places.map((place) => {
    const { samples = [], payload = [] } = policy.vectors[place.vector] ?? {};
    return { ...place, policy, attacks: [samples, payload, place.hostile].flat() };
  });
});

/** Where a database filter expects a text, these are operators. */
export const OPERATORS: readonly object[] = [{ $ne: null }, { a: { $gt: '' } }];

/** Forms in which common formats admit free text: a comment, a quoted name, a zone. */
const DISGUISES = ['1 (§)', '§ 1', '"§"@a.example', '§@a.example', 'a@§.example', 'fe80::1%§'];

/** Whether the analyzer takes the attacks on this place for stopped. */
export function isClosed(
  { policy, vector, around }: Front,
  { kinds, removes, quotes }: Stops,
): boolean {
  if (kinds && !kinds.includes(policy.kind)) return false;
  if (!quotes) return !isAlive(without(policy, 1 << vector, removes));
  const [before = '', after = ''] = around.split('§');
  return !isAlive(policy.quoted?.(policy.concat(1 << vector, before, after)) ?? 0);
}

/** The attack as it is, and inside text that the call accepts: in many ways if the call is picky. */
export function inputsFor(attack: string, accepts: readonly string[], isPicky: boolean): string[] {
  const forms = accepts.flatMap((text) => {
    const cuts = [0, Math.floor(text.length / 2), text.length];
    const inside = cuts.map((at) => `${text.slice(0, at)}§${text.slice(at)}`);
    return isPicky ? [...inside, `${text}\n§`, `§\n${text}`] : `${text}§`;
  });
  return ['§', ...forms, ...(isPicky ? DISGUISES : [])].map((form) =>
    form.replace('§', () => attack),
  );
}

const verdicts = new Map<string, boolean>();

/** Whether `value`, put in this place, does what the attacker wants. */
export function works(front: Front, value: string, dialect?: Probe['dialect']): boolean {
  const key = [FRONTS.indexOf(front), dialect, value].join(' ');
  let verdict = verdicts.get(key);
  if (verdict === undefined) {
    const text = front.around.replace('§', () => value);
    verdicts.set(key, (verdict = front.works(text, value, dialect)));
  }
  return verdict;
}

export function hasOperator(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(
    ([key, inner]) =>
      (key.startsWith('$') && key !== '$eq') || (key !== '$eq' && hasOperator(inner)),
  );
}

/** The texts in a result. */
export function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
