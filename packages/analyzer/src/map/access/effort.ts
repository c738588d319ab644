import { Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { Reach } from '../../evaluate/frame.js';
import { isOpaque, markOf, type Call, type Thing, type Value } from '../../evaluate/values.js';
import type { Resolution } from '../../resolve/resolution.js';
import { ambientFunctions, meaningOf } from './meanings.js';
import { MAX_PARTS, type Caller } from './request.js';
import type { Scene } from './scene.js';
import { Way } from './ways.js';

/** For a call that is given nothing of the request, for one that is given its caller, and for one that is given all of it. */
const SIDE_STEPS = 150;
const CALLER_STEPS = 1000;
const CALL_STEPS = 4000;
const MAX_REMEMBERED = 12;

const Holds = { Nothing: 0, Part: 1, Request: 2 } as const;

/** A call that did nothing but give its result. */
export interface Remembered {
  call: Call;
  result: Value;
  latest: number;
  hasLooked: boolean;
}

/** Whether no code could tell the two apart. */
export function isAlike(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b) return true;
  if (a?.is === 'scalar' && b?.is === 'scalar') return a.value === b.value && a.mark === b.mark;
  return (
    a?.is === b?.is &&
    (a?.is === 'unknown' || a?.is === 'either') &&
    markOf(a) === markOf(b) &&
    a.mark !== 'setting'
  );
}

/** How much of the request a value holds. */
export function holds(scene: Scene, value: Value | undefined, depth: number = 2): number {
  if (value === undefined) return Holds.Nothing;
  const { m, request, next } = scene;
  if (request.tokens.has(value)) return Holds.Part;
  if (value.mark)
    return value.mark === 'input' || value.mark === 'setting' || value.mark === 'error'
      ? Holds.Nothing
      : Holds.Part;
  if (value.is === 'scalar') return Holds.Nothing;
  if (value.is === 'either')
    return Math.max(...value.options.map((one) => holds(scene, one, depth)));
  if (request.is(value) || value === request.credentials || value === next) return Holds.Request;
  if (value.is === 'library') return meaningOf(m, value) ? Holds.Request : Holds.Nothing;
  if (value.epoch !== m.epoch || depth === 0) return Holds.Nothing;
  let most: number = value.is === 'function' ? Holds.Part : Holds.Nothing;
  let left = MAX_PARTS;
  for (const part of value.items ?? value.fields?.values() ?? []) {
    most = Math.max(most, holds(scene, part, depth - 1));
    if (--left === 0) break;
  }
  return value.parents.includes(request.exchange) ? Holds.Request : most;
}

export function holdsRequest(scene: Scene, value: Value | undefined): boolean {
  return holds(scene, value) === Holds.Request;
}

/** `if (…) return invalid(problems)`: whether that serves the request says if a later check counts. */
function isEarlyAnswer({ m }: Scene, site: number): boolean {
  return m.reach === Reach.Maybe && m.r.uses.of(site).some((at) => m.program.op(at) === Op.Return);
}

/** Decides how far the calls of one kind of caller are followed, and spares those that were made before. */
export class Effort {
  private readonly ambient: ReadonlySet<number>;
  /** For each function that did not end, the most steps that it was given. */
  private readonly heavy = memoized((_: Caller) => new Map<number, number>());
  /** Those of them that had looked at the caller by then. */
  readonly finders: Set<number> = new Set();
  private readonly calls = memoized((_: Caller) => new Map<Thing, Remembered[]>());

  constructor(r: Resolution) {
    this.ambient = ambientFunctions(r);
  }

  allowance(scene: Scene, { callee, values, keywords, self, isPartial, site }: Call): number {
    const { answers, request } = scene;
    if (answers.ways.current() === Way.Failed && !values.includes(request.exchange)) return 0;
    let held = Math.max(holds(scene, keywords), holds(scene, callee.self ?? self));
    for (const value of values) held = Math.max(held, holds(scene, value));
    // A framework fills in the parameters of a dependency.
    if (isPartial && values.length === 0) held = Holds.Request;
    const spent = this.heavy(request.who).get(callee.node) ?? 0;
    if (held === Holds.Request || this.ambient.has(callee.node))
      return spent < CALL_STEPS ? CALL_STEPS : 0;
    // A signature is input like any other, so any call may be the one that checks it.
    if (held === Holds.Part || request.readsSignature)
      return spent < CALLER_STEPS ? CALLER_STEPS : 0;
    if (spent > 0) return 0;
    // What is called for an absent caller may be what turns it away.
    const mayAnswer =
      !values.some(isOpaque) || isEarlyAnswer(scene, site) || answers.isRightAfterLack;
    return mayAnswer ? SIDE_STEPS : 0;
  }

  overran({ request }: Scene, { callee }: Call, steps: number, hasLooked: boolean): void {
    this.heavy(request.who).set(callee.node, steps);
    if (hasLooked) this.finders.add(callee.node);
  }

  recall(
    { request }: Scene,
    { callee, self, values, keywords, isNew }: Call,
  ): Remembered | undefined {
    if (keywords || isNew || request.readsSignature) return undefined;
    return this.calls(request.who)
      .get(callee)
      ?.find(
        ({ call }) =>
          call.self === self &&
          call.values.length === values.length &&
          values.every((value, at) => isAlike(value, call.values[at])),
      );
  }

  remember({ request }: Scene, remembered: Remembered): void {
    const { callee, keywords, isNew, isPartial } = remembered.call;
    const all = this.calls(request.who);
    // A closure belongs to the run that has made it.
    const isClosure = remembered.result.is === 'function' && remembered.result.epoch !== 0;
    if (keywords || isNew || isPartial || isClosure || callee.epoch !== 0) return;
    all.set(callee, [remembered, ...(all.get(callee) ?? []).slice(0, MAX_REMEMBERED)]);
  }
}
