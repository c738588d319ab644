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
  return collectSignals((signal) => {
    const { modules, calls, members } = rows[signal] ?? {};
    return (
      anyMatch(usage.modules, modules) ||
      anyMatch(usage.calls, calls) ||
      anyMatch(usage.members, members)
    );
  });
}

function anyMatch(names: Iterable<string>, pattern: RegExp | undefined): boolean {
  if (pattern) for (const name of names) if (pattern.test(name)) return true;
  return false;
}
