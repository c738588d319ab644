// `npm run confidence` writes this file from evals/verdicts.
export const VERDICT_COUNTS = [] as const;
