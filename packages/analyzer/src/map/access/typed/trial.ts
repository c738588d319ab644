import { Flag, NONE } from '@bug-hunter/code-index/internal';
import { Reach, type Frame } from '../../../evaluate/frame.js';
import type { Host, Machine } from '../../../evaluate/machine.js';
import { NEVER, NULL, either, layersOf, native, unknown } from '../../../evaluate/values.js';
import type { Call, Thing, Value } from '../../../evaluate/values.js';
import { coreOf } from '../../framework.js';
import { Styles, type Entry, type Link } from '../../router.js';
import { markWithin } from '../request.js';
import { Way } from '../ways.js';
import { Answers } from './answers.js';
import { Steps, type Budget } from './budget.js';
import { compare } from './comparisons.js';
import { hintsAt, ofCredentials, ofExchange, ofHandedOn, withExchange } from './exchange.js';
import { CONTEXT, Exits } from './exits.js';
import { faultOf } from './faults.js';
import { meaningAt, passesCheck, runWrapper } from './library-checks.js';
import { presume } from './presumptions.js';
import type { TypedRequest } from './request.js';
import { asKnown, laterOf, type Start } from './results.js';
import type { Scene } from './scene.js';
import { isCallers, markOfCall, nameOf, unreadCall } from './unread-calls.js';

const MAX_METHODS = 4;
const LOGS = /^(?:Debug|Info|Warn|Warning|Trace|Print|Log)(?:f|ln|w|Context)?$/;

/** Runs one link of a chain on a request, in a language that declares its types and returns its errors. */
export class TypedTrial implements Host, Scene {
  readonly answers: Answers;
  readonly exits: Exits = new Exits(this);
  readonly layers: readonly Thing[];
  /** For each call that is running: how much had happened before it. */
  private readonly starts: Map<Call, Start> = new Map();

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
    else if (m.frame) this.starts.set(call, { lacks: answers.lacks, looks: request.looks });
    // Middleware may be put around the handler anew for each request.
    const isAround = callee.epoch === m.epoch && !answers.isInCore();
    if (!m.frame || callee.node === answers.core || isAround || this.layers.includes(callee))
      return Infinity;
    if (LOGS.test(nameOf(call)) && m.program.flag(site) & Flag.Discarded) return Steps.None;
    const given = [callee.self ?? self ?? NULL, ...values];
    const hasRequest = given.some((one) => this.holdsRequest(one));
    const hasCaller = given.some((one) => isCallers(markWithin(one, 1)));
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
    return runWrapper(this, call) ?? withExchange(this, call) ?? this.throughInterface(call);
  }

  skipped(call: Call): Value {
    this.exits.handed(call);
    return unreadCall(this, call);
  }

  laterResult(first: Value): Value {
    return laterOf(this, first);
  }

  returned(call: Call, frame: Frame, given: Value | undefined): Value | undefined {
    this.exits.resumed(frame, call.site);
    const start = this.starts.get(call);
    return given === undefined || given === NEVER || !start
      ? given
      : asKnown(this, call, given, start);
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
    if (names.some((name) => /^(?:User|Account)$/.test(name))) return request.ofCaller('caller');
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
    if (request.who === 'anonymous' || budget.askers.has(answers.core) || m.reach < Reach.Maybe)
      return;
    answers.pass();
    m.stop();
  }

  /** What a procedure is sent. Connect's also has the headers. */
  private message(): Thing {
    const { request } = this;
    const message = unknown('input');
    message.lookUp = (name): Value | undefined =>
      name === 'Header'
        ? native(() => request.credentials)
        : name === 'Spec'
          ? native(() => request.exchange)
          : undefined;
    return message;
  }

  /** Runs each method that a call of an interface with the request may be. */
  private throughInterface({ callee, values, site, self }: Call): Value | undefined {
    const { m, link, entry } = this;
    const isAsked =
      callee.is === 'unknown' &&
      link !== entry.handler &&
      values.some((one) => this.holdsRequest(one));
    const methods = (isAsked ? m.r.calls.targets.get(site) : [])
      .filter(({ kind, fn }) => kind !== 'callback' && !/mock|fake|stub/i.test(m.program.text(fn)))
      .flatMap(({ fn }) => m.identities.thingOf(fn) ?? []);
    if (methods.length === 0 || methods.length > MAX_METHODS) return undefined;
    const runs = methods
      .map((method) => ({ value: m.apply(method, values, { site, self }), later: m.later }))
      .filter(({ value }) => value !== NEVER);
    m.later = runs[0]?.later?.map((_, at) =>
      either(runs.map(({ value, later }) => later?.[at] ?? laterOf(this, value))),
    );
    return runs.length > 0 ? either(runs.map(({ value }) => value)) : NEVER;
  }

  private holdsRequest(value: Value): boolean {
    const { request } = this;
    if (request.is(value) || value === request.credentials) return true;
    const fields = value.is === 'object' && value.epoch > 0 ? value.fields?.values() : undefined;
    return [...(fields ?? [])].some((field) => request.is(field));
  }
}
