import { describe, expect, test } from 'vitest';
import { ANSWER, GOOD, READ, bench, type Bench } from './model-bench.js';
import type { Received, Step } from './model-server.js';
import { ANTHROPIC, COMPATIBLE, GOOGLE, OPENAI, type HttpReply } from './wire-formats.js';

const refusal = (message: string, status = 400, rest = {}): HttpReply => ({
  status,
  body: { error: { message, ...rest } },
});
const failed = (reason: string): object => ({ failure: { reason } });

/** Thinks aloud, and reads for as long as it may. */
function reader({ body }: Received): Step {
  const reply = COMPATIBLE.reply(body.includes('"tools"') ? { calls: [READ] } : GOOD) as {
    choices: [{ message: object }];
  };
  Object.assign(reply.choices[0].message, { reasoning: 'I should look.' });
  return { status: 200, body: reply };
}

const refusing =
  (...rules: [RegExp, HttpReply][]) =>
  (request: Received): Step =>
    rules.find(([part]) => part.test(request.body))?.[1] ?? reader(request);

const unbilled = ({ ends }: Bench): number => ends.filter((end) => end === 'released').length;

const REFUSALS: [string, RegExp, HttpReply, number][] = [
  [
    'reasoning that is sent back',
    /reasoning_content/,
    refusal("property 'reasoning_content' is unsupported"),
    1,
  ],
  ['a schema', /json_schema/, refusal('This response_format type is unavailable now'), 1],
  ['any format', /response_format/, refusal('response_format is not supported', 422), 2],
  [
    'max_tokens',
    /"max_tokens"/,
    refusal("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
    1,
  ],
  ['much output', /tokens":\d{5}/, refusal('The valid range of max_tokens is [1, 8192]'), 2],
];

describe('a dialect', () => {
  test.each(REFUSALS)(
    'is learnt once from a server that refuses %s',
    async (_, part, no, times) => {
      const run = await bench(COMPATIBLE, refusing([part, no]));
      expect([await run.ask(), await run.ask(), unbilled(run)]).toEqual([ANSWER, ANSWER, times]);
    },
  );

  test('is found when all is refused, and each request keeps to what it reserved', async () => {
    const rules = REFUSALS.map(([, part, no]): [RegExp, HttpReply] => [part, no]);
    const run = await bench(COMPATIBLE, refusing(...rules));
    expect(await Promise.all([run.ask(), run.ask(), run.ask()])).toEqual([ANSWER, ANSWER, ANSWER]);
    const limits = run.received.map(({ body }) => Number(/tokens":(\d+)/.exec(body)?.[1]));
    expect(limits.sort()).toEqual(run.reserved.map((call) => call.maxOutputTokens).sort());
    expect(run.sent(run.received.length - 1)).toHaveProperty('max_completion_tokens', 8192);
  });

  test('keeps reasoning, and the schema, for a server that takes them', async () => {
    const run = await bench(COMPATIBLE, reader);
    await run.ask();
    expect(run.received[2]?.body).toMatch(/json_schema.*reasoning_content/);
  });

  test('is not changed by an error that only quotes the request', async () => {
    const run = await bench(
      COMPATIBLE,
      refusing([/ODD/, refusal('ODD response_format max_tokens')]),
    );
    expect(await run.ask({ user: 'ODD', tools: [] })).toMatchObject(failed('request-refused'));
    await run.ask({ tools: [] });
    expect(run.received.at(-1)?.body).toMatch(/json_schema.*"max_tokens":25000/);
  });

  test('gives up room for output only where the prompt needs it', async () => {
    const no = refusal('The maximum context length is 32768. You requested 25000 output tokens.');
    const run = await bench(COMPATIBLE, refusing([/LONG.*25000/, no]));
    for (const user of ['LONG', 'SHORT'])
      expect(await run.ask({ user, tools: [] })).toEqual(ANSWER);
    expect(run.reserved.map((call) => call.maxOutputTokens)).toEqual([25_000, 16_384, 25_000]);
  });
});

test('no user turn follows a tool result', async () => {
  const run = await bench(COMPATIBLE, reader);
  expect(await run.ask()).toEqual(ANSWER);
  const { messages } = run.sent(2) as { messages: { role: string; content: string }[] };
  expect(messages.map(({ role }) => role).join()).toBe('system,user,assistant,tool,assistant,tool');
  expect(messages.at(-1)?.content).toMatch(/^THE BODY\n\nAnswer with one JSON object/);
});

test.each([
  refusal('No endpoints found that support tool use.', 404),
  refusal('`tool calling` is not supported with this model'),
])('a model without tools is asked without them: %j', async (no) => {
  const run = await bench(COMPATIBLE, refusing([/"tools"/, no]));
  expect([await run.ask(), await run.ask(), unbilled(run)]).toEqual([ANSWER, ANSWER, 1]);
});

describe('an error inside a 200', () => {
  const error = { code: 429, message: 'Slow down.' };
  const ended = (content: string) => ({
    choices: [{ message: { content }, finish_reason: 'error', error }],
  });

  test.each([
    [{ error }, 'released'],
    [ended(''), 'released'],
    [ended('{"bugs'), 'lost'],
  ])('is waited out, and charged only when the model had begun: %j', async (body, end) => {
    const run = await bench(COMPATIBLE, [{ status: 200, body }, GOOD]);
    expect([await run.ask(), run.sleeps, run.ends]).toEqual([ANSWER, [1000], [end, 'settled']]);
  });

  test('spoils the answer beside it', async () => {
    const choices = [{ message: { content: GOOD.text }, error: { message: 'Gone.' } }];
    const run = await bench(COMPATIBLE, [{ status: 200, body: { choices } }]);
    expect(await run.ask()).toMatchObject(failed('provider-error'));
  });
});

test.each([
  refusal('Flagged.', 403, { metadata: { reasons: ['x'], flagged_input: 'insufficient_quota' } }),
  refusal('Filtered.', 400, { code: 'content_filter' }),
])('a flagged input fails its own task only: %j', async (no) => {
  const run = await bench(COMPATIBLE, [no, GOOD]);
  expect([await run.ask(), await run.ask()]).toMatchObject([failed('refused'), ANSWER]);
});

test('any other 403 stops the review', async () => {
  const run = await bench(COMPATIBLE, [refusal('Not in your region.', 403)]);
  await expect(run.ask()).rejects.toMatchObject({ code: 'model-forbidden' });
});

describe('a broken tool call', () => {
  const body = { candidates: [{ finishReason: 'MALFORMED_FUNCTION_CALL' }] };
  const breaking = (part: string) => (request: Received) =>
    request.body.includes(part) ? { status: 200, body } : GOOD;

  test('is followed by the schema, and later answers are asked for as text', async () => {
    const run = await bench(GOOGLE, breaking('submit_answer'));
    expect([await run.ask(), await run.ask(), run.received.length]).toEqual([ANSWER, ANSWER, 3]);
    expect(run.sent(1)).not.toHaveProperty('tools');
    expect(run.sent(2)).toHaveProperty('tools.0.functionDeclarations.0.name', 'read');
    expect(run.received[2]?.body).toContain('bugs');
  });

  test('ends the use of tools when every call breaks', async () => {
    const run = await bench(GOOGLE, breaking('functionDeclarations'));
    for (let task = 0; task < 5; task++) expect(await run.ask()).toEqual(ANSWER);
    expect(run.received).toHaveLength(5 + 3);
  });

  test.each<Step>([
    refusal('Failed to call a function.', 400, { code: 'tool_use_failed' }),
    { calls: [{ name: 'submit_answer', input: 'no object' }] },
  ])('of another server is followed by the schema too: %j', async (step) => {
    const run = await bench(COMPATIBLE, [step, GOOD]);
    expect(await run.ask()).toEqual(ANSWER);
    expect(run.sent(1)).toHaveProperty('response_format.type', 'json_schema');
  });
});

test("OpenAI's commentary is no part of the answer", async () => {
  const message = (phase: string, text: string) => ({
    ...{ type: 'message', id: phase, role: 'assistant', phase },
    content: [{ type: 'output_text', text, annotations: [] }],
  });
  const said = (...output: object[]): Step => ({
    status: 200,
    body: { ...(OPENAI.reply(GOOD) as object), output },
  });
  const comment = message('commentary', '{"bugs": []}');
  const run = await bench(OPENAI, [
    said(comment, message('final_answer', GOOD.text!)),
    said(comment),
  ]);
  expect([await run.ask(), await run.ask()]).toMatchObject([ANSWER, failed('rejected')]);
});

describe('room to reason', () => {
  test.each([
    [ANTHROPIC, 'output_config.effort'],
    [OPENAI, 'reasoning.effort'],
    [GOOGLE, 'generationConfig.thinkingConfig.thinkingLevel'],
    [COMPATIBLE, 'reasoning_effort'],
  ])('is 25,000 tokens, and the effort reaches provider %#', async (format, field) => {
    const no = refusal('This model does not support the effort parameter.');
    const run = await bench(format, [no, GOOD], { reasoningEffort: 'low' });
    expect(await run.ask()).toEqual(ANSWER);
    expect(run.sent(0)).toHaveProperty(field, 'low');
    expect(run.sent(1)).not.toHaveProperty(field);
    expect(run.received[1]?.body).toMatch(/tokens":25000/i);
  });
});
