import type { EntryPoint, EntryPointRef, Finding } from '@bug-hunter/contracts';
import { BY_EXPOSURE, ENTRY_KINDS } from '@bug-hunter/contracts/internal';
import { counted, words } from './summary.js';

const MOST_NAMED: number = 3;

export const ACCESS_WORDS: Readonly<Record<EntryPoint['access'], string>> = {
  public: 'anyone may call it',
  unknown: 'who may call it could not be decided, so it may be public',
  user: 'a caller must be signed in, or hold a key',
  role: 'a caller needs a role or a permission',
};

export const INPUT_WORDS: Readonly<Record<EntryPoint['input'], string>> = {
  followed: 'followed to its end',
  partly: 'followed in part: some of it reaches a gap',
  lost: 'not followed: the handler or its request could not be read',
  none: 'it takes none',
};

/** A route's method, or else its kind. */
export function verbOf({ kind, method }: EntryPointRef): string {
  return method ?? kind;
}

/** Such as `GET /orders/{id}` or `job sendMail`. */
export function titleOf(one: EntryPointRef): string {
  return `${verbOf(one)} ${one.path}`;
}

export function inputName({ channel, name }: EntryPoint['inputs'][number]): string {
  return name === undefined ? channel : `${channel}.${name}`;
}

export function sinkName({ kind, reachedByInput }: EntryPoint['sinks'][number]): string {
  return words(kind) + (reachedByInput ? ', reached by input' : '');
}

/** Such as `GET /a (public), PUT /a (user)`: the least guarded few of a finding's entry points. */
export function entryPointsText({ entryPoints = [] }: Finding): string | undefined {
  const named = entryPoints.slice(0, MOST_NAMED).map((one) => `${titleOf(one)} (${accessOf(one)})`);
  const rest = entryPoints.length > MOST_NAMED ? ' and more' : '';
  return named.length === 0 ? undefined : named.join(', ') + rest;
}

function accessOf({ access }: EntryPointRef): string {
  return access === 'unknown' ? 'access unknown' : access;
}

function tally<Value extends string>(
  order: readonly Value[],
  values: readonly Value[],
): [Value, number][] {
  return order
    .map((value): [Value, number] => [value, values.filter((one) => one === value).length])
    .filter(([, count]) => count > 0);
}

/** How many have each access, the least guarded first. */
export function accessCounts(all: readonly EntryPointRef[]): [EntryPoint['access'], number][] {
  return tally(
    BY_EXPOSURE,
    all.map(({ access }) => access),
  );
}

/** Such as `12 of 40 entry points (10 http, 2 job)`. */
export function entryPointCount(shown: readonly EntryPointRef[], total: number): string {
  const kinds = tally(
    ENTRY_KINDS,
    shown.map(({ kind }) => kind),
  ).map(([kind, count]) => `${count} ${kind}`);
  return (
    (shown.length < total ? `${shown.length} of ` : '') +
    counted(total, 'entry point') +
    (kinds.length > 1 ? ` (${kinds.join(', ')})` : '')
  );
}
