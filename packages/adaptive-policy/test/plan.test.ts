import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { readJsonFile, triageArtifactSchema } from '@bug-hunter/contracts';
import { describe, expect, it } from 'vitest';
import {
  adaptivePlanSchema,
  applyOverrides,
  benchmarkHistorySchema,
  chunkLimits,
  planAdaptive,
  type AdaptiveOptions,
} from '../src/index.js';

const names = (count: number) => Array.from({ length: count }, (_, at) => `f${at}.js`);
const calm = { totalFiles: 10, riskMap: { medium: names(10) } };
const plan = (options: Partial<AdaptiveOptions>) =>
  planAdaptive({ triage: calm, now: () => 0, ...options });
const measured = (aggregate: object) => ({ benchmark: { aggregate } });

describe('profiles', () => {
  it.each([
    ['fast', [32_000, 20, 1, 16, 82], 180_000],
    ['balanced', [48_000, 30, 2, 40, 75], 420_000],
    ['assurance', [64_000, 24, 3, 80, 70], 900_000],
  ] as const)('A1: %s has its own budgets', (profile, budgets, duration) => {
    const made = plan({ profile });
    expect(Object.values(made.budgetPolicy)).toEqual(budgets);
    expect(made.verificationPolicy).toEqual({
      requiredKinds: ['test'],
      maximumTotalDurationMs: duration,
      targetHighImpactFindings: profile !== 'fast',
    });
  });

  it.each([
    [{}, 'fast', /20 or less/],
    [{ security: true }, 'assurance', /security/],
    [measured({ recall: 0.79 }), 'assurance', /recall 0.79/],
    [measured({ precision: 0.92 }), 'balanced', /precision 0.92/],
    [measured({ expectedCalibrationError: 0.3 }), 'balanced', /calibration/],
    [measured({ repeatStability: { meanJaccard: 0.7 } }), 'balanced', /stability/],
    [measured({ precision: null, recall: null }), 'fast', /20 or less/],
    [{ triage: { totalFiles: 900 } }, 'balanced', /does not rate/],
  ])('A1: auto, given %j, chooses %s and says why', (options, profile, reason) => {
    const made = plan({ profile: 'auto', ...options });
    expect(made.profile).toBe(profile);
    expect(made.reasons[0]).toMatch(reason);
  });

  it('A1: a large repository without a risk map is rated by its domains', () => {
    const riskBreakdown = { critical: 10, high: 40, medium: 550 };
    const domains = [{ path: 'src', tier: 'CRITICAL' as const, fileCount: 600, riskBreakdown }];
    const made = plan({ profile: 'auto', triage: { totalFiles: 600, domains } });
    expect(made).toMatchObject({ profile: 'assurance', riskScore: 68.67 });
    expect(made.verificationPolicy.requiredKinds).toEqual(['typecheck', 'test']);
  });

  it('A1: poor results and large files adjust the budgets', () => {
    const poor = measured({ precision: 0.8, recall: 0.82, medianTokensPerTruePositive: 60_000 });
    expect(Object.values(plan(poor).budgetPolicy)).toEqual([38_400, 30, 3, 60, 77]);
    expect(plan(poor).reviewerPolicy.skepticPasses).toBe(2);
    const triage = { ...calm, avgTokensPerFile: 15_000 };
    expect(plan({ triage, profile: 'balanced' }).budgetPolicy.maxSourceTokens).toBe(30_000);
  });
});

describe('explicit settings', () => {
  it('A2: without options, chunks hold 30 files and 48,000 tokens', () => {
    const made = plan({ triage: { ...calm, avgTokensPerFile: 15_000 } });
    expect(made.profile).toBe('balanced');
    expect(chunkLimits(made)).toEqual({ maxFiles: 30, maxSourceTokens: 48_000 });
  });

  it('A2: they win over the profile and its adjustments, zero included', () => {
    const overrides = {
      maxSourceTokens: 900,
      chunkSize: 2,
      deltaHops: 0,
      expansionCap: 0,
      confidenceThreshold: 0,
    };
    const made = plan({ profile: 'auto', ...measured({ recall: 0.1 }), overrides });
    expect(Object.values(made.budgetPolicy)).toEqual([900, 2, 0, 0, 0]);
    expect(made.retrievalPolicy).toEqual({ maxTokens: 900, maxFiles: 24, dependencyHops: 0 });
  });

  it('A2: a chunk size alone turns the token limit off', () => {
    expect(chunkLimits(plan({ overrides: { chunkSize: 4 } }))).toEqual({ chunkSize: 4 });
  });

  it('names a setting that is out of range', () => {
    expect(() => plan({ overrides: { chunkSize: 31 } })).toThrow(/chunkSize/);
  });
});

describe('the saved plan', () => {
  it('A3: reads back unchanged, and the same settings leave it so', () => {
    const overrides = { chunkSize: 4, cacheMaxBytes: 1000 };
    const made = plan({ profile: 'auto', overrides });
    const read = adaptivePlanSchema.parse(JSON.parse(JSON.stringify(made)));
    expect(read).toEqual(made);
    expect(applyOverrides(read, overrides)).toEqual(made);
    expect(applyOverrides(read, { chunkSize: 5 }).reasons.join()).not.toContain('chunkSize is 4');
  });

  it("A3: drops another tool's values that nothing acts on", () => {
    const { retrievalPolicy: _, ...rest } = plan({});
    const foreign = { ...rest, reviewerPolicy: { skepticPasses: 1 }, earlyStop: { enabled: true } };
    expect(adaptivePlanSchema.parse(foreign)).toEqual(plan({}));
  });
});

const samples = fileURLToPath(new URL('../../../../shared/data/protocol-samples', import.meta.url));
it.skipIf(!existsSync(samples))('reads the protocol samples (skipped when absent)', () => {
  const made = plan({
    profile: 'auto',
    triage: readJsonFile(`${samples}/triage-sample.json`, triageArtifactSchema),
    benchmark: readJsonFile(`${samples}/expected-report.json`, benchmarkHistorySchema),
  });
  expect(made).toMatchObject({ profile: 'balanced', riskScore: 40.79 });
});
