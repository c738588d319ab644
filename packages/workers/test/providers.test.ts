import { inspect } from 'node:util';
import { describe, expect, test, vi } from 'vitest';
import { ANSWER, GOOD, KEY, READ, bench } from './model-bench.js';
import { COMPATIBLE, FORMATS, SIGNATURE } from './wire-formats.js';

const failed = (reason: string): object => ({ failure: { reason } });

describe.each(FORMATS)('$model', (format) => {
  const { errors } = format;

  test('answers after a tool call, and settles each request at its usage', async () => {
    const run = await bench(format, [{ calls: [READ] }, GOOD], { maxOutputTokens: 777 });
    expect(await run.ask()).toEqual(ANSWER);
    expect(run.reads).toEqual([READ.input]);
    const usage = { inputTokens: 1000, cacheReadTokens: 600, outputTokens: 50 };
    expect(run.usages).toMatchObject([usage, usage]);
    for (const [at, { path, headers, body }] of run.received.entries()) {
      expect(path).toBe(format.path);
      expect(headers[format.keyHeader]).toContain(KEY);
      expect(body).toMatch(/"max_?(output_?)?tokens":777/i);
      for (const part of ['THE RULES', 'THE CODE', '"bugs"']) {
        expect(body).toContain(part);
        expect(run.reserved[at]?.input).toContain(part);
      }
    }
    expect(run.received[1]?.body).toContain('THE BODY');
    expect(run.reserved[1]?.input).toContain('THE BODY');
    if (format !== COMPATIBLE) expect(run.received[1]?.body).toContain(SIGNATURE);
  });

  test('a model that only ever calls tools is stopped at the limit', async () => {
    const run = await bench(format, [{ calls: [READ] }, { calls: [READ, READ, READ] }]);
    expect(await run.ask()).toMatchObject(failed('rejected'));
    expect([run.reads.length, run.received.length]).toEqual([2, 3]);
  });

  test('waits as long as a rate limit asks, and backs off on overload', async () => {
    const run = await bench(format, [errors.rateLimit, errors.overload, GOOD], { backoffMs: 100 });
    expect(await run.ask()).toEqual(ANSWER);
    expect(run.sleeps).toEqual([2000, 200]);
    expect(run.ends).toEqual(['released', 'released', 'settled']);
    expect(run.received).toHaveLength(3);
  });

  test.each([
    ['quota-exhausted', errors.quota],
    ['bad-key', errors.badKey(KEY)],
    ['model-not-found', errors.noModel],
  ])('%s stops this task and every later one', async (code, reply) => {
    const run = await bench(format, [reply]);
    const error: unknown = await run.ask().catch((thrown: unknown) => thrown);
    expect(error).toMatchObject({ code, hint: expect.stringContaining('--resume') });
    expect(inspect(error, { depth: null })).not.toContain(KEY.slice(0, 12));
    await expect(run.ask()).rejects.toBe(error);
    expect([run.received.length, run.ends]).toEqual([1, ['released']]);
  });

  test.each([
    ['refused', { text: 'I cannot help.', end: 'refusal' }, 'settled'],
    ['cut-off', { text: '', end: 'cut-off' }, 'settled'],
    ['cut-off', { ...GOOD, end: 'cut-off' }, 'settled'],
    ['rejected', { text: 'No issues.' }, 'settled'],
    ['rejected', { text: '{"bugs": ["a", ' }, 'settled'],
    ['too-large', errors.tooLarge, 'released'],
    ['malformed-reply', { status: 200, body: '<html>Welcome</html>' }, 'lost'],
    ['provider-error', { status: 504, body: '' }, 'lost'],
    ['call-lost', 'drop', 'lost'],
  ] as const)('%s fails the attempt: %j', async (reason, step, end) => {
    const run = await bench(format, [step]);
    expect(await run.ask({ tools: [] })).toMatchObject(failed(reason));
    expect([run.received.length, run.ends]).toEqual([1, [end]]);
  });

  test('an abort ends the call in flight, which stays charged', async () => {
    const run = await bench(format, ['hang']);
    const stop = new AbortController();
    const asked = run.ask({}, {}, stop.signal);
    await vi.waitUntil(() => run.received.length === 1, { timeout: 10_000, interval: 5 });
    stop.abort(new Error('interrupted'));
    await expect(asked).rejects.toThrow('interrupted');
    expect(run.ends).toEqual(['lost']);
  });

  test('no step is sent without a reservation', async () => {
    const run = await bench(format, [{ calls: [READ] }], { grants: 1 });
    expect(await run.ask()).toMatchObject(failed('no-money'));
    expect(run.received).toHaveLength(1);
  });

  test('a key that the server repeats reaches neither a failure nor an answer', async () => {
    const echo = { status: 400, body: { error: { message: `odd \u001b[2J ${KEY}` } } };
    const run = await bench(format, [echo, { text: JSON.stringify({ bugs: [KEY] }) }]);
    const detail = `${format.model} answered 400: odd [2J ***`;
    expect(await run.ask()).toEqual({ failure: { reason: 'request-refused', detail } });
    expect(await run.ask()).toEqual({ answer: { bugs: ['***'] } });
  });
});
