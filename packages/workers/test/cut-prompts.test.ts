import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ANSWER, GOOD, READ, bench } from './model-bench.js';
import type { Received, Step } from './model-server.js';
import { ANTHROPIC, COMPATIBLE, type Turn } from './wire-formats.js';

interface Message {
  role: string;
  content: string | null;
}

interface Server {
  context?: number;
  charactersPerToken?: number;
  /** Ollama keeps a whole context of a prompt that is too long, or in later versions half. */
  keeps?: 'all' | 'half';
  usage?(read: number, cached: number): object | undefined;
  /** How many times the model uses a tool before it answers. */
  steps?: number;
}

const code = (lines: number): string =>
  Array.from({ length: lines }, (_, at) => `const total${at} = price * count;`).join('\n');

/** Shortens a prompt as Ollama does: first by its oldest turns, then by tokens. */
function local({ context = Infinity, charactersPerToken = 3.6, ...server }: Server) {
  let cache = '';
  return ({ body }: Received): Step => {
    const { messages, tools } = JSON.parse(body) as { messages: Message[]; tools?: unknown };
    const [system, ...turns] = messages;
    const text = (): string =>
      [system?.content, JSON.stringify(tools), ...turns.map(({ content }) => content)].join('\n');
    const tokens = (length = text().length): number => Math.ceil(length / charactersPerToken);
    while (tokens() > context && turns.length > 1) turns.shift();
    const kept = server.keeps === 'half' ? context - Math.floor((context - 4) / 2) : context;
    const read = tokens() > context ? kept : tokens();
    const now = text();
    let shared = 0;
    while (shared < cache.length && cache[shared] === now[shared]) shared++;
    cache = now;
    const cached = tokens() > context ? 0 : Math.min(tokens(shared), read - 1);
    const used = messages.filter(({ role }) => role === 'tool').length;
    const turn: Turn = tools && used < (server.steps ?? 0) ? { calls: [READ] } : GOOD;
    const counts = server.usage ? server.usage(read, cached) : { prompt_tokens: read };
    const usage = counts && { ...counts, completion_tokens: 5 };
    return { status: 200, body: { ...(COMPATIBLE.reply(turn) as object), usage } };
  };
}

const reading = (text: string) => ({
  tools: [
    { name: 'read', description: 'Reads.', inputSchema: { type: 'object' }, run: () => text },
  ],
});
const CUT = {
  failure: { reason: 'prompt-cut', detail: expect.stringContaining('OLLAMA_CONTEXT_LENGTH=') },
};
const ACCOUNTS: Record<string, Server['usage']> = {
  'within the total': (read, cached) => ({
    prompt_tokens: read,
    prompt_tokens_details: { cached_tokens: cached },
  }),
  'beside the total': (read, cached) => ({
    prompt_tokens: read - cached,
    prompt_tokens_details: { cached_tokens: cached },
  }),
  'as Anthropic does': (read, cached) => ({
    prompt_tokens: 1,
    cache_read_input_tokens: cached,
    cache_creation_input_tokens: read - cached - 1,
  }),
  nowhere: (read, cached) => ({ prompt_tokens: read - cached }),
};

describe('a prompt that the server cuts gives no answer', () => {
  test.each<[string, Server, number]>([
    ['to its context', { context: 4096 }, 4000],
    ['to half of it', { context: 4096, keeps: 'half' }, 4000],
    ['to an odd size', { context: 7777 }, 1200],
    ['by less than tokenizers differ', { context: 4096, charactersPerToken: 2.5 }, 330],
    ['to a quarter, whatever its size', { usage: (read) => ({ prompt_tokens: read >> 2 }) }, 1000],
  ])('%s', async (_, server, lines) => {
    const run = await bench(COMPATIBLE, local(server));
    expect(await run.ask({ user: code(lines) })).toEqual(CUT);
    expect(run.ends).toEqual(['settled', 'settled']);
  });

  test.each([
    [400, 100],
    [30, 440],
  ])('when a task of %i lines makes way for a tool result of %i', async (task, result) => {
    const run = await bench(COMPATIBLE, local({ context: 4096, steps: 1 }));
    expect(await run.ask({ user: code(task), ...reading(code(result)) })).toEqual(CUT);
    expect(run.received[1]?.body).toContain('"role":"tool"');
  });

  test("through another provider's protocol", async () => {
    const run = await bench(ANTHROPIC, [GOOD]);
    expect(await run.ask({ user: code(4000) })).toEqual(CUT);
  });

  test('and one as long is not paid for again, while a shorter one is answered', async () => {
    const run = await bench(COMPATIBLE, local({ context: 4096 }));
    for (const lines of [1000, 1000, 2000]) {
      expect(await run.ask({ user: code(lines) })).toEqual(CUT);
    }
    expect(run.received).toHaveLength(2);
    expect(await run.ask({ user: code(300) })).toEqual(ANSWER);
  });

  test('nor does one whose test the cap has no room for', async () => {
    const run = await bench(COMPATIBLE, local({ context: 4096 }), { grants: 1 });
    expect(await run.ask({ user: code(1000) })).toMatchObject({ failure: { reason: 'no-money' } });
  });
});

describe('a whole prompt raises no alarm', () => {
  test.each<[string, Server]>([
    ['the usual tokenizer', {}],
    ['a wasteful tokenizer', { charactersPerToken: 2 }],
    ['no usage', { usage: () => undefined }],
    ['a usage of zero', { usage: () => ({ prompt_tokens: 0 }) }],
  ])('and costs no further request, with %s', async (_, server) => {
    const run = await bench(COMPATIBLE, local({ ...server, steps: 2 }));
    expect(await run.ask({ user: code(1000), ...reading(code(100)) })).toEqual(ANSWER);
    expect(run.received).toHaveLength(3);
  });

  test('with a thrifty tokenizer, which is tested once', async () => {
    const run = await bench(COMPATIBLE, local({ charactersPerToken: 6 }));
    for (const lines of [1000, 900]) expect(await run.ask({ user: code(lines) })).toEqual(ANSWER);
    expect(run.received).toHaveLength(2 + 2);
  });

  test.each(Object.entries(ACCOUNTS))('when cached tokens are counted %s', async (_, usage) => {
    const run = await bench(COMPATIBLE, local({ usage, steps: 2 }));
    const prompt = { system: code(500), ...reading(code(100)) };
    for (const user of [code(200), code(200), `// Other.\n${code(600)}`]) {
      expect(await run.ask({ ...prompt, user })).toEqual(ANSWER);
    }
  });
});

test('no answer rests on a cut prompt, and one with room to spare is never refused', async () => {
  const servers = fc.record({
    context: fc.constantFrom(4096, 8192, 10_000),
    charactersPerToken: fc.constantFrom(2.5, 3, 3.6, 4.5),
    keeps: fc.constantFrom('all' as const, 'half' as const),
    usage: fc.constantFrom(...Object.values(ACCOUNTS)),
    steps: fc.integer({ min: 0, max: 2 }),
  });
  const lines = fc.integer({ min: 10, max: 700 });
  const holds = async (server: Server, task: number, result: number): Promise<void> => {
    const run = await bench(COMPATIBLE, local(server));
    const reply = await run.ask({ user: code(task), ...reading(code(result)) });
    await run.close();
    const { context = 0, steps = 0, charactersPerToken = 1 } = server;
    const tokens = (code(task).length + steps * code(result).length) / charactersPerToken;
    if (tokens > context) expect(reply).toEqual(CUT);
    if (tokens < context - 600) expect(reply).toEqual(ANSWER);
  };
  await fc.assert(fc.asyncProperty(servers, lines, lines, holds), { seed: 13, numRuns: 40 });
}, 60_000);
