import { collectSignals, type RiskSignal } from './signals.js';

/** The names that a file uses. A member keeps its last two parts: `req.query`, or `.query` after a call. */
export interface Usage {
  modules: readonly string[];
  /** What is called or constructed. */
  calls: ReadonlySet<string>;
  /** Other names that are read or written. */
  members: ReadonlySet<string>;
}

/** For each signal, the names that show it. Names are untrusted, so no pattern may backtrack much. */
export type SignalRows = Readonly<
  Partial<Record<RiskSignal, Partial<Record<keyof Usage, RegExp>>>>
>;

export function signalsOf(usage: Usage, rows: SignalRows): ReturnType<typeof collectSignals> {
  const kinds = ['modules', 'calls', 'members'] as const;
  return collectSignals((signal) =>
    kinds.some((kind) => anyMatch(usage[kind], rows[signal]?.[kind])),
  );
}

function anyMatch(names: Iterable<string>, pattern: RegExp | undefined): boolean {
  if (pattern) for (const name of names) if (pattern.test(name)) return true;
  return false;
}
