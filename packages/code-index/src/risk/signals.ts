export type TrustBoundary =
  | 'external-input'
  | 'auth'
  | 'data-store'
  | 'async-boundary'
  | 'filesystem'
  | 'process'
  | 'network';

interface SignalInfo {
  /** Untrusted data comes in at an `input` and does harm at a `sink`. */
  role: 'input' | 'sink' | 'context';
  weight: number;
  boundary?: TrustBoundary;
  reason: string;
}

const TABLE = {
  request: { role: 'input', weight: 20, boundary: 'external-input', reason: 'handles requests' },
  'other-input': {
    role: 'context',
    weight: 8,
    boundary: 'external-input',
    reason: 'reads arguments, messages or the page address',
  },
  command: { role: 'sink', weight: 24, boundary: 'process', reason: 'runs programs' },
  'dynamic-code': { role: 'sink', weight: 24, reason: 'evaluates code or deserialises objects' },
  database: { role: 'sink', weight: 18, boundary: 'data-store', reason: 'queries a data store' },
  filesystem: { role: 'sink', weight: 12, boundary: 'filesystem', reason: 'uses the file system' },
  network: { role: 'sink', weight: 10, boundary: 'network', reason: 'makes network requests' },
  markup: { role: 'sink', weight: 10, reason: 'writes raw HTML or redirects' },
  auth: { role: 'sink', weight: 22, boundary: 'auth', reason: 'checks credentials or permissions' },
  payment: { role: 'sink', weight: 22, reason: 'moves money' },
  crypto: { role: 'context', weight: 8, reason: 'uses cryptography' },
  concurrency: {
    role: 'context',
    weight: 4,
    boundary: 'async-boundary',
    reason: 'runs work concurrently',
  },
} as const satisfies Record<string, SignalInfo>;

/** Something that a file does, in any language. It orders work and is never a finding. */
export type RiskSignal = keyof typeof TABLE;

export const SIGNALS: Readonly<Record<RiskSignal, SignalInfo>> = TABLE;

/** The signals for which `test` holds, in a fixed order, and the boundaries that they imply. */
export function collectSignals(test: (signal: RiskSignal) => boolean): {
  signals: RiskSignal[];
  trustBoundaries: TrustBoundary[];
} {
  const signals = (Object.keys(SIGNALS) as RiskSignal[]).filter(test);
  const boundaries = signals.flatMap((signal) => SIGNALS[signal].boundary ?? []);
  return { signals, trustBoundaries: [...new Set(boundaries)] };
}
