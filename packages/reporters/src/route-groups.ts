import { groupBy, type EntryPointRef } from '@bug-hunter/contracts/internal';

/** A group is split when it is longer than about a screen. */
const MOST_IN_GROUP: number = 30;
/** Fewer than these stay with their parent, since a heading each would bury them. */
const LEAST_IN_GROUP: number = 4;

export interface RouteGroup<T> {
  kind: EntryPointRef['kind'];
  /** What the paths of its members start with. It may be empty. */
  prefix: string;
  members: T[];
}

interface Split<T> {
  one: T;
  /** Each starts with its separator. */
  parts: string[];
}

function groupsBelow<T>(all: Split<T>[], from: number): { prefix: string; members: T[] }[] {
  const shared = all[0]?.parts ?? [];
  let depth = from;
  while (depth < shared.length && all.every(({ parts }) => parts[depth] === shared[depth])) depth++;
  const children = groupBy(all, ({ parts }) => parts[depth]);
  const apart = [...children].flatMap(([part, some]) =>
    all.length > MOST_IN_GROUP && part !== undefined && some.length >= LEAST_IN_GROUP ? [some] : [],
  );
  const taken = new Set(apart.flat());
  const members = all.flatMap((split) => (taken.has(split) ? [] : [split.one]));
  return [
    ...(members.length > 0 ? [{ prefix: shared.slice(0, depth).join(''), members }] : []),
    ...apart.flatMap((some) => groupsBelow(some, depth + 1)),
  ];
}

/** By kind, then by the start of the path: `/api/users` of a route, `users` of `users.create`. */
export function groupRoutes<T extends EntryPointRef>(all: readonly T[]): RouteGroup<T>[] {
  return [...groupBy(all, ({ kind }) => kind)].flatMap(([kind, some]) => {
    const separator = kind === 'http' ? /(?=\/)/ : /(?=[/.:])/;
    const split = some.map((one) => ({ one, parts: one.path.split(separator, 32) }));
    return groupsBelow(split, 0).map((group) => ({ kind, ...group }));
  });
}
