import type { FixWriter, ModelBackEnd, StoredCall } from '@bug-hunter/contracts/internal';
import type { UsageReport } from '@bug-hunter/contracts/internal';
import { findPrices, modelFixer, openBudget, usageReport } from '@bug-hunter/review';
import { checkCaps, chunkTokensWithin } from '@bug-hunter/review/internal';
import type { ModelWorker } from '@bug-hunter/workers';
import type { BudgetOptions } from './budgeted-reviewer.js';
import type { ReviewerOptions } from './reviewer-options.js';

export interface FixModelOptions extends BudgetOptions {
  worker: ModelWorker;
  /** The model also hunts, in the scan and in each rescan, so that its own findings can be fixed. */
  review?: boolean | undefined;
}

interface FixModel {
  backEnd: ModelBackEnd;
  writer: FixWriter;
  reviewer: ReviewerOptions | undefined;
  usage(): UsageReport;
}

/** One budget covers every scan and every fix. It lives in memory, because a fix is not resumed. */
export async function openFixModel({
  worker,
  review,
  ...options
}: FixModelOptions): Promise<FixModel> {
  const models = Object.values(worker.models);
  const prices = await findPrices(models, options.prices, options.now?.());
  checkCaps(options, models, prices);
  const calls = new Map<number, StoredCall>();
  const ledger: Parameters<typeof openBudget>[0] = {
    calls: () => [...calls.values()],
    storeCall: (call) => void calls.set(call.number, call),
    caps: () => ({ maxCostUsd: options.maxCostUsd, maxTotalTokens: options.maxTotalTokens }),
    storeCaps: () => undefined,
  };
  const budget = openBudget(ledger, { ...options, prices });
  const backEnd = worker.connect(budget);
  const reviewer: ReviewerOptions = {
    backEnd,
    affordableChunkTokens: chunkTokensWithin(options, prices, worker.maxOutputTokens),
    conduct: ({ drive }) => drive(backEnd, { budget }),
  };
  return {
    backEnd,
    writer: modelFixer(backEnd),
    reviewer: review ? reviewer : undefined,
    usage: () => usageReport(ledger, 0),
  };
}
