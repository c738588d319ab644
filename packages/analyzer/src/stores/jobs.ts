import { NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../program/multi-map.js';
import type { Input } from '../resolve/call-graph.js';
import type { Entrance } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Operations } from './operations.js';
import { tableKey } from './sql.js';
import type { Slot } from './slot.js';

/** Pairs the parameters of a job with what the program queues for it. */
export class Jobs {
  /** By function: the calls that name it as the task to run. */
  private readonly senders: MultiMap<number, number> = new MultiMap();
  /** By queue. */
  private readonly queued: MultiMap<string, Input> = new MultiMap();
  private readonly workers: Map<number, Entrance> = new Map();

  constructor(
    private readonly r: Resolution,
    private readonly operations: Operations,
  ) {
    const { program, pointsTo, heap, entrances } = r;
    for (const one of entrances.all) if (one.kind === 'job') this.workers.set(one.handler, one);
    for (const { call, id, data } of operations.all)
      if (program.spelling(call) === 'add') for (const value of data) this.queued.add(id, value);
    for (const call of r.language.hasPythonObjects ? program.nodes(Op.Call) : []) {
      const name = program.spelling(call);
      if (!/^(?:delay|apply_async|enqueue)$/.test(name)) continue;
      const task = name === 'enqueue' ? program.argument(call, 0) : program.operand(call, 1);
      for (const fn of pointsTo.tokens(task)) if (heap.isFunction(fn)) this.senders.add(fn, call);
    }
  }

  slotAt(parameter: number, steps: readonly number[]): Slot | undefined {
    const { program, calls } = this.r;
    const fn = program.owner(parameter);
    const id = `job ${parameter} ${steps.join()}`;
    const within = (values: readonly Input[], inner: readonly number[]): Input[] =>
      values
        .filter(({ node }) => node !== NONE)
        .map((value) => ({ ...value, steps: [...value.steps, ...inner] }));
    if (this.senders.has(fn)) {
      const record = program.text(fn);
      const writes = (): Input[] =>
        this.senders.get(fn).flatMap((call) => within(this.passed(call, parameter), steps));
      return { id, record, name: `an argument of the task ${record}`, writes };
    }
    const worker = this.workers.get(fn);
    const [field = NONE, ...inner] = steps;
    if (!worker || calls.position(parameter) !== 0 || program.string(field) !== 'data')
      return undefined;
    const { site, path } = worker;
    const record = [program.operand(site, 1), program.argument(site, 0)]
      .map((node) => this.operations.nameOf(node))
      .concat(path.text)
      .find((name) => name !== undefined && this.queued.has(tableKey(name)));
    if (record === undefined) return undefined;
    const writes = (): Input[] => within(this.queued.get(tableKey(record)), inner);
    return { id, record, name: `a job of the queue ${record}`, writes };
  }

  /** Celery's `delay` and `apply_async`, and RQ's `enqueue`, which takes the function first. */
  private passed(call: number, parameter: number): Input[] {
    const { program, calls } = this.r;
    const name = program.text(parameter);
    const first = program.argument(program.owner(parameter), 0);
    // Celery gives a bound task itself first.
    const isBound =
      program.op(first) === Op.Parameter && /^(?:self|task)$/.test(program.text(first));
    const position = calls.position(parameter) - Number(isBound);
    if (position < 0) return [];
    const given = (at: number, keyword: string): number[] => [
      program.argument(call, at),
      program.keyword(call, keyword),
    ];
    if (program.spelling(call) !== 'apply_async') {
      const at = position + Number(program.spelling(call) === 'enqueue');
      return given(at, name).map((node) => ({ node, steps: [] }));
    }
    return [
      ...given(0, 'args').map((node) => ({ node, steps: [program.intern(`${position}`)] })),
      ...given(1, 'kwargs').map((node) => ({ node, steps: [program.intern(name)] })),
    ];
  }
}
