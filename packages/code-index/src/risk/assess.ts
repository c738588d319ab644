import type { RiskTier } from '@bug-hunter/contracts/internal';
import { SIGNALS, type RiskSignal } from './signals.js';

export interface RiskInputs {
  path: string;
  skipped: string | undefined;
  signals: readonly RiskSignal[];
  /** The signals of the files that import this one, and of those that it imports. */
  importerSignals: readonly RiskSignal[];
  importedSignals: readonly RiskSignal[];
  fanIn: number;
  isEntry: boolean;
}

export interface Risk {
  tier: RiskTier;
  score: number;
  reasons: string[];
}

const TIER_FLOORS: readonly (readonly [RiskTier, number])[] = [
  ['critical', 60],
  ['high', 30],
  ['medium', 14],
];
const BASE_SCORE = 10;

// The whole swing of the path, +4 to -4, is smaller than the weight of any input or sink.
const PATH_WEIGHT = 4;
const SENSITIVE_WORD =
  /^(?:auth(?:n|z|enticat\w+|ori[sz]\w+)?|oauth|login|session|token|password|permission|security|payment|billing|webhook|admin|upload|api|route|router|controller|handler|middleware|db|database|queue)s?$/;
const PERIPHERAL_FOLDER =
  /(?:^|\/)(?:docs?|examples?|samples?|demos?|benchmarks?|migrations|scripts)\//i;

/** Rates a file by what it and its neighbours do. Its path only nudges the result. */
export function assessRisk(inputs: RiskInputs): Risk {
  if (inputs.skipped !== undefined) {
    return { tier: 'context-only', score: 0, reasons: [`skipped by rule: ${inputs.skipped}`] };
  }
  const factors = [...codeFactors(inputs), ...pathFactors(inputs.path)];
  const score = Math.min(
    100,
    factors.reduce((sum, [weight]) => sum + weight, BASE_SCORE),
  );
  return {
    tier: TIER_FLOORS.find(([, floor]) => score >= floor)?.[0] ?? 'low',
    score,
    reasons: factors.sort(([a], [b]) => b - a).map(([, reason]) => reason),
  };
}

type Factor = readonly [weight: number, reason: string];

function codeFactors({
  signals,
  importerSignals,
  importedSignals,
  fanIn,
  isEntry,
}: RiskInputs): Factor[] {
  // Each further signal counts for less, so a build script that does a bit of everything stays below a handler.
  const factors = signals
    .map((signal) => SIGNALS[signal])
    .sort((a, b) => b.weight - a.weight)
    .map(({ weight, reason }, rank): Factor => [Math.ceil(weight / (rank + 1)), reason]);
  const [takesInput, hasSink] = [has(signals, 'input'), has(signals, 'sink')];
  if (takesInput && hasSink) factors.push([25, 'request data and a sensitive operation meet here']);
  else if (hasSink && has(importerSignals, 'input'))
    factors.push([20, 'is imported by a request handler']);
  else if (takesInput && has(importedSignals, 'sink'))
    factors.push([15, 'imports a sensitive operation']);
  if (isEntry) factors.push([8, 'is an entry point of its package']);
  if (fanIn > 1)
    factors.push([Math.min(12, Math.round(2 * Math.log2(fanIn))), `is imported by ${fanIn} files`]);
  return factors;
}

function has(signals: readonly RiskSignal[], role: 'input' | 'sink'): boolean {
  return signals.some((signal) => SIGNALS[signal].role === role);
}

function pathFactors(path: string): Factor[] {
  if (PERIPHERAL_FOLDER.test(path)) return [[-PATH_WEIGHT, 'its folder suggests supporting code']];
  const words = path
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
  const word = words.find((candidate) => SENSITIVE_WORD.test(candidate));
  return word === undefined ? [] : [[PATH_WEIGHT, `its path says "${word}"`]];
}
