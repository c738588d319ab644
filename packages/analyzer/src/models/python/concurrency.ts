import { alias, rows, same } from '../rows.js';
import type { ModelRow } from '../schema.js';

const POSITIONS = [0, 1, 2, 3, 4, 5];

/** It calls the function at `at` with the arguments that follow. A future stands for its result. */
function callsLater(selector: string, at: number): ModelRow[] {
  const given = POSITIONS.map((to) => `(${at + 1 + to}) -> (${at})<${to}>`);
  return same(selector, ...given, `(**) -> (${at})<*>`, `(${at})() -> ()`);
}

const coroutines = rows(
  same(
    '[asyncio].{run,create_task,ensure_future,wait_for,shield,wrap_future,run_coroutine_threadsafe}',
    '(0) -> ()',
  ),
  same('*.run_until_complete', '(0) -> ()'),
  same('[asyncio].gather', '(*) -> ()[]'),
  same('[asyncio].as_completed', '(0)[] -> ()[]'),
  callsLater('*.{call_soon,call_soon_threadsafe}', 0),
  callsLater('*.{call_later,call_at}', 1),
  same('[contextvars].ContextVar().set', '(0) -> this.value'),
  same('[contextvars].ContextVar().get', 'this.value -> ()'),
);

const threads = rows(
  alias('Worker', '[threading].Thread', '[multiprocessing].Process'),
  same('#Worker', '(args) -> (target)<*>', '(kwargs) -> (target)<*>'),
  same('[threading].Timer', '(2|args) -> (1|function)<*>', '(3|kwargs) -> (1|function)<*>'),
  same('*.add_job', '(args) -> (0|func)<*>', '(kwargs) -> (0|func)<*>'),
  callsLater('*.{submit,add_task,start_background_task}', 0),
  callsLater('[django_q].tasks.async_task', 0),
  same('*.result?(!0)', 'this -> ()'),
  same('[concurrent].futures.as_completed', '(0)[] -> ()[]'),
  alias(
    'Pool',
    '[concurrent].futures.{ThreadPoolExecutor,ProcessPoolExecutor}()',
    '[multiprocessing].Pool()',
    '[multiprocessing].pool.{Pool,ThreadPool}()',
  ),
  same('#Pool.{map,imap,imap_unordered}', '(1)[] -> (0)<0>', '(0)() -> ()[]'),
  same('#Pool.starmap', '(1)[] -> (0)<*>', '(0)() -> ()[]'),
  same('#Pool.{apply,apply_async}', '(1|args) -> (0)<*>', '(2|kwds) -> (0)<*>'),
);

const QUEUES = '[queue|asyncio|multiprocessing].{Queue,LifoQueue,PriorityQueue,SimpleQueue}';

const queues = rows(
  alias('Queue', `${QUEUES}()`),
  same(QUEUES, '(0|maxsize) -> ().maxsize'),
  same('#Queue.{put,put_nowait}', '(0) -> this.item'),
  same('#Queue.{get,get_nowait}', 'this.item -> ()'),
);

export const concurrency = rows(coroutines, threads, queues);
