import { setImmediate as turn } from 'node:timers/promises';
import type { CallRequest, Caps, Reservation, StoredCall } from '@bug-hunter/contracts/internal';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { BudgetLedger } from '../src/budget/stored-budget.js';
import { findPrices, openBudget, usageReport, type RunBudget } from '../src/index.js';

const MODEL = 'own/model';
const RATES = { input: 3, output: 15, cacheRead: 0.25, cacheWrite: 3.75 };
const prices = await findPrices([MODEL], [RATES]);

function memoryLedger(): BudgetLedger {
  const calls: StoredCall[] = [];
  let caps: Caps = {};
  return {
    calls: () => structuredClone(calls),
    storeCall: (call) => void (calls[call.number - 1] = { ...call }),
    caps: () => caps,
    storeCaps: (given) => void (caps = given),
  };
}

/** Its worst case is `bytes` + 2,048 tokens in, and 1,000 out. */
function request(id: string, bytes: number = 952, model: string = MODEL): CallRequest {
  const task = { id, attempt: 1, role: 'hunter' };
  return { task, model, input: 'x'.repeat(bytes), maxOutputTokens: 1000 };
}

async function granted(budget: RunBudget, call: CallRequest): Promise<Reservation> {
  const grant = await budget.reserve(call);
  if ('failure' in grant) throw new Error(grant.failure.detail);
  return grant;
}

describe('the budget', () => {
  it('lets no schedule of parallel calls, losses and crashes pass a cap', async () => {
    const share = fc.constantFrom(1, 1, 0.5, 0.1);
    const step = fc.oneof(
      { weight: 6, arbitrary: fc.record({ start: fc.nat(20_000), task: fc.nat(3) }) },
      {
        weight: 5,
        arbitrary: fc.record({
          end: fc.nat(),
          how: fc.constantFrom('settle', 'settle', 'settle', 'silent', 'lose', 'release'),
          kind: fc.constantFrom('input', 'cacheRead', 'cacheWrite'),
          share,
        }),
      },
      { weight: 1, arbitrary: fc.constant({ crash: true }) },
    );
    const caps = fc.oneof(
      fc.record({ maxCostUsd: fc.nat(60).map((cents) => cents / 100) }),
      fc.record({ maxTotalTokens: fc.nat(120_000) }),
      fc.record({ maxCostUsd: fc.constant(0.25), maxTotalTokens: fc.nat(120_000) }),
    );
    const seen = { granted: 0, refused: 0, parallel: 0 };
    const steps = fc.array(step, { minLength: 10, maxLength: 40 });
    const property = fc.asyncProperty(caps, steps, async (limits: Caps, schedule) => {
      const ledger = memoryLedger();
      let budget = openBudget(ledger, { ...limits, prices });
      // The provider's own books. It bills the most it can until a call says otherwise.
      const bills: { tokens: number; micro: number }[] = [];
      let flying: { grant: Reservation; input: number; bill: (typeof bills)[number] }[] = [];
      let unanswered = 0;
      for (const next of schedule) {
        if ('start' in next) {
          unanswered += 1;
          void budget.reserve(request(`t${next.task}`, next.start)).then((grant) => {
            unanswered -= 1;
            if ('failure' in grant) return void (seen.refused += 1);
            const input = next.start + 2048;
            const bill = { tokens: input + 1000, micro: input * 3.75 + 1000 * 15 };
            bills.push(bill);
            seen.granted += 1;
            if (flying.push({ grant, input, bill }) > 1) seen.parallel += 1;
          });
        } else if ('crash' in next) {
          [budget, flying, unanswered] = [openBudget(ledger, { prices }), [], 0];
        } else if (flying.length > 0) {
          const { grant, input, bill } = flying.splice(next.end % flying.length, 1)[0]!;
          if (next.how === 'lose') grant.lose();
          else if (next.how === 'silent') grant.settle({});
          else if (next.how === 'release') {
            Object.assign(bill, { tokens: 0, micro: 0 });
            grant.release();
          } else {
            const [inputTokens, outputTokens] = [Math.ceil(input * next.share), 1000 * next.share];
            bill.tokens = inputTokens + outputTokens;
            bill.micro = inputTokens * RATES[next.kind] + outputTokens * RATES.output;
            grant.settle({ inputTokens, outputTokens, [`${next.kind}Tokens`]: inputTokens });
          }
        }
        await turn();
        const billed = (unit: 'tokens' | 'micro'): number => bills.reduce((n, b) => n + b[unit], 0);
        expect(billed('tokens')).toBeLessThanOrEqual(limits.maxTotalTokens ?? Infinity);
        expect(billed('micro') / 1e6).toBeLessThanOrEqual(limits.maxCostUsd ?? Infinity);
        const { total } = usageReport(ledger, 0);
        expect(total.costUsd).toBeGreaterThanOrEqual(billed('micro') / 1e6);
        if (flying.length === 0) expect(unanswered).toBe(0);
      }
    });
    await fc.assert(property, { seed: 5, numRuns: 200 });
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(100);
  });

  it('makes a call wait for those in flight, and refuses it only when none is left', async () => {
    const budget = openBudget(memoryLedger(), { maxTotalTokens: 5000, prices });
    const first = await granted(budget, request('a'));
    const second = granted(budget, request('b'));
    expect(await Promise.race([second, turn('waiting')])).toBe('waiting');
    first.settle({ inputTokens: 300, outputTokens: 100 });
    const third = budget.reserve(request('c'));
    (await second).lose();
    const detail = '--max-total-tokens leaves 600 tokens, and the next call could take 4000 tokens';
    expect(await third).toEqual({ failure: { reason: 'budget-exhausted', detail } });
    expect(budget.stopped?.detail).toBe(detail);
  });

  it('charges nothing for a call that is aborted while it waits', async () => {
    const ledger = memoryLedger();
    const budget = openBudget(ledger, { maxTotalTokens: 5000, prices });
    const first = await granted(budget, request('a'));
    const stop = new AbortController();
    const second = budget.reserve(request('b'), stop.signal);
    stop.abort(new Error('stop'));
    first.release();
    await expect(second).rejects.toThrow('stop');
    expect(usageReport(ledger, 0).total).toMatchObject({ calls: 1, inputTokens: 0, costUsd: 0 });
  });

  it('reserves for earlier reasoning, and for text that grows when it is normalised', async () => {
    const ledger = memoryLedger();
    const budget = openBudget(ledger, { prices });
    (await granted(budget, request('a'))).settle({ inputTokens: 10, outputTokens: 900 });
    await granted(budget, request('a'));
    await granted(budget, { ...request('b'), input: '\ufdfa' });
    expect(ledger.calls().map((call) => call.inputTokens)).toEqual([10, 3900, 2048 + 33]);
  });

  it('stops a capped run when a provider bills more than a request allows', async () => {
    const ledger = memoryLedger();
    const budget = openBudget(ledger, { maxCostUsd: 100, prices });
    (await granted(budget, request('a'))).settle({ inputTokens: 100, outputTokens: 9000 });
    expect(await budget.reserve(request('b'))).toMatchObject({
      failure: { reason: 'budget-overrun' },
    });
    expect(usageReport(ledger, 0).total.outputTokens).toBe(9000);
  });

  it('opens one chunk at a time near a cap, and any number without one', async () => {
    expect(openBudget(memoryLedger(), { prices }).chunksAtOnce()).toBe(Infinity);
    const budget = openBudget(memoryLedger(), { maxTotalTokens: 101_000, prices });
    expect(budget.chunksAtOnce()).toBe(1);
    await granted(budget, request('a'));
    expect(budget.chunksAtOnce()).toBe(2);
    await granted(budget, request('b'));
    expect(budget.chunksAtOnce()).toBe(1);
  });

  it('grants less output only when the cap has no room for all of it', async () => {
    const budget = openBudget(memoryLedger(), { maxTotalTokens: 7200, prices });
    const ask = (id: string) => budget.reserve({ ...request(id), leastOutputTokens: 100 });
    const first = await granted(budget, { ...request('a'), leastOutputTokens: 100 });
    const second = ask('b');
    first.lose();
    expect([first, await second]).toMatchObject([
      { maxOutputTokens: 1000 },
      { maxOutputTokens: 100 },
    ]);
    ((await second) as Reservation).lose();
    expect(await ask('c')).toMatchObject({ failure: { reason: 'budget-exhausted' } });
  });
});

describe('prices', () => {
  it('reserves at the dearest tier and cache rate, and settles at the real ones', async () => {
    const model = 'anthropic/claude-sonnet-4-5';
    const ledger = memoryLedger();
    const budget = openBudget(ledger, { prices: await findPrices([model]) });
    const call = await granted(budget, request('a', 247_952, model));
    expect(ledger.calls()[0]?.costUsd).toBeCloseTo(0.25 * 7.5 + 0.001 * 22.5, 9);
    const cached = { cacheReadTokens: 20_000, cacheWriteTokens: 10_000 };
    call.settle({ inputTokens: 60_000, outputTokens: 500, ...cached });
    const { total, perConfirmedBug } = usageReport(ledger, 2);
    expect(total.costUsd).toBeCloseTo(0.09 + 0.006 + 0.0375 + 0.0075, 9);
    expect(perConfirmedBug).toMatchObject({ tokens: 30_250, costUsd: 0.0705 });
  });

  it('never takes an unknown price for zero', async () => {
    const models = ['openai/no-such-model', 'openai-compatible/gpt-5', 'google/gemma-3'];
    const none = await findPrices(models);
    expect(none.size).toBe(0);
    const ledger = memoryLedger();
    const call = await granted(openBudget(ledger, { prices: none }), request('a'));
    call.settle({ inputTokens: 1000, outputTokens: 0 });
    expect(usageReport(ledger, 1)).toMatchObject({
      total: { costUsd: null },
      perConfirmedBug: { costUsd: null },
    });
    expect(() => openBudget(ledger, { maxCostUsd: 1, prices: none })).toThrow(/price .* unknown/);
    openBudget(ledger, { maxCostUsd: 1, prices });
    expect(usageReport(ledger, 0).total.costUsd).toBe(0.003);
  });

  it('rejects a price for a model that is not used, and a negative one', async () => {
    await expect(findPrices([MODEL], [{ ...RATES, model: 'x' }])).rejects.toThrow(/no role uses/);
    await expect(findPrices([MODEL], [{ input: -1, output: 1 }])).rejects.toThrow(/input price/);
  });
});
