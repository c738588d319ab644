import { NONE, Op } from '@bug-hunter/code-index/internal';
import { Reach, type Frame } from '../../evaluate/frame.js';
import {
  isNull,
  isOpaque,
  optionsOf,
  type Call,
  type Thing,
  type Value,
} from '../../evaluate/values.js';
import { isResponse } from './responses.js';
import type { Scene } from './scene.js';
import { Words } from './words.js';

/** Finds where a handler leaves through a call that cannot be read, and so may serve or refuse. */
export class UnreadExits {
  /** What such calls have given, with the test of the caller that has led there, if one has. */
  private readonly results: Map<Value, number> = new Map();
  /** The guards under which one was made for a caller who is absent. */
  private readonly guards: Set<number> = new Set();

  constructor(private readonly scene: Scene) {}

  /** A call is not run. */
  skipped({ callee, values, site }: Call, result: Value): void {
    const { scene } = this;
    const { frame, program } = scene.m;
    const guard = frame && this.isAsked() ? this.absence(frame) : NONE;
    if (guard === NONE) return;
    const test = program.operand(guard, 0);
    // `if (!user) fail('No')`, after which the code goes on as if there were one.
    if (
      Words.ends.test(callee.label) &&
      guard === program.guard(site) &&
      !scene.made.has(result as Thing) &&
      !scene.answers.hasAnswered
    )
      scene.unread = test;
    if (scene.link !== scene.entry.handler) return;
    this.guards.add(guard);
    // `return user ? notes : turnAway(res)`.
    const isGiven =
      values.includes(scene.request.exchange) || values.every(({ is }) => is === 'scalar');
    if (isOpaque(result) && isGiven && program.operand(site, 1) === NONE && !isResponse(result))
      this.results.set(result, test);
  }

  /** Any function returns. */
  returned(value: Value, frame: Frame): void {
    const { scene } = this;
    const { m, answers, made } = scene;
    if (scene.link !== scene.entry.handler || !this.isAsked()) return;
    const guard = this.absence(frame);
    const test = guard === NONE ? NONE : m.program.operand(guard, 0);
    const isCore = frame.fn === answers.core;
    // `if (!user) { turnAway(res); return; }`.
    if (isCore && isNull(value) && this.guards.has(guard) && !answers.hasAnswered)
      scene.unread = test;
    const isBeforeCheck =
      isCore &&
      m.reach === Reach.Maybe &&
      !answers.hasTested(frame) &&
      this.isEarly(frame, m.program.guard(frame.node));
    if (test === NONE && !isBeforeCheck) return;
    for (const one of optionsOf(value))
      if (isOpaque(one) && !made.has(one) && !isResponse(one)) this.results.set(one, test);
  }

  /** Whether the handler's answer is of this kind. If so, it does not count as serving the request. */
  takes(value: Value): boolean {
    const test = this.results.get(value);
    if (test === NONE) this.scene.answers.mayHavePassed = true;
    else if (test !== undefined) this.scene.unread = test;
    return test !== undefined;
  }

  /** Whether likely code runs for an anonymous caller, at a path that signs nobody in or out. */
  private isAsked(): boolean {
    const { m, entry, request } = this.scene;
    return (
      request.who === 'anonymous' &&
      m.reach > Reach.Unlikely &&
      !Words.doorway.test(entry.path.text)
    );
  }

  /** The guard that keeps the current node for a caller who is absent. */
  private absence(frame: Frame): number {
    const { m, answers } = this.scene;
    let isNearest = true;
    for (let at = m.program.guard(frame.node); frame.owns(at); at = m.program.guard(at)) {
      if (m.program.op(at) !== Op.Guard) continue;
      // All that follows `if (user) return redirect('/')` is a page for visitors.
      if (answers.isOfCaller(frame, at) && (isNearest || this.isEarly(frame, at))) return at;
      isNearest = false;
    }
    return NONE;
  }

  /** Whether the function goes on after the code under this guard. */
  private isEarly(frame: Frame, guard: number): boolean {
    return frame.owns(guard) && !this.scene.m.program.isUnder(frame.nodes.at(-1) ?? NONE, guard);
  }
}
