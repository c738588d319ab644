import { groupBy } from '@bug-hunter/contracts/internal';
import type { Spending, StoredCall, UsageReport } from '@bug-hunter/contracts/internal';
import { toNano, toUsd } from './prices.js';
import type { BudgetLedger } from './stored-budget.js';

function spending(calls: readonly StoredCall[]): Spending {
  const sum = (of: (call: StoredCall) => number): number =>
    calls.reduce((total, call) => total + of(call), 0);
  const priced = calls.every(({ costUsd }) => costUsd !== undefined);
  return {
    calls: calls.length,
    unmeasuredCalls: calls.filter(({ state }) => state === 'reserved').length,
    inputTokens: sum((call) => call.inputTokens),
    outputTokens: sum((call) => call.outputTokens),
    cacheReadTokens: sum((call) => call.cacheReadTokens),
    cacheWriteTokens: sum((call) => call.cacheWriteTokens),
    reasoningTokens: sum((call) => call.reasoningTokens),
    costUsd: priced ? toUsd(sum(({ costUsd = 0 }) => toNano(costUsd))) : null,
    durationMs: sum((call) => call.durationMs),
  };
}

export function usageReport(
  ledger: Pick<BudgetLedger, 'calls' | 'caps'>,
  confirmedBugs: number,
): UsageReport {
  const calls = ledger.calls();
  const total = spending(calls);
  const roles = [...groupBy(calls, ({ role, model }) => `${role} ${model}`).values()].map((own) => {
    const { role, model } = own[0] as StoredCall;
    return { role, model, ...spending(own) };
  });
  const perConfirmedBug =
    confirmedBugs === 0
      ? null
      : {
          tokens: (total.inputTokens + total.outputTokens) / confirmedBugs,
          costUsd: total.costUsd === null ? null : total.costUsd / confirmedBugs,
          durationMs: total.durationMs / confirmedBugs,
        };
  return { caps: ledger.caps(), total, roles, confirmedBugs, perConfirmedBug };
}
