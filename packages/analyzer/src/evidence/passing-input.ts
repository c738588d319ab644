import { checksIn } from '../checks/knowledge.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Vector } from '../taint/policy.js';
import type { Replacement } from '../taint/replacement.js';
import { STAND_IN, needsOf, type Need } from './needs.js';
import type { Passage } from './way.js';

const MAX_TRIES = 40;
const MAX_LENGTH = 200;

/** The inputs to start from, and how to change one so that it still attacks. */
export interface Attacks {
  payloads: readonly string[];
  /** Those that are open at the source. */
  vectors: readonly Vector[];
  fit?: ((payload: string, need: Need) => string | undefined) | undefined;
}

/** An attack that passes the checks on a way and survives its replacements, if one is found. */
export function passingInput(
  r: Resolution,
  way: readonly Passage[],
  attacks: Attacks,
): string | undefined {
  // A remark for the reader is not sent.
  const [remark = ''] = /, where .*/.exec(attacks.payloads[0] ?? '') ?? [];
  const payloads = attacks.payloads.map((payload) => payload.replace(remark, ''));
  // A check of a path's segments, or of where it leads, cannot be tried, but it sees no encoded dots.
  const untried = way.findIndex(
    (one) =>
      one.is === 'check' &&
      checksIn(one.knowledge).some(({ check }) =>
        /^(?:prefixed|different|without)$/.test(check.is),
      ),
  );
  const inputs = new Set([
    ...(isDecodedAfter(way, untried) ? payloads.map(encode) : []),
    ...payloads,
  ]);
  let tries = 0;
  for (const input of inputs) {
    if (tries++ === MAX_TRIES) break;
    const others = insteadOf(r, way, attacks, input);
    if (!others)
      return input.includes(STAND_IN)
        ? `${input}, where ${STAND_IN} is what the check looks for`
        : input + remark;
    for (const other of others) if (other.length < MAX_LENGTH) inputs.add(other);
  }
  return undefined;
}

/** Nothing for an input that gets through. Else those that may get past the step which stops it. */
function insteadOf(
  r: Resolution,
  way: readonly Passage[],
  { vectors, fit }: Attacks,
  input: string,
): string[] | undefined {
  const attacks = (text: string): boolean => vectors.some(({ live }) => live.test(text));
  // The input as it has become, and the text that it is a part of.
  let [own, text] = [input, input];
  for (const [at, passage] of way.entries()) {
    const encoded = (): string[] => (isDecodedAfter(way, at) ? [encode(input)] : []);
    if (passage.is === 'check') {
      const needs = needsOf(r, passage.knowledge, text);
      if (needs)
        return [...needs.flatMap((need) => (fit ?? beside)(input, need) ?? []), ...encoded()];
    } else if (passage.is === 'wrap') {
      text = passage.before + text + passage.after;
    } else if (passage.is === 'replace') {
      const { pattern, text: put = '_' } = passage.replacement;
      const [left = own, all = text] = r.patterns.replace([own, text], pattern, put) ?? [];
      if (attacks(own) && !attacks(left))
        return [...disguises(r, input, passage.replacement), ...encoded()];
      [own, text] = [left, all];
    } else if (passage.is === 'decode') {
      [own, text] = [decoded(own), decoded(text)];
    } else break;
  }
  return undefined;
}

function beside(payload: string, { at, text }: Need): string | undefined {
  return at === 'start' ? text + payload : at === 'whole' ? undefined : payload + text;
}

function isDecodedAfter(way: readonly Passage[], at: number): boolean {
  return at >= 0 && way.slice(at).some(({ is }) => is === 'decode');
}

function encode(text: string): string {
  return text.replace(/[^\w%]/g, (one) => `%${one.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

function decoded(text: string): string {
  return text.replace(/%([0-7][\da-f])/gi, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
}

/** The input with what a replacement takes out put inside itself, written twice, or escaped. */
function disguises(
  { patterns }: Resolution,
  input: string,
  { pattern, text }: Replacement,
): string[] {
  const [marked = input] = patterns.replace([input], pattern, '\u0001$&\u0001') ?? [];
  const each = (change: (found: string) => string): string =>
    marked
      .split('\u0001')
      .map((part, at) => (at % 2 === 1 ? change(part) : part))
      .join('');
  if (text?.startsWith('\\')) return [each((found) => `\\${found}`)];
  return [
    each((found) => found.slice(0, -1) + found + found.slice(-1)),
    each((found) => found + found),
  ];
}
