import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasEnded } from '../src/scan.js';
import type { Change, Delivery } from '../src/stores/store.js';
import { cancelled, claimed, finished, holds, retried, submitted } from '../src/transitions.js';
import type { Outcome } from '../src/transitions.js';

const AT = '2026-01-01T00:00:00.000Z';
const OUTCOMES: Outcome[] = [
  { type: 'completed', verdict: 'clean', findings: 0, report: new Uint8Array() },
  { type: 'failed', error: { code: 'x', message: 'x' } },
  { type: 'crashed', detail: 'x' },
  { type: 'stopped' },
];

const small = fc.integer({ min: 1, max: 3 });
const step = fc.record({
  act: fc.constantFrom('claim', 'claim', 'finish', 'finish', 'cancel', 'retry'),
  by: fc.record({ id: fc.constant('a'), round: small, delivery: small }),
  outcome: fc.constantFrom(...OUTCOMES),
});

test('in any order of claims and results, only the latest claim writes and a scan ends once', () => {
  const property = fc.property(fc.array(step, { minLength: 30, maxLength: 60 }), (steps) => {
    let { entry } = submitted('a', { path: '/a' }, {}, AT);
    const claims: Delivery[] = [];
    for (const { act, by, outcome } of steps) {
      const { status } = entry.scan;
      let change: Change | undefined;
      if (act === 'claim') change = claimed(entry, by, 3, AT);
      if (act === 'cancel' && !hasEnded(status)) change = cancelled(entry, AT);
      if (act === 'retry' && /failed|cancelled/.test(status)) change = retried(entry, AT);
      if (act === 'finish' && holds(entry, by)) {
        expect(by).toEqual(claims.at(-1));
        change = finished(entry, outcome, 3, AT);
      }
      if (change === undefined) continue;
      if (act === 'claim') {
        const later = claims.filter((one) => one.round === by.round && one.delivery >= by.delivery);
        expect(later).toEqual([]);
        claims.push(by);
      }
      expect(hasEnded(status)).toBe(act === 'retry');
      expect(change.event?.id).toBe(entry.lastEvent + 1);
      // A new round is what adds a job, so a scan that waits always has one.
      expect(change.entry.round > entry.round).toBe(change.entry.scan.status === 'queued');
      entry = change.entry;
      expect(entry.crashes < 3 || entry.scan.status === 'failed').toBe(true);
    }
  });
  fc.assert(property, { seed: 8, numRuns: 200 });
});
