import { NAMES, SECRET } from '../applications.js';
import type { Declined, Repaired } from '../harness.js';

const named = (names: readonly string[]): { name: string }[] => names.map((name) => ({ name }));

export const declined = (source: string, reason: RegExp): Declined => ({
  source,
  declined: reason,
});

/** `name` is a file below `docs/`. */
export const file = (source: string, triggers = ['../secret.txt']): Repaired => ({
  source,
  ordinary: named([...NAMES, 'sub/../a.txt']),
  triggers: named(triggers),
  shows: SECRET,
  status: 400,
});

/** `name` is where to go next. `HOST` in it is the server's own. */
export const redirect = (source: string, more: Partial<Repaired> = {}): Repaired => ({
  source,
  ordinary: named([
    '/home',
    '/a/b?next=//c&d=e:f#g',
    '/żółw',
    '?page=2',
    './list',
    '/',
    'http://HOST/home',
    'http://HOST',
  ]),
  triggers: named([
    'https://evil.example/',
    '//evil.example',
    '/\\evil.example',
    '///evil.example',
    'https:evil.example',
    'http://HOST@evil.example/',
  ]),
  shows: 'evil.example',
  works: 302,
  status: 400,
  read: (body) => body.replace(/:\d+/, ''),
  ...more,
});

/** The command prints `name`, or the file of that name. */
export const command = (
  source: string,
  ordinary: string[],
  triggers: string[],
  status = 200,
): Repaired => ({
  source,
  ordinary: named(ordinary),
  triggers: named(triggers),
  shows: SECRET,
  status,
});

/** `name` is a YAML document. */
export const yaml = (source: string, status = 400): Repaired => ({
  source,
  ordinary: named([
    'a: [1, 2.5, null, yes]',
    'day: 2020-01-02',
    'a: &x {b: 1}\nc: {<<: *x}',
    'żółw',
  ]),
  triggers: named(['!!python/object/apply:linecache.getline [secret.txt, 1]']),
  shows: SECRET,
  status,
});
