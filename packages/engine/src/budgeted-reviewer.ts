import { BugHunterError, type Caps, type ModelBackEnd } from '@bug-hunter/contracts/internal';
import { findPrices, openBudget, type GivenPrice } from '@bug-hunter/review';
import { checkCaps, chunkTokensWithin } from '@bug-hunter/review/internal';
import type { ModelWorker } from '@bug-hunter/workers';
import type { ReviewerOptions } from './reviewer-options.js';

/** On a resume, a cap that is not given stays as the run had it. */
export interface BudgetOptions extends Caps {
  /** They win over the built-in list. */
  prices?: readonly GivenPrice[];
  /** Milliseconds since the epoch. */
  now?: () => number;
}

/** The part of a scan's `reviewer` that calls a model under the run's stored budget. */
export async function budgetedReviewer(
  model: ModelWorker,
  options: BudgetOptions = {},
): Promise<Pick<ReviewerOptions, 'backEnd' | 'conduct' | 'affordableChunkTokens'>> {
  const models = Object.values(model.models);
  const prices = await findPrices(models, options.prices, options.now?.());
  checkCaps(options, models, prices);
  model.checkAccess();
  return {
    backEnd: withoutCalls(model.identity),
    affordableChunkTokens: chunkTokensWithin(options, prices, model.maxOutputTokens),
    async conduct({ run, review, drive }) {
      const budget = openBudget(run, { ...options, prices });
      if (run.resumed) review.requeue();
      await drive(model.connect(budget), { budget });
    },
  };
}

/** Names a model for the cache and the run's settings, but cannot spend. */
export function withoutCalls(identity: ModelBackEnd['identity']): ModelBackEnd {
  const answer = (): never => {
    throw new BugHunterError('no-budget', 'A model was called outside the budget of its run.', {
      hint: 'Pass on both `backEnd` and `conduct` from budgetedReviewer.',
    });
  };
  return { identity, answer };
}
