import { expect, it } from 'vitest';
import { planCalls, type CallPlanOptions } from '../src/index.js';

const CALLS: Record<string, string[]> = {
  handler: ['format', 'service'],
  service: ['log', 'repository', 'handler'],
  repository: ['query'],
};

function chosen(options: Partial<CallPlanOptions>): string[] {
  const graph = { callsOf: (id: string) => CALLS[id] ?? [], tokensOf: () => 10 };
  return planCalls({ ...graph, starts: ['handler'], maxTokens: 100, ...options }).map(
    ({ id }) => id,
  );
}

it.each([
  [{}, 'handler format service'],
  [{ hops: 2 }, 'handler format service log repository'],
  [{ isThin: (id: string) => id === 'service' }, 'handler format service log repository'],
  [{ hops: 0, targets: ['query', 'unknown'] }, 'handler service repository query'],
  [{ targets: ['repository'], maxTokens: 20 }, 'handler service repository'],
  [{ targets: ['query'], maxTokens: 20 }, 'handler format service'],
  [{ maxTokens: 0 }, 'handler'],
])('R1, R2: with %j it chooses %s', (options, ids) => {
  expect(chosen(options).join(' ')).toBe(ids);
});
