import type { ModelRow } from '@bug-hunter/analyzer';
import type { SinkKind } from '@bug-hunter/analyzer/internal';
import type { Probe } from './probe.js';
import { alternatives } from './routes.js';

/** Which attacks are stopped: by default all, for every kind. */
export interface Stops {
  kinds?: readonly SinkKind[] | undefined;
  removes?: string | undefined;
  /** The result is in quotes of its own. */
  quotes?: boolean;
}

export type Says =
  /** About the result. */
  | ({ is: 'cleans' } & Stops)
  /** About each input for which the call gives `verdict`. */
  | ({ is: 'admits'; verdict: boolean } & Stops)
  /** The call answers like the test of this name. */
  | { is: 'works-like'; test: string };

/** What a row says about one of its alternatives. */
export interface Claim {
  route: string;
  /** The route of the whole row. */
  row: string;
  says: Says;
  probes: Probe[];
  /** It says only that what a sink gives back is not the sink's input. */
  isOfSink: boolean;
}

/** The calls of these kinds are watched, but are not dangerous themselves. */
const WATCHED: readonly SinkKind[] = ['setting', 'credential', 'jwt'];

function saidBy(row: ModelRow): [route: string, says: Says] | undefined {
  switch (row.type) {
    case 'sanitizer':
      return [row.route, { is: 'cleans', kinds: row.kinds, removes: row.removes }];
    case 'source':
    case 'flow': {
      if (!row.cleans?.length) return undefined;
      const field = row.type === 'flow' ? /-> (\(\)\..*)/.exec(row.flow)?.[1] : undefined;
      const quotes = row.type === 'flow' && row.effect === 'quote';
      const { cleans: kinds, removes } = row;
      return [row.route + (field ?? ''), { is: 'cleans', kinds, removes, quotes }];
    }
    case 'guard':
      return [
        row.route,
        row.test.startsWith('safe')
          ? { is: 'admits', verdict: row.test !== 'safe-unless', kinds: row.kinds }
          : { is: 'works-like', test: row.test },
      ];
    default:
      return undefined;
  }
}

function routesOf({ routes }: Probe): string[] {
  return [routes].flat().flatMap(alternatives);
}

export function claimsOf(rows: readonly ModelRow[], probes: readonly Probe[]): Claim[] {
  const sinks = rows.flatMap((row) =>
    row.type === 'sink' && !WATCHED.includes(row.kind) ? alternatives(row.route) : [],
  );
  const isSink = (route: string): boolean =>
    sinks.some((sink) => sink.startsWith(route) && /^\??\([^)]/.test(sink.slice(route.length)));
  const probed = probes.map((probe) => ({ probe, routes: new Set(routesOf(probe)) }));
  return rows.flatMap((model) => {
    const [row, says] = saidBy(model) ?? [];
    if (row === undefined || !says) return [];
    return alternatives(row).map((route) => ({
      route,
      row,
      says,
      probes: probed.filter(({ routes }) => routes.has(route)).map(({ probe }) => probe),
      isOfSink: model.type === 'sanitizer' && !model.kinds && isSink(route),
    }));
  });
}

/** The claims that nothing checks, and the probes that check no claim. */
export function gapsOf(claims: readonly Claim[], probes: readonly Probe[]): string[] {
  const claimed = new Set(claims.map(({ route }) => route));
  return [
    ...claims
      .filter((claim) => claim.probes.length === 0 && !claim.isOfSink)
      .map(({ route }) => `${route} has no probe`),
    ...probes
      .flatMap(routesOf)
      .filter((route) => !claimed.has(route))
      .map((route) => `${route} has a probe, but no row`),
  ];
}
