export const PROFILES = ['fast', 'balanced', 'assurance'] as const;
export const PROFILE_CHOICES = ['auto', ...PROFILES] as const;
export type Profile = (typeof PROFILES)[number];
export type ProfileChoice = (typeof PROFILE_CHOICES)[number];

export interface Budget {
  maxSourceTokens: number;
  maxFilesPerChunk: number;
  confidenceThreshold: number;
  deltaHops: number;
  expansionCap: number;
}

export const REFEREE_MODES = [
  'critical-plus-disputed',
  'all-critical-and-disputed',
  'all-small-critical-plus-disputed-large',
  'all',
] as const;

interface ReviewPreset {
  reviewerPolicy: {
    skepticPasses: number;
    refereeMode: (typeof REFEREE_MODES)[number];
    independentlyVerifyAllWhenFindingsAtMost?: number;
  };
  earlyStop: { stableRounds: number; maximumNoProgressRounds: number };
}

export const REVIEW_PRESETS: Readonly<Record<Profile, Readonly<ReviewPreset>>> = {
  fast: {
    reviewerPolicy: { skepticPasses: 1, refereeMode: 'critical-plus-disputed' },
    earlyStop: { stableRounds: 1, maximumNoProgressRounds: 2 },
  },
  balanced: {
    reviewerPolicy: { skepticPasses: 1, refereeMode: 'critical-plus-disputed' },
    earlyStop: { stableRounds: 2, maximumNoProgressRounds: 2 },
  },
  assurance: {
    reviewerPolicy: { skepticPasses: 2, refereeMode: 'all' },
    earlyStop: { stableRounds: 2, maximumNoProgressRounds: 3 },
  },
};

interface Preset extends Budget {
  verificationMs: number;
  cacheEntries: number;
}

export const CACHE_AGE_DAYS: number = 30;
export const CACHE_BYTES: number = 256 * 1024 * 1024;

export const PRESETS: Readonly<Record<Profile, Readonly<Preset>>> = {
  fast: {
    maxSourceTokens: 32_000,
    maxFilesPerChunk: 20,
    confidenceThreshold: 82,
    deltaHops: 1,
    expansionCap: 16,
    verificationMs: 180_000,
    cacheEntries: 10_000,
  },
  balanced: {
    maxSourceTokens: 48_000,
    maxFilesPerChunk: 30,
    confidenceThreshold: 75,
    deltaHops: 2,
    expansionCap: 40,
    verificationMs: 420_000,
    cacheEntries: 10_000,
  },
  assurance: {
    maxSourceTokens: 64_000,
    maxFilesPerChunk: 24,
    confidenceThreshold: 70,
    deltaHops: 3,
    expansionCap: 80,
    verificationMs: 900_000,
    cacheEntries: 20_000,
  },
};
