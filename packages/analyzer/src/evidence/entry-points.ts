import { NONE } from '@bug-hunter/code-index/internal';
import type { EntryPoint } from '@bug-hunter/contracts';
import { BY_EXPOSURE, maskSecrets, type EntryPointRef } from '@bug-hunter/contracts/internal';
import type { Conduct } from '../access/conduct.js';
import type { Touch } from '../access/touches.js';
import type { Reached } from '../reach/reach.js';
import { HOLE } from '../resolve/constants.js';
import type { Entrance } from '../resolve/entrances.js';
import type { Sink } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';
import { UNKNOWN_STORE } from '../stores/names.js';
import type { Operation } from '../stores/operations.js';
import type { Locator } from './locator.js';
import { titleOfRef } from './wording.js';

/** Of the inputs, the stores and the dangerous calls of one entry point. The nearest are kept. */
const MAX_LISTED = 40;

export function refOf({ kind, method, path, access }: Entrance): EntryPointRef {
  return {
    kind,
    ...(method && { method }),
    path: maskSecrets(path.text.replaceAll(HOLE, '…')),
    access,
  };
}

export function titleOf(entrance: Entrance): string {
  return titleOfRef(refOf(entrance));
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
      (`${a.method} ${a.path.text}` < `${b.method} ${b.path.text}` ? -1 : 1),
  );
}

const operationOf = ({ verb }: Operation): 'read' | 'write' => (verb === 'read' ? verb : 'write');
/** A read with no name is mostly a clause that a helper adds to a query which has one. */
const isWorthListing = ({ store, verb }: Operation): boolean =>
  store !== UNKNOWN_STORE || verb !== 'read';
const inputOf = ({ keys }: Touch): string | undefined =>
  keys.find(({ input, names }) => input && names)?.input?.name;
/** What only serves a check, or follows from another use, is left out. */
const picksRecords = (one: Touch): boolean =>
  !one.adds && (one.changes || one.isShown || inputOf(one) !== undefined);
const isReply = ({ row }: Sink): boolean => row.variety?.endsWith('response') ?? false;
const callOf = ({ site, node }: Sink): number => (site === NONE ? node : site);

function firstOfEach<T>(all: readonly T[], keyOf: (one: T) => string): T[] {
  const firsts = new Map<string, T>();
  for (const one of all) {
    if (firsts.size === MAX_LISTED) break;
    if (!firsts.has(keyOf(one))) firsts.set(keyOf(one), one);
  }
  return [...firsts.values()];
}

export function describeEntrance(
  { program }: Resolution,
  locator: Locator,
  entrance: Entrance,
  { inputs, operations, sinks, input }: Reached,
  conduct: Conduct | undefined,
): EntryPoint {
  const { handler, chain, check } = entrance;
  const place = (node: number): { file: string; line: number } => {
    const { file, startLine } = locator.locate(node);
    return { file, line: startLine };
  };
  const rights = (conduct?.rights ?? [])
    .slice(0, MAX_LISTED)
    .map(({ name, node }) => ({ name: maskSecrets(name), ...place(node) }));
  const records = firstOfEach(conduct?.touches.filter(picksRecords) ?? [], (one) =>
    [one.operation.id, one.changes, inputOf(one), one.scope.is === 'sure'].join(),
  ).map((one) => ({
    store: maskSecrets(one.operation.store),
    operation: one.changes ? ('write' as const) : ('read' as const),
    ...place(one.operation.site),
    ...(inputOf(one) && { input: inputOf(one) }),
    ...(one.scope.is === 'sure' && {
      tie: { ...place(one.scope.node), code: locator.quote(one.scope.node) },
    }),
  }));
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
    inputs: inputs.slice(0, MAX_LISTED).map(({ channel, name }) => ({
      channel,
      ...(name && { name }),
    })),
    stores: firstOfEach(
      operations.filter(isWorthListing),
      (one) => `${one.id} ${operationOf(one)}`,
    ).map((one) => ({
      store: maskSecrets(one.store),
      operation: operationOf(one),
      ...place(one.site),
    })),
    ...(rights.length > 0 && { rights }),
    ...(records.length > 0 && { records }),
    sinks: firstOfEach(
      sinks.filter(({ sink, reachedByInput }) => reachedByInput || !isReply(sink)),
      ({ sink }) => `${sink.row.kind} ${callOf(sink)}`,
    ).map(({ sink, reachedByInput }) => ({
      kind: sink.row.kind,
      code: locator.quote(callOf(sink)),
      ...place(callOf(sink)),
      reachedByInput,
    })),
    input,
  };
}
