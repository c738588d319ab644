import { join } from 'node:path';
import type { Task } from '@bug-hunter/contracts/internal';
import { resumeRun, startRun, type Run, type StartOptions } from '@bug-hunter/core-state';
import { openReview, type Review, type ReviewOptions } from '@bug-hunter/review';
import { openSnapshot } from '@bug-hunter/sources';
import { expect, onTestFinished, test } from 'vitest';
import { Project } from './project.js';
import { GO, claim } from './worker-project.js';

const ANSWER = { findings: [claim()] };

/** Each call of the result opens the run afresh, as a new process would. */
async function sessions(
  options: ReviewOptions,
): Promise<(observer?: StartOptions['observer']) => Promise<[Review, Run]>> {
  const project = new Project({ 'a.go': GO });
  const source = await openSnapshot({ cwd: project.root });
  const base = { stateDir: join(project.home, 'state'), source };
  let run: Run | undefined;
  onTestFinished(() => run?.close());
  return async (observer) => {
    await run?.close();
    const chunks = [{ id: 'chunk-1', files: ['a.go'] }];
    run = await (run ? resumeRun : startRun)({ ...base, chunks, observer });
    return [openReview(run, options), run];
  };
}

function take(review: Review): Task {
  const next = review.nextTask();
  if (next.status !== 'task') throw new Error(`expected a task, not ${next.status}`);
  return next.task;
}

test('a lease outlives its process, and a repeated answer changes nothing', async () => {
  const open = await sessions({});
  const task = take((await open())[0]);
  const [review, run] = await open();
  expect(review.nextTask()).toEqual({ status: 'wait' });
  expect(review.submit(task, ANSWER)).toEqual({ status: 'accepted' });
  expect(review.submit(task, { findings: [] })).toEqual({ status: 'accepted' });
  expect(run.findings()).toHaveLength(1);
  expect(review.nextTask()).toEqual({ status: 'done' });
  expect(() => review.submit({ id: 'other', attempt: 1 }, ANSWER)).toThrow('no attempt 1');
});

test('E2: the pause doubles, a repeated rejection counts once, and the last one fails the chunk', async () => {
  let time = 0;
  const [review, run] = await (await sessions({ maxRetries: 2, backoffMs: 10, now: () => time }))();
  for (const ms of [10, 20]) {
    const task = take(review);
    expect(review.submit(task, 'junk').status).toBe('retry');
    expect(review.submit(task, 'junk').status).toBe('retry');
    expect(review.nextTask()).toEqual({ status: 'wait', ms });
    time += ms;
  }
  expect(review.submit(take(review), 'junk').status).toBe('failed');
  expect(review.nextTask()).toEqual({ status: 'done' });
  expect(run.rejections()).toMatchObject([{ reason: 'invalid-claim' }]);
  expect(run.coverage()).toMatchObject([{ outcome: 'failed', reason: 'rejected' }]);
});

test('an expired lease is handed out again, and its late answer is stale', async () => {
  let time = 0;
  const [review] = await (await sessions({ leaseMs: 50, now: () => time }))();
  const first = take(review);
  time = 50;
  const second = take(review);
  expect(review.submit(first, ANSWER)).toEqual({ status: 'stale' });
  expect(review.submit(second, ANSWER)).toEqual({ status: 'accepted' });
});

test('I7: an answer that was stored before a crash is committed without asking again', async () => {
  const open = await sessions({});
  const [crashing] = await open(({ phase }) => {
    if (phase === 'inside-commit') throw new Error('crash');
  });
  expect(() => crashing.submit(take(crashing), ANSWER)).toThrow('crash');
  const [review, run] = await open();
  expect(run.findings()).toEqual([]);
  review.requeue();
  expect(review.nextTask()).toEqual({ status: 'done' });
  expect(run.findings()).toHaveLength(1);
});
