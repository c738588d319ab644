import type { Budget, CallRequest, Task, TaskPrompt } from '@bug-hunter/contracts/internal';
import type { TaskReply } from '@bug-hunter/contracts/internal';
import { modelWorker, type ModelOptions } from '../src/index.js';
import { modelServer, type ModelServer, type Received, type Step } from './model-server.js';
import type { Turn, WireFormat } from './wire-formats.js';

export const KEY = 'a-made-up-key-0123456789';
export const ANSWER = { answer: { bugs: ['off by one'] } };
export const GOOD: Turn = { text: JSON.stringify(ANSWER.answer) };
export const READ = { name: 'read', input: { symbol: 'total' } };

const object = (properties: object): Record<string, unknown> => ({
  ...{ type: 'object', properties },
  ...{ required: Object.keys(properties), additionalProperties: false },
});

export interface Bench extends ModelServer {
  /** How each reservation ended. */
  ends: string[];
  reserved: CallRequest[];
  usages: unknown[];
  sleeps: number[];
  reads: unknown[];
  ask(prompt?: Partial<TaskPrompt>, task?: Partial<Task>, signal?: AbortSignal): Promise<TaskReply>;
  sent(at: number): unknown;
}

/** The real client against a scripted server, whose last step repeats. Pauses take no time. */
export async function bench(
  format: WireFormat,
  steps: Step[] | ((request: Received, at: number) => Step),
  {
    grants = Infinity,
    host = '127.0.0.1',
    ...options
  }: Partial<ModelOptions> & { grants?: number; host?: string } = {},
): Promise<Bench> {
  const server = await modelServer(
    format,
    Array.isArray(steps) ? (_, at) => steps[at] ?? (steps.at(-1) as Step) : steps,
  );
  const seen: Pick<Bench, 'ends' | 'reserved' | 'usages' | 'sleeps' | 'reads'> = {
    ...{ ends: [], reserved: [], usages: [], sleeps: [], reads: [] },
  };
  const budget: Budget = {
    async reserve(request) {
      if (seen.reserved.length >= grants) return { failure: { reason: 'no-money', detail: '' } };
      const at = seen.reserved.push(request) - 1;
      const end = (how: string): void => void (seen.ends[at] ??= how);
      return {
        settle: (usage) => (seen.usages.push(usage), end('settled')),
        release: () => end('released'),
        lose: () => end('lost'),
      };
    },
  };
  const clock = {
    now: () => seen.sleeps.reduce((sum, ms) => sum + ms, 0),
    sleep: async (ms: number) => void seen.sleeps.push(ms),
  };
  const env = { [format.keyVariable]: KEY };
  const baseUrl = server.url.replace('127.0.0.1', host);
  const worker = modelWorker({ model: format.model, env, clock, ...options, baseUrl });
  const backEnd = worker.connect(budget);
  const read = {
    ...{ name: 'read', description: 'Reads a symbol.' },
    inputSchema: object({ symbol: { type: 'string' } }),
    run: (input: unknown) => (seen.reads.push(input), 'THE BODY'),
  };
  const usual: TaskPrompt = {
    ...{ role: 'hunter', promptVersion: '1', system: 'THE RULES', user: 'THE CODE' },
    answerSchema: object({ bugs: { type: 'array', items: { type: 'string' } } }),
    ...{ tools: [read], maxToolCalls: 2 },
  };
  const first: Task = { id: 't', attempt: 1, role: 'hunter', chunkId: 'chunk-1', files: [] };
  return {
    ...server,
    ...seen,
    ask: (prompt, task, signal = new AbortController().signal) =>
      backEnd.answer({ ...first, ...task }, { ...usual, ...prompt }, signal),
    sent: (at) => JSON.parse(server.received[at]?.body ?? 'null'),
  };
}
