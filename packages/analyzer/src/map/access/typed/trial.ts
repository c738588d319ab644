import { Flag, NONE } from '@bug-hunter/code-index/internal';
import { Reach, type Frame } from '../../../evaluate/frame.js';
import type { Host, Machine } from '../../../evaluate/machine.js';
import { truthOf } from '../../../evaluate/operators.js';
import {
  NEVER,
  NULL,
  either,
  isNull,
  isOfCaller,
  isOpaque,
  isThing,
  layersOf, native, markOf,
  optionsOf,
  scalar,
  unknown,
  type Call,
  type Thing,
  type Value,
} from '../../../evaluate/values.js';
import { coreOf } from '../../framework.js';
import { Styles, type Entry, type Link } from '../../router.js';
import { markWithin } from '../request.js';
import { Way } from '../ways.js';
import { Answers } from './answers.js';
import { Steps, type Budget } from './budget.js';
import { compare } from './comparisons.js';
import { hintsAt, ofCredentials, ofExchange, ofHandedOn, withExchange } from './exchange.js';
import { CONTEXT, Exits } from './exits.js';
import { faultOf, isError, someError } from './faults.js';
import { meaningAt, passesCheck, runWrapper } from './library-checks.js';
import { presume } from './presumptions.js';
import { ABSENT, DENIED, type TypedRequest } from './request.js';
import type { Scene } from './scene.js';
import { asksRight, fillWithCaller, markOfCall, nameOf, unreadCall } from './unread-calls.js';

const LOGS = /^(?:Debug|Info|Warn|Warning|Trace|Print|Log)(?:f|ln|w|Context)?$/;

/** Runs one link of a chain on a request, in a language that declares its types and returns its errors. */
export class TypedTrial implements Host, Scene {
  readonly answers: Answers;
  readonly exits: Exits = new Exits(this);
  readonly layers: readonly Thing[];
  /** For each call that is running: how much had happened before it. */
  private readonly starts: Map<Call, { lacks: number; looks: number }> = new Map();

  constructor(
    readonly m: Machine,
    readonly next: Thing,
    readonly budget: Budget,
    readonly entry: Entry,
    readonly link: Link,
    readonly request: TypedRequest,
    value: Thing,
  ) {
    this.layers = layersOf(value);
    const last = this.layers.at(-1);
    const isOwn = link === entry.handler && last?.is === 'function';
    this.answers = new Answers(this, isOwn ? (coreOf(value)?.node ?? NONE) : NONE);
  }

  /** Calls the link as its framework does. */
  attempt(value: Thing): true {
    const { m, link, request, next, answers } = this;
    const { style, site } = link;
    if (
      value === next ||
      (value.is !== 'function' && (!value.wraps || link !== this.entry.handler))
    ) {
      if (value === next || passesCheck(this, value, site)) answers.pass();
      return true;
    }
    const context = request.left(CONTEXT) ?? request.exchange;
    const parts = { context, next, input: this.message(), view: unknown() };
    const values = style.takes === 'declared' ? [] : style.takes.map((part) => parts[part]);
    if (style === Styles.http) values[0] = request.writer;
    const self = link.self === 'view' ? undefined : link.self;
    m.apply(value, values, { self, site, isPartial: true });
    return true;
  }

  allowance(call: Call): number {
    const { m, answers, request, budget, link, entry } = this;
    const { callee, values, self, site } = call;
    if (callee.node === answers.core) this.enter();
    // Middleware may be put around the handler anew for each request.
    const isAround = callee.epoch === m.epoch && !answers.isInCore();
    if (!m.frame || callee.node === answers.core || isAround || this.layers.includes(callee)) return Infinity;
    if (LOGS.test(nameOf(call)) && m.program.flag(site) & Flag.Discarded) return Steps.None;
    const given = [callee.self ?? self ?? NULL, ...values];
    const hasRequest = given.some((one) => this.holdsRequest(one));
    const hasCaller = given.some((one) =>
      /caller|credential|privilege/.test(markWithin(one, 1) ?? ''),
    );
    const mayMatter =
      hasRequest ||
      hasCaller ||
      callee.epoch === m.epoch ||
      given.includes(this.next) ||
      given.some(({ mark }) => mark === 'route');
    const mayRefuse =
      link !== entry.handler || !answers.isInCore() || budget.askers.has(callee.node);
    const steps = !mayMatter ? Steps.Few : mayRefuse ? Steps.Many : Steps.Some;
    if ((budget.spent(request.who).get(callee.node) ?? 0) >= steps) return Steps.None;
    this.starts.set(call, { lacks: answers.lacks, looks: request.looks });
    return steps;
  }

  overran(call: Call, steps: number): void {
    this.budget.spent(this.request.who).set(call.callee.node, steps);
    const start = this.starts.get(call);
    if (start && start.looks < this.request.looks && !markOfCall(this, call))
      this.budget.finders.add(call.callee.node);
  }

  call(call: Call): Value | undefined {
    const { m, request, answers, exits } = this;
    const { callee, self, site } = call;
    if (answers.isSettled) m.stop();
    if (callee.is === 'function') return undefined;
    if (request.is(self)) return ofExchange(this, call) ?? exits.replied(call);
    if (self === request.query) return request.field(call.values[0], hintsAt(this, site));
    const holder = self && meaningAt(this, m.program.operand(site, 1));
    if (self === request.credentials || holder === 'credentials') return ofCredentials(this, call);
    return runWrapper(this, call) ?? withExchange(this, call);
  }

  skipped(call: Call): Value {
    this.exits.handed(call);
    return unreadCall(this, call);
  }

  laterResult(first: Value): Value {
    if (first === DENIED || first.mark === 'privilege') return NULL;
    if (first === ABSENT || isOfCaller(first)) return first;
    if (first === this.request.credentials)
      return this.request.who === 'member' ? this.request.ofCaller('credential') : unknown('input');
    const mark = markOf(first);
 return unknown(mark === 'caller' || mark === 'credential' ? 'verdict' : mark);
  }

  returned(call: Call, frame: Frame, given: Value | undefined): Value | undefined {
    const { m, answers, request } = this;
    this.exits.resumed(frame, call.site);
    const start = this.starts.get(call);
    if (given === undefined || !start) return given;
    let result = given;
    if (start.lacks < answers.lacks) {
      result = this.asLacked(result);
      m.later &&= m.later.map((one) => (isNull(one) ? one : this.asLacked(one)));
    }
    const mark = markOfCall(this, call);
    const isAsked = start.looks < request.looks || /caller|credential|privilege/.test(mark ?? '');
    if (!isAsked)
      return mark === 'input' && result.is === 'unknown' && !result.mark && result !== NEVER
        ? unknown(mark)
        : result;
    const errors = optionsOf(result).filter((one) => isError(m, one));
    const isOpen =
      errors.length > 0 ? optionsOf(result).some(isNull) : truthOf(m, result) === undefined;
    if (isOpen && asksRight(this, call)) return DENIED;
    if (request.who === 'anonymous') return result;
    const found = optionsOf(result).filter(
      (one) =>
        one.is === 'object' &&
        !one.mark &&
        (one.isPartial ||
          [...(one.fields?.values() ?? [])].some((field) => field.is === 'unknown' && !field.mark)),
    );
    if (found.length > 0 && mark !== 'input') fillWithCaller(this, found);
    return result;
  }

  member(base: Thing, name: string): Value | undefined {
    return ofHandedOn(this, base, name);
  }

  stored(base: Thing, name: string, value: Value): void {
    const isHandedOn = base.is === 'object' && base.epoch > 0 && base.epoch !== this.m.epoch;
    if (isHandedOn) this.request.leave(`#${base.label}.${name}`, value);
  }

  /** Macaron fills a parameter by its type. */
  parameter(node: number): Value | undefined {
    const { m, request } = this;
    if (m.frame && !this.layers.some((layer) => layer.node === m.program.owner(node)))
      return undefined;
    const names = m.r.types.typesOf(node).map((type) => m.program.text(m.program.owner(type)));
    const [mapped] = names.flatMap((name) => request.left(`#${name}`) ?? []);
    if (mapped) return mapped;
    if (meaningAt(this, node) === 'credentials') return request.credentials;
    const name = m.program.text(node);
    if (/^(?:w|rw|resp?)$/.test(name)) return request.writer;
    return /^(?:c|ctx|r|req)$/.test(name) ? request.exchange : unknown('input', name);
  }

  named(node: number, value: Value): Value {
    return presume(this, node, value);
  }

  operated(node: number, left: Value, right: Value): Value | undefined {
    return compare(this, node, left, right);
  }

  branched(guard: number, test: Value, reach: number): void {
    this.answers.branched(guard, test, reach);
 if (reach === Reach.Maybe) this.exits.branched(guard);
  }

  exited(): void {
    if (this.m.frame) this.exits.returned(this.m.frame);
  }

  thrown(value: Value): number {
    this.exits.refuse(faultOf(this.m, value) ?? 'failure', Way.Open);
    return NONE;
  }

  /** The handler's own function is about to run. One that names no right serves any member. */
  private enter(): void {
    const { m, answers, request, budget } = this;
    answers.entered = Math.max(answers.entered, m.reach);
    if (request.who === 'anonymous' || budget.askers.has(answers.core) || m.reach < Reach.Maybe) return;
    answers.pass();
    m.stop();
  }

  /** What a procedure is sent. Connect's also has the headers. */
  private message(): Thing {
    const { request } = this; const message = unknown('input');
    message.lookUp = (name): Value | undefined =>
      name === 'Header' ? native(() => request.credentials) : name === 'Spec' ? native(() => request.exchange) : undefined;
    return message;
  }

  private holdsRequest(value: Value): boolean {
    const { request } = this;
    if (request.is(value) || value === request.credentials) return true;
    const fields = value.is === 'object' && value.epoch > 0 ? value.fields?.values() : undefined;
    return [...(fields ?? [])].some((field) => request.is(field));
  }

  /** What a function gives after a test of what the caller lacks rests on that too. */
  private asLacked(value: Value): Value {
    const { m, request } = this;
    const mark = request.who === 'member' ? 'privilege' : 'caller';
    const options = optionsOf(value);
    if (options.every((one) => isError(m, one))) {
      const blame = request.who === 'member' ? 'privilege' : 'credential';
      return either(
        options.map((one) => {
          const error = someError(
            m,
            blame,
            faultOf(m, one) === 'denial' ? 'forbidden error' : 'error',
          );
          return isThing(one) && !isOpaque(one) ? error.inherit([one]) : error;
        }),
      );
    }
    const [first] = options;
    const isPlain =
      first?.is === 'scalar' &&
      options.every((one) => one.is === 'scalar' && !one.mark && !one.value === !first.value);
    return isPlain &&
      (typeof first.value === 'boolean' || (!first.value && request.who === 'anonymous'))
      ? scalar(first.value, mark)
      : value;
  }
}
