import { expect, test } from 'vitest';
import { modelWorker, type ModelOptions } from '../src/index.js';
import { ANSWER, GOOD, KEY, READ, bench } from './model-bench.js';
import { modelServer } from './model-server.js';
import { ANTHROPIC, COMPATIBLE, GOOGLE, OPENAI } from './wire-formats.js';

test('Anthropic is asked to cache the system text, the task and the latest step', async () => {
  const run = await bench(ANTHROPIC, [{ calls: [READ] }, GOOD]);
  await run.ask();
  const marked = [{ cache_control: { type: 'ephemeral' } }];
  expect(run.sent(1)).toMatchObject({
    system: marked,
    messages: [{ content: marked }, { role: 'assistant' }, { content: marked }],
    output_config: { format: { type: 'json_schema' } },
  });
  await run.ask({ tools: [] });
  expect(run.received[2]?.body.match(/cache_control/g)).toHaveLength(1);
});

test('OpenAI gets a cache key and a strict schema, and is told to store nothing', async () => {
  const run = await bench(OPENAI, [GOOD]);
  await run.ask();
  const text = { format: { type: 'json_schema', strict: true } };
  expect(run.sent(0)).toMatchObject({ store: false, prompt_cache_key: 'hunter-1', text });
});

test("Google's client may not continue an answer with a request of its own", async () => {
  const content = { role: 'model', parts: [{ text: '{' }] };
  const candidates = [{ content, finishReason: 'CONTINUATION', continuationToken: 'more' }];
  const run = await bench(GOOGLE, [{ status: 200, body: { candidates } }, GOOD]);
  expect(await run.ask()).toMatchObject({ failure: { reason: 'cut-off' } });
  expect([run.received.length, run.ends]).toEqual([1, ['lost']]);
});

test('a prompt that Google blocks is a refusal', async () => {
  const body = { promptFeedback: { blockReason: 'PROHIBITED_CONTENT' } };
  const run = await bench(GOOGLE, [{ status: 200, body }]);
  expect(await run.ask()).toMatchObject({ failure: { reason: 'refused' } });
});

test.each([
  { calls: [{ name: 'submit_answer', input: ANSWER.answer }] },
  { text: `Here it is:\n\`\`\`json\n${GOOD.text}\n\`\`\`\n` },
  { text: `<think>{"bugs": []}?</think>\n${GOOD.text}` },
])('an answer is read from %j', async (turn) => {
  const run = await bench(COMPATIBLE, [turn]);
  expect([await run.ask(), run.received.length]).toEqual([ANSWER, 1]);
});

test.each([{ text: 'No issues.' }, { text: 'Well, well, we', end: 'cut-off' } as const])(
  'prose is asked for again under the schema, without tools: %j',
  async (prose) => {
    const run = await bench(COMPATIBLE, [prose, GOOD]);
    expect(await run.ask()).toEqual(ANSWER);
    expect(run.sent(0)).not.toHaveProperty('response_format');
    expect(run.sent(1)).toHaveProperty('response_format.type', 'json_schema');
    expect(run.sent(1)).not.toHaveProperty('tools');
  },
);

test('a server that takes no tools is not offered them again', async () => {
  const body = { error: { message: 'coder does not support tools' } };
  const run = await bench(COMPATIBLE, [{ status: 400, body }, GOOD]);
  expect([await run.ask(), await run.ask()]).toEqual([ANSWER, ANSWER]);
  expect(run.received.map(({ body }) => body.includes('"tools"'))).toEqual([true, false, false]);
});

test('an unknown tool is answered, not run', async () => {
  const run = await bench(COMPATIBLE, [{ calls: [{ name: 'shell', input: {} }] }, GOOD]);
  expect([await run.ask(), run.reads]).toEqual([ANSWER, []]);
  expect(run.received[1]?.body).toContain('There is no such tool');
});

test('the attempt after a cut-off answer has twice the room', async () => {
  const run = await bench(COMPATIBLE, [GOOD], { maxOutputTokens: 100 });
  await run.ask({}, { lastFailure: { reason: 'cut-off', detail: '' } });
  expect(run.sent(0)).toHaveProperty('max_tokens', 200);
  expect(run.reserved).toMatchObject([{ maxOutputTokens: 200 }]);
});

test('each role calls its own model', async () => {
  const run = await bench(COMPATIBLE, [GOOD], { roles: { skeptic: 'openai-compatible/big' } });
  for (const role of ['skeptic', 'referee'] as const) await run.ask({ role });
  expect([run.sent(0), run.sent(1)]).toMatchObject([{ model: 'big' }, { model: 'team/coder:7b' }]);
});

test('a call that times out stays charged', async () => {
  const run = await bench(COMPATIBLE, ['hang'], { timeoutMs: 50 });
  expect(await run.ask()).toMatchObject({ failure: { reason: 'model-timeout' } });
  expect(run.ends).toEqual(['lost']);
});

test.each([
  [{ 'retry-after-ms': '1500', 'retry-after': '9' }, 1500],
  [{ 'retry-after': new Date(30_000).toUTCString() }, 30_000],
  [{ 'retry-after': 'soon' }, 1000],
])('the pause after %j is %i ms', async (headers, ms) => {
  const run = await bench(COMPATIBLE, [{ status: 429, body: '', headers }, GOOD]);
  expect([await run.ask(), run.sleeps]).toEqual([ANSWER, [ms]]);
});

test.each([
  [{}, 7],
  [{ 'retry-after': '3600' }, 1],
])('a rate limit that lasts stops the review: %j', async (headers, requests) => {
  const run = await bench(COMPATIBLE, [{ status: 429, body: '', headers }]);
  await expect(run.ask()).rejects.toMatchObject({ code: 'rate-limited' });
  expect(run.received).toHaveLength(requests);
});

test('a server that is down stops the review, and nothing is charged', async () => {
  const run = await bench(COMPATIBLE, [GOOD]);
  await run.close();
  await expect(run.ask()).rejects.toMatchObject({ code: 'model-unreachable' });
  expect(run.ends).toEqual(['released', 'released', 'released']);
});

test('a redirect is not followed', async () => {
  const other = await modelServer(ANTHROPIC, () => GOOD);
  const headers = { location: `${other.url}/messages` };
  const run = await bench(ANTHROPIC, [{ status: 307, body: '', headers }]);
  await expect(run.ask()).rejects.toMatchObject({ code: 'model-redirected' });
  expect(other.received).toEqual([]);
});

test("OpenAI's key does not go to a compatible server", async () => {
  const run = await bench(COMPATIBLE, [GOOD], { env: { OPENAI_API_KEY: KEY } });
  expect(await run.ask()).toEqual(ANSWER);
  expect(run.received[0]?.headers).not.toHaveProperty('authorization');
});

const baseUrl = 'http://127.0.0.1:1/v1';

test('--base-url moves only the compatible model of a mixed choice', () => {
  const roles = { referee: ANTHROPIC.model };
  const worker = modelWorker({ model: COMPATIBLE.model, roles, baseUrl: `${baseUrl}/`, env: {} });
  expect(worker.identity('hunter')).toBe(`${COMPATIBLE.model} at ${baseUrl}`);
  expect(worker.identity('referee')).toBe(ANTHROPIC.model);
});

test.each<[Partial<ModelOptions>, string]>([
  [{ model: 'gpt-5' }, 'known provider'],
  [{ model: 'constructor/x' }, 'known provider'],
  [{ model: 'openai/' }, 'known provider'],
  [{ env: { OPENAI_API_KEY: ' ' } }, 'needs a key'],
  [{ env: { OPENAI_API_KEY: `${KEY}\nx` } }, 'holds a character'],
  [{ model: COMPATIBLE.model, baseUrl: undefined }, 'has no server'],
  [{ baseUrl: undefined, env: { OPENAI_BASE_URL: baseUrl } }, 'only --base-url'],
  [{ baseUrl: 'localhost:1' }, 'not an http'],
  [{ baseUrl: `${baseUrl}?key=${KEY}` }, 'may hold no'],
  [{ baseUrl: `http://me:${KEY}@127.0.0.1:1` }, 'may hold no'],
  [{ roles: { skeptic: GOOGLE.model } }, 'could mean openai or google'],
  [{ maxOutputTokens: 0 }, 'maxOutputTokens is 0'],
])('%j is refused before any call', (options, message) => {
  const check = (): void =>
    modelWorker({ model: OPENAI.model, baseUrl, env: {}, ...options }).checkAccess();
  expect(check).toThrow(message);
  expect(check).not.toThrow(KEY);
});

test('Anthropic is asked to cache the brief, apart from the rest of the task', async () => {
  const run = await bench(ANTHROPIC, [GOOD]);
  await run.ask({ tools: [], user: 'THE BRIEF. THE CODE', briefLength: 10 });
  expect(run.sent(0)).toMatchObject({
    messages: [
      {
        content: [
          { text: 'THE BRIEF.', cache_control: { type: 'ephemeral' } },
          { text: ' THE CODE' },
        ],
      },
    ],
  });
});
