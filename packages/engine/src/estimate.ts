import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Estimate, TaskPrompt } from '@bug-hunter/contracts/internal';
import { findPrices } from '@bug-hunter/review';
import { checkCaps, chunkTokensWithin, estimateCalls, planCall } from '@bug-hunter/review/internal';
import type { PlannedCall } from '@bug-hunter/review/internal';
import { createTokenCounter } from '@bug-hunter/sources';
import type { ModelWorker } from '@bug-hunter/workers';
import { DEFAULT_OUTPUT_TOKENS } from '@bug-hunter/workers/internal';
import { withoutCalls, type BudgetOptions } from './budgeted-reviewer.js';
import { checkpoint } from './host.js';
import { failures } from './coverage.js';
import { MODEL } from './hunters.js';
import type { ScanOptions } from './options.js';
import type { ReviewerOptions } from './reviewer-options.js';
import { scan } from './scan.js';
import type { Survey } from './survey.js';

export interface EstimateOptions extends Omit<ScanOptions, 'reviewer' | 'worker' | 'resume'> {
  reviewer?: Omit<ReviewerOptions, 'backEnd' | 'conduct'>;
  /** Without it there are tokens, but no cost. It needs no key. */
  model?: Pick<ModelWorker, 'models' | 'maxOutputTokens'>;
  budget?: BudgetOptions;
}

/** The answers of a model that finds nothing new. Nothing follows from a Referee's. */
function quietAnswer({ role, claims = 0 }: TaskPrompt): unknown {
  const upheld = { analysis: 'Not asked.', verdict: 'upheld' };
  const verdicts = Array.from({ length: claims }, (_, at) => ({ id: at + 1, ...upheld }));
  return role === 'hunter' ? { findings: [] } : { verdicts };
}

/**
 * Builds the prompts of a model review and counts them. It is a real scan in a folder that is thrown
 * away, so it touches no artifact, ledger or cache, and it runs no check.
 */
export async function estimate(options: EstimateOptions): Promise<Survey<Estimate>> {
  const { model, budget = {}, reviewer, signal } = options;
  const models = Object.values(model?.models ?? {});
  const prices = await findPrices(models, budget.prices, options.now?.());
  checkCaps(budget, models, prices);
  const maxOutputTokens = model?.maxOutputTokens ?? DEFAULT_OUTPUT_TOKENS;
  const affordableChunkTokens = chunkTokensWithin(budget, prices, maxOutputTokens);
  const counter = await createTokenCounter();
  const calls: PlannedCall[] = [];
  let depth = '';
  const conduct: ReviewerOptions['conduct'] = async ({ review, prompt }, { setting }) => {
    ({ depth } = setting);
    for (let next = review.nextTask(); next.status === 'task'; next = review.nextTask()) {
      await checkpoint(signal);
      const asked = await prompt(next.task);
      calls.push(planCall(asked, model?.models[asked.role], counter.count));
      if (asked.role !== 'referee') review.submit(next.task, quietAnswer(asked));
    }
    review.abandon({ reason: 'estimated', detail: 'no model was asked' });
  };
  const folder = mkdtempSync(join(tmpdir(), 'bug-hunter-estimate-'));
  try {
    const { report, root } = await scan({
      ...options,
      ...{ stateDir: folder, outDir: false, cache: false },
      ...{ verificationPlan: undefined, verificationReport: undefined, sandbox: undefined },
      ...{ verificationRequired: undefined, resume: undefined, worker: undefined },
      ...{ verificationTotalBudgetMs: undefined, verificationMaxOutputBytes: undefined },
      reviewer: {
        ...reviewer,
        affordableChunkTokens,
        backEnd: withoutCalls(() => 'none'),
        conduct,
      },
      // The run cannot be resumed, so nobody may be told of it.
      onProgress: (event) => void (event.type === 'stage' && options.onProgress?.(event)),
    });
    // In a diff scan, only the files that the change touches are put to the model.
    const isDiff = options.base !== undefined || options.staged === true;
    const files = report.files.filter(({ outcome, hunters }) =>
      isDiff ? outcome === 'failed' || hunters?.includes(MODEL) : outcome !== 'skipped',
    );
    const counts = estimateCalls(calls, prices, maxOutputTokens);
    const unpriced = [...new Set(models)].filter((name) => !prices.has(name));
    const notices = [
      ...report.run.notices,
      ...(model ? [] : ['Add --model to see the cost.']),
      ...unpriced.map((name) => `The price of ${name} is unknown. Give it with --price.`),
      ...capNotices(budget, counts),
    ];
    const artifact: Estimate = {
      ...{ schemaVersion: 1, artifact: 'bug-hunter-estimate', depth },
      files: files.length,
      sourceTokens: files.reduce((sum, { tokens = 0 }) => sum + tokens, 0),
      ...counts,
      notices,
    };
    const unread = files.filter(({ reason }) => reason !== 'estimated');
    return { artifact, root, notices, incompleteReasons: failures(unread) };
  } finally {
    counter.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

function capNotices(
  { maxCostUsd = Infinity, maxTotalTokens = Infinity }: BudgetOptions,
  { least, largestReservation: largest }: Pick<Estimate, 'least' | 'largestReservation'>,
): string[] {
  return [
    { flag: '--max-cost', cap: maxCostUsd, one: largest.costUsd ?? 0, all: least.costUsd ?? 0 },
    {
      flag: '--max-total-tokens',
      cap: maxTotalTokens,
      one: largest.tokens,
      all: least.inputTokens,
    },
  ].flatMap(({ flag, cap, one, all }) => {
    if (cap < one) {
      return `${flag} is below the largest reservation, so the review would stop there or before. Raise it, or lower --max-source-tokens.`;
    }
    return cap < all ? `${flag} is below what was counted: expect only the riskiest chunks.` : [];
  });
}
