import type { EntryPoint, EntryPointRef } from '@bug-hunter/contracts';
import { maskSecrets } from '@bug-hunter/contracts/internal';
import { HOLE } from '../resolve/constants.js';
import type { Entrance } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Locator } from './locator.js';

/** `unknown` may be public, so it comes before those that are guarded. */
const BY_EXPOSURE: readonly EntryPoint['access'][] = ['public', 'unknown', 'user', 'role'];

export function refOf({ kind, method, path, access }: Entrance): EntryPointRef {
  return {
    kind,
    ...(method && { method }),
    path: maskSecrets(path.text.replaceAll(HOLE, '…')),
    access,
  };
}

/** `GET /a`, or the name of a procedure. */
export function titleOf(entrance: Entrance): string {
  const { method, path } = refOf(entrance);
  return method === undefined ? path : `${method} ${path}`;
}

/** The entry points that run all of the nodes, or as many of the first as any does. The least guarded come first. */
export function entrancesOf({ entrances }: Resolution, nodes: readonly number[]): Entrance[] {
  let found: Entrance[] = [];
  for (const node of nodes) {
    const reaching = entrances.reaching(node);
    const shared = found.length === 0 ? [...reaching] : found.filter((one) => reaching.has(one));
    if (shared.length > 0) found = shared;
  }
  const rank = ({ access }: Entrance): number => BY_EXPOSURE.indexOf(access);
  return found.sort(
    (a, b) =>
      rank(a) - rank(b) ||
      a.path.text.length - b.path.text.length ||
      (titleOf(a) < titleOf(b) ? -1 : 1),
  );
}

export function describeEntrance(
  { program }: Resolution,
  locator: Locator,
  entrance: Entrance,
): EntryPoint {
  const { handler, chain, check } = entrance;
  const place = (node: number): { file: string; line: number } => {
    const { file, startLine } = locator.locate(node);
    return { file, line: startLine };
  };
  const name = program.text(handler).trim();
  const { file, startLine: line, endLine } = locator.locate(entrance.start);
  return {
    ...refOf(entrance),
    handler: { file, line, endLine, ...(name && { name }) },
    chain: chain.map((stage) => ({
      name: stage.name,
      ...place(stage.functions.at(-1) ?? stage.site),
    })),
    ...(check && {
      check: { ...place(check.node), code: locator.quote(check.node), note: check.note },
    }),
    inputs: [],
    stores: [],
    sinks: [],
    input: 'lost',
  };
}
