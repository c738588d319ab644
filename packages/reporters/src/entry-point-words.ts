import { BY_EXPOSURE, ENTRY_KINDS, MOST_ENTRY_POINTS } from '@bug-hunter/contracts/internal';
import type { EntryPoint, EntryPointRef, Finding, Report } from '@bug-hunter/contracts/internal';
import { harmlessText } from './harmless-text.js';
import { clip } from './sarif-parts.js';
import { counted, words } from './summary.js';

const MOST_NAMED: number = 3;
const MOST_TITLE: number = 200;

export const ACCESS_WORDS: Readonly<Record<EntryPoint['access'], string>> = {
  public: 'no check refuses a caller, so anyone may call it',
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

/** Such as `reads notes by params.id`. */
export function recordUse({
  operation,
  store,
  input,
}: NonNullable<EntryPoint['records']>[number]): string {
  return `${operation}s ${store}${input === undefined ? '' : ` by ${input}`}`;
}

export const NO_TIE: string = 'no tie to the caller was seen';

export function sinkName({ kind, reachedByInput }: EntryPoint['sinks'][number]): string {
  return words(kind) + (reachedByInput ? ', reached by input' : '');
}

/** Such as `GET /a (public)`, for the least guarded few of a finding's entry points. */
export function namedEntryPoints({ entryPoints = [] }: Finding): string[] {
  const { length } = entryPoints;
  const named = entryPoints.slice(0, length > MOST_NAMED + 1 ? MOST_NAMED : length).map((one) => {
    const access = one.access === 'unknown' ? 'access unknown' : one.access;
    return `${harmlessText(clip(titleOf(one), MOST_TITLE))} (${access})`;
  });
  const rest = `${length < MOST_ENTRY_POINTS ? '' : 'at least '}${length - named.length}`;
  return named.length < length ? [...named, `and ${rest} more`] : named;
}

/** Such as `Entry points: GET /a (public), PUT /a (user)`, or nothing. */
export function entryPointsLine(finding: Finding): string[] {
  const named = namedEntryPoints(finding);
  return named.length === 0 ? [] : [`${entryPointsLabel(finding)}: ${named.join(', ')}`];
}

export function entryPointsLabel({ entryPoints = [] }: Finding): string {
  return entryPoints.length === 1 ? 'Entry point' : 'Entry points';
}

export function whyNoEntryPoints({
  targets,
  complete,
}: Pick<Report, 'targets' | 'complete'>): string {
  if (!targets.includes('.')) {
    return `No entry point has its handler in ${clip(targets.join(', '), MOST_TITLE)}. A path selects handlers, not the files that register them; without one, the whole repository is listed.`;
  }
  const found = `No entry point was found${complete ? '' : ' in what was analysed'}.`;
  return `${found} Either this code serves no requests, as in a library or a browser, or it uses a framework or a way to add routes that is not modelled. Only JavaScript, TypeScript, Python and Go are mapped.`;
}

function tally<Key extends 'access' | 'kind', Value extends EntryPointRef[Key]>(
  all: readonly EntryPointRef[],
  key: Key,
  order: readonly Value[],
): [Value, number][] {
  return order
    .map((value): [Value, number] => [value, all.filter((one) => one[key] === value).length])
    .filter(([, count]) => count > 0);
}

/** How many have each access, the least guarded first. */
export function accessCounts(all: readonly EntryPointRef[]): [EntryPoint['access'], number][] {
  return tally(all, 'access', BY_EXPOSURE);
}

/** Such as `12 of 40 entry points (10 http, 2 job)`. */
export function entryPointCount(shown: readonly EntryPointRef[], total: number): string {
  const kinds = tally(shown, 'kind', ENTRY_KINDS).map(([kind, count]) => `${count} ${kind}`);
  return (
    (shown.length < total ? `${shown.length} of ` : '') +
    counted(total, 'entry point') +
    (kinds.length > 1 ? ` (${kinds.join(', ')})` : '')
  );
}
