import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import { Reach, type Frame } from '../../evaluate/frame.js';
import { truthOf } from '../../evaluate/operators.js';
import { presumed } from '../../evaluate/settings.js';
import { isLacking, isNull, isThing, optionsOf, unknown } from '../../evaluate/values.js';
import type { Call, Scalar, Thing, Value } from '../../evaluate/values.js';
import type { Refusal } from './answers.js';
import { faultOf } from './errors.js';
import type { Scene } from './scene.js';
import { UnreadExits } from './unread-exits.js';
import { Way } from './ways.js';

/** Reads the ways out of a link: what it returns, throws and hands to `next`. */
export class Exits {
  /** A `catch` that has taken a refusal, while nothing has been called after it. */
  private handling: { frame: Frame; guard: number } | undefined;

  readonly unread: UnreadExits;

  constructor(private readonly scene: Scene) {
    this.unread = new UnreadExits(scene);
  }

  /** `next()`, `next(error)` or tRPC's `next({ ctx })`. */
  next({ values: [first] }: Call): Value {
    const { request, answers } = this.scene;
    const added = first?.is === 'object' ? first.fields?.get('ctx') : undefined;
    for (const [name, value] of (isThing(added) && added.fields) || []) request.write(name, value);
    // A handler that hands the request on has not served it.
    if ((answers.core !== NONE && !answers.hasStatus) || (first && !added && this.isError(first)))
      answers.refuse(this.refusalIn(first) ?? answers.refusal('failure'));
    else answers.pass();
    return answers.core === NONE ? unknown() : request.exchange;
  }

  called(): void {
    const { handling } = this;
    const { program } = this.scene.m;
    if (handling && !program.isUnder(handling.frame.node, handling.guard))
      this.handling = undefined;
  }

  returned(value: Value): void {
    const { m, answers, made, request } = this.scene;
    const { frame } = m;
    if (!frame) return;
    this.unread.returned(value, frame);
    if (frame.caller || !this.scene.layers.some(({ node }) => node === frame.fn)) {
      // An error that is given back, and not thrown.
      const refusal =
        request.readsCaller && isThing(value) && !made.has(value) && this.refusalIn(value);
      if (refusal) made.set(value, refusal);
    } else {
      for (const one of optionsOf(value)) this.answer(one, frame);
    }
    if (this.scene.layers.some(({ node }) => node === frame.fn)) answers.end();
    answers.leave(frame);
  }

  thrown(value: Value, isCaught: boolean): number {
    const { m, answers, made } = this.scene;
    // Remix throws its redirects. One that a helper may throw is not what the route is for.
    if (isThing(value) && made.get(value) === 'success') {
      if (m.reach === Reach.Sure || m.frame?.fn === answers.core) answers.pass();
      return NONE;
    }
    const refusal = this.refusalIn(value) ?? answers.refusal('failure');
    if (!isCaught) answers.refuse(refusal, Way.Open);
    else if (refusal.test !== NONE) {
      answers.events++;
      answers.swallowed = refusal.test;
    }
    return refusal.test;
  }

  caught(guard: number, cause: number): void {
    const { m, answers } = this.scene;
    if (cause === NONE || !m.frame) return;
    answers.decided(guard, true, cause);
    if (m.frame.isCertain(guard)) this.handling = { frame: m.frame, guard };
  }

  private isError(value: Value): boolean {
    const { m, request } = this.scene;
    const { program, frame } = m;
    if (value === request.exchange || m.r.language.hasPythonObjects) return false;
    if (value.is === 'object')
      return value.parents.length > 0 || faultOf(value) !== undefined || this.scene.made.has(value);
    if (value.is === 'scalar') return Boolean(value.value);
    if (value.is !== 'unknown' || value.mark === 'error') return truthOf(m, value) !== false;
    // `if (error) return next(error)`.
    const site = frame?.node ?? NONE;
    return (
      program.origin(program.operand(program.guard(site), 0)) ===
      program.origin(program.argument(site, 0))
    );
  }

  private refusalIn(value: Value | undefined): Refusal | undefined {
    const { answers, made } = this.scene;
    const known = isThing(value) ? made.get(value) : undefined;
    const fault = faultOf(value);
    const here =
      typeof known === 'object' ? answers.refusal(known.kind) : fault && answers.refusal(fault);
    return typeof known === 'object' && (known.test !== NONE || here?.test === NONE) ? known : here;
  }

  /** What the function that the framework has called gives back. */
  private answer(value: Scalar | Thing, frame: Frame): void {
    const { m, answers, entry, link, request } = this.scene;
    const { passes } = link.style;
    const isHandler = link === entry.handler;
    if (passes === 'truthy') return this.decide(value);
    const refusal = value.is === 'scalar' && passes === 'next' ? undefined : this.refusalIn(value);
    if (refusal) return answers.refuse(refusal, Way.Open);
    const isEmpty = isNull(value) || value.is === 'unknown';
    // Whatever else a hook of Flask's gives is the answer, and so is a page in a wrapper's place.
    const isInstead =
      !isHandler &&
      (passes === 'nothing' ? !isEmpty : passes === 'next' && this.scene.made.has(value as Thing));
    if (isInstead) return answers.refuse(answers.refusal('failure'), Way.Open);
    if (passes === 'next' && !isHandler) return;
    const isOpen = answers.ways.current() === Way.Open;
    if (isOpen && this.unread.takes(value)) return;
    if (!isEmpty && value !== request.exchange && !isLacking(value)) {
      if (answers.ways.current() !== Way.Failing) answers.pass();
    } else if (isOpen && !(isHandler && this.handling?.frame === frame)) {
      // A handler that returns early with nothing, for what the caller lacks, has done nothing.
      const isEarly =
        isHandler && isNull(value) && frame.at < frame.nodes.length - 1 && m.reach > Reach.Unlikely;
      if (isEarly && answers.swallowed !== NONE) return;
      // `if (!(await admit(socket))) return`, where the helper has refused on some of its ways.
      if (isEarly && m.reach === Reach.Maybe && answers.checked > Reach.Unlikely)
        answers.mayHavePassed = true;
      else if (!isEarly || m.reach !== Reach.Maybe || !this.isBare(frame)) answers.pass();
    }
  }

  /** `if (isTooOften) return` does nothing for the caller. */
  private isBare(frame: Frame): boolean {
    const { program } = this.scene.m;
    const guard = program.guard(frame.node);
    if (program.op(guard) !== Op.Guard || program.flag(guard) === Branch.Completed) return false;
    return frame.nodes
      .subarray(this.scene.m.r.bodies.position(guard), frame.at)
      .every((node) => program.op(node) !== Op.Call && program.op(node) !== Op.Store);
  }

  private decide(given: Scalar | Thing): void {
    const { m, answers, request } = this.scene;
    const value = presumed(given);
    const truth = truthOf(m, value);
    const site = m.frame?.node ?? NONE;
    if (truth !== false) answers.pass();
    if (
      truth === undefined &&
      request.readsCaller &&
      value.mark !== 'input' &&
      value.mark !== 'credential' &&
      (value.mark === 'verdict' || value.mark === 'route' || request.who === 'anonymous')
    )
      answers.doubt = site;
    if (truth !== false) return;
    const isLacked =
      isLacking(value) && (request.who === 'anonymous' || value.mark === 'privilege');
    const refusal = answers.refusal('denial');
    answers.refuse(
      isLacked && refusal.test === NONE
        ? { ...refusal, test: m.program.operand(site, 0) }
        : refusal,
      Way.Open,
    );
  }
}
