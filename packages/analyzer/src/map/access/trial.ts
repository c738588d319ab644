import { NONE } from '@bug-hunter/code-index/internal';
import { Reach, type Frame } from '../../evaluate/frame.js';
import type { Host, Machine } from '../../evaluate/machine.js';
import { truthOf } from '../../evaluate/operators.js';
import {
  NEVER,
  NULL,
  either,
  isLacking,
  isOfCaller,
  isThing,
  layersOf,
  markOf,
  optionsOf,
  scalar,
  stringOf,
  unknown,
  type Call,
  type Mark,
  type Scalar,
  type Thing,
  type Value,
} from '../../evaluate/values.js';
import { coreOf } from '../framework.js';
import type { Entry, Link } from '../router.js';
import { Answers, type Refusal } from './answers.js';
import { asDeployed } from './deployment.js';
import { holdsRequest, type Effort } from './effort.js';
import { faultOf } from './errors.js';
import { Exits } from './exits.js';
import {
  runCheck,
  runInheritedGuard,
  runInheritedPermission,
  runMiddleware,
} from './library-checks.js';
import { isProxyOfUser, meaningAmong, type Meaning } from './meanings.js';
import { byDeclaration, byName, reflected, viewFunctions } from './parameters.js';
import { asksProvider, fromProvider, isFoundUser } from './providers.js';
import type { Request } from './request.js';
import { SENDS, madeByContext, respond, sendBody, sent, sentByHelper } from './responses.js';
import type { Scene } from './scene.js';
import { checkSignature } from './signatures.js';
import { asRight, asksToChange, markOfCall, unreadCall } from './unread-calls.js';
import { Way } from './ways.js';
import { Words } from './words.js';

/** Runs one link of a chain on a request, and watches how it answers. */
export class Trial implements Host, Scene {
  readonly answers: Answers;
  readonly exits: Exits = new Exits(this);
  readonly made: Map<Thing, Refusal | 'success'> = new Map();
  declared: Scene['declared'];
  unread: number = NONE;

  /** Nothing stands between the request and the handler's own code. */
  private isServed: boolean = false;
  readonly layers: readonly Thing[];
  /** What functions have given, in place of nothing, for what the caller lacks. */
  private readonly complaints: Set<Value> = new Set();
  /** For each call that is running: how much had happened before it. */
  private readonly starts: Map<Call, { events: number; latest: number; looks: number }> = new Map();

  constructor(
    readonly m: Machine,
    readonly next: Thing,
    private readonly effort: Effort,
    readonly entry: Entry,
    readonly link: Link,
    readonly request: Request,
    value: Thing,
  ) {
    this.layers = layersOf(value);
    const core = link === entry.handler ? (coreOf(value)?.node ?? NONE) : NONE;
    this.answers = new Answers(
      m,
      core,
      core !== NONE &&
        [Words.doorway, Words.firstSteps].some((words) => words.test(entry.path.text)),
    );
  }

  allowance(call: Call): number {
    const { m, answers } = this;
    const { callee } = call;
    answers.hasEntered ||= callee.node === answers.core;
    this.isServed ||= callee.node === answers.core && m.reach === Reach.Sure;
    if (
      !m.frame ||
      callee.epoch === m.epoch ||
      callee.node === answers.core ||
      this.layers.includes(callee)
    )
      return Infinity;
    const steps = this.effort.allowance(this, call);
    if (steps > 0)
      this.starts.set(call, {
        events: this.events,
        latest: answers.latest,
        looks: this.request.looks,
      });
    return steps;
  }

  overran(call: Call, steps: number): void {
    this.effort.overran(this, call, steps, this.hasLooked(call));
  }

  call(call: Call): Value | undefined {
    const { m, request, answers } = this;
    const { callee, values, self } = call;
    // Nothing that follows can change the outcome.
    if (answers.passed >= (this.isServed ? Reach.Maybe : Reach.Sure)) m.stop();
    this.exits.called();
    // Middleware for all routes may sign a caller in too, but not whom the request names.
    if (this.link.site === this.entry.handler.site && Words.signsIn.test(callee.label))
      request.write('user', unknown('input'));
    if (callee.is === 'function')
      return values.includes(request.exchange) ? sentByHelper(this, call) : this.recalled(call);
    if (callee.library?.call || callee.wraps) return runMiddleware(this, call);
    const key = callee.label === 'set' && request.is(self) ? stringOf(values[0]) : undefined;
    if (key !== undefined && values[1]) return (this.leave(key, values[1]), NULL);
    if (request.is(self) || (self?.is === 'library' && this.meaningOfValue(self) === 'request'))
      return request.call(call, callee.label) ?? sent(this, call) ?? runCheck(this, call);
    if (self === request.credentials) return unknown('input');
    if (callee.label === 'canActivate') return runInheritedGuard(this, call);
    if (callee.label === 'has_permission') return runInheritedPermission(this, call);
    // `user.get('role')`.
    const field = callee.label === 'get' && isOfCaller(self) ? stringOf(values[0]) : undefined;
    if (self && field !== undefined) return m.member(self, field);
    return (
      (self ? undefined : madeByContext(this, call)) ??
      reflected(this, call) ??
      (callee.library && (checkSignature(this, call) ?? runCheck(this, call))) ??
      this.ofRequest(call)
    );
  }

  member(base: Thing, name: string): Value | undefined {
    if (name === 'view_functions') return viewFunctions(this);
    const value = this.valueFor(
      isProxyOfUser(this.m, base) ? 'identity' : this.meaningOfValue(base),
    );
    return value && this.m.member(value, name);
  }

  skipped(call: Call): Value {
    const result = asDeployed(this, call, unreadCall(this, call));
    this.exits.unread.skipped(call, result);
    const isFinder = call.callee.is === 'function' && this.effort.finders.has(call.callee.node);
    if (!isFinder || result.is !== 'unknown' || result.mark || result === NEVER) return result;
    return this.request.who === 'member' ? this.request.ofCaller('credential') : unknown('verdict');
  }

  returned(call: Call, frame: Frame, given: Value | undefined): Value | undefined {
    const { answers, request } = this;
    answers.ways.resume(frame);
    if (given === undefined) return given;
    let result = answers.isDecided(frame)
      ? this.asLacked(given, call)
      : asDeployed(this, call, given);
    if (answers.isDecided(frame)) this.complain(result);
    // `getPermissions(user)` may give one of several records, none of which says which is the member's.
    const isOpen =
      truthOf(this.m, result) === undefined || (request.who === 'member' && result.is === 'either');
    const mark = !isOpen
      ? undefined
      : this.hasLooked(call) && request.who === 'member'
        ? 'caller'
        : markOfCall(this, call);
    if (mark === 'caller' || mark === 'credential' || mark === 'verdict')
      result = asRight(this, call) ?? result;
    if (isOpen && asksToChange(this, call)) result = request.lackingRight();
    if (request.who === 'member' && this.hasLooked(call) && isFoundUser(call, result))
      result = request.caller;
    const start = this.starts.get(call);
    if (start?.events === this.events && !(isThing(result) && this.made.has(result))) {
      const latest = start.latest === answers.latest ? NONE : answers.latest;
      this.effort.remember(this, { call, result, latest, hasLooked: this.hasLooked(call) });
    }
    return result;
  }

  parameter(node: number): Value {
    return byName(this, this.m.program.text(node));
  }

  annotated(type: Value, parameter: number): Value | undefined {
    return byDeclaration(this, type, parameter);
  }

  stored(base: Thing, name: string, value: Value): void {
    const { request, answers } = this;
    const meaning = this.meaningOfValue(base);
    if (base === request.credentials || meaning === 'credentials') return request.keep(name, value);
    if (base !== request.exchange && meaning !== 'request') return;
    const isBody = name === 'body' && request.readsCaller && value.mark !== 'input';
    if (isBody || /^status(?:_?code)?$/i.test(name)) {
      const fault = faultOf(value);
      if (fault) answers.refuse(answers.refusal(fault), isBody ? Way.Failed : Way.Failing);
      else if (isBody) sendBody(this);
      else answers.hasStatus = true;
      return;
    }
    if (value.is !== 'function' || !(SENDS.test(name) || Words.redirect.test(name)))
      this.leave(name, value);
  }

  /** Leaves a field on the request, for the links that follow. */
  private leave(name: string, value: Value): void {
    const { request, m } = this;
    if (m.reach === Reach.Unlikely) return;
    const mark = markOf(value);
    const isUnmarked = isThing(value) && mark !== 'input' && mark !== 'verdict';
    // A way of signing in that nothing in this request leads to.
    if (
      m.reach !== Reach.Sure &&
      request.who === 'anonymous' &&
      isUnmarked &&
      (Words.caller.test(name) || name === 'session')
    )
      return;
    const old = request.written.get(name);
    request.write(name, m.reach === Reach.Sure || old === undefined ? value : either([old, value]));
  }

  branched(guard: number, test: Value, reach: number): void {
    const mark = markOf(test);
    if ((mark === undefined || mark === 'verdict') && reach === Reach.Maybe)
      this.answers.unsure(guard, this.request.readsCaller);
    if (mark === 'input') this.answers.byInput(guard);
    if (reach > Reach.Unlikely && this.complaints.has(test)) this.answers.byComplaint(guard);
    if (mark === undefined) return;
    const isLacked =
      mark === 'privilege' ||
      (this.request.who === 'anonymous' && (mark === 'caller' || mark === 'credential'));
    if (isLacked && reach === Reach.Sure) this.answers.decided(guard, true);
    else if ((isLacked || mark === 'verdict') && reach === Reach.Maybe)
      this.answers.decided(guard, false);
  }

  /** `token ? find(token) : null` gives what the caller lacks. */
  merged(value: Scalar, guard: number): Value {
    const { frame } = this.m;
    if (!frame || !this.answers.isByLack(frame, guard)) return value;
    return scalar(value.value, this.request.who === 'member' ? 'privilege' : 'credential');
  }

  unset(frame: Frame): Value {
    if (!this.answers.hasTested(frame)) return NULL;
    return scalar(null, this.request.who === 'member' ? 'privilege' : 'credential');
  }

  exited(value: Value): void {
    this.exits.returned(value);
  }

  thrown(value: Value, isCaught: boolean): number {
    return this.exits.thrown(value, isCaught);
  }

  caught(guard: number, cause: number): void {
    this.exits.caught(guard, cause);
  }

  private get events(): number {
    return this.answers.events + this.request.uses + this.unread;
  }

  /** Whether a call that was run has asked who the caller is. */
  private hasLooked(call: Call): boolean {
    return (this.starts.get(call)?.looks ?? Infinity) < this.request.looks;
  }

  private complain(result: Value): void {
    const error = result.is === 'object' ? result.fields?.get('error') : undefined;
    for (const one of [result, error])
      if (one && (isThing(one) || stringOf(one))) this.complaints.add(one);
  }

  private recalled(call: Call): Value | undefined {
    const known = this.m.frame && this.effort.recall(this, call);
    if (!known) return undefined;
    if (known.latest !== NONE) {
      this.answers.latest = known.latest;
      this.complain(known.result);
    }
    if (known.hasLooked) this.request.look();
    return known.result;
  }

  /** `if (!user) return false` and `return { user: null }` give what the caller lacks, too. */
  private asLacked(result: Value, call: Call): Value {
    const isOfCaller = markOfCall(this, call) === 'caller';
    const mark: Mark =
      this.request.who === 'member' ? 'privilege' : isOfCaller ? 'caller' : 'credential';
    const lacked = (value: Value): Value => {
      const options = optionsOf(value);
      const [first] = options;
      const isEmpty = options.every((one) => one.is === 'scalar' && !one.value);
      return isEmpty && first?.is === 'scalar' && !isLacking(value)
        ? scalar(first.value, mark)
        : value;
    };
    for (const one of optionsOf(result)) {
      if (!isThing(one) || one.epoch !== this.m.epoch) continue;
      for (const [name, field] of one.fields ?? []) one.set(name, lacked(field));
      one.items &&= one.items.map(lacked);
    }
    return lacked(result);
  }

  /** A library's function that reads the request, or makes the response. */
  private ofRequest(call: Call): Value | undefined {
    const { m, request } = this;
    const { callee, values } = call;
    const { label, library } = callee;
    if (
      (label === 'URL' || label === 'urlparse') &&
      values[0]?.mark === 'route' &&
      values.length === 1
    )
      return request.exchange;
    const isOfExchange = library && values[0] === request.exchange;
    if (isOfExchange && /^getRequest(?:URL|Path)$/.test(label)) return request.read('pathname');
    if (
      library &&
      /^get\w*(?:Cookie|Header)$/.test(label) &&
      values.length > 1 &&
      holdsRequest(this, values[0])
    )
      return request.credential(values.findLast(stringOf) ?? values[1]);
    if (isOfExchange && /^(?:send(?:Redirect|Error)|setResponseStatus)$/.test(label))
      return sent(this, call);
    const meaning = library && meaningAmong(m.libraries.called(call));
    if (meaning === 'caller')
      return values.some(({ is }) => is === 'function')
        ? undefined
        : request.ofCaller('credential');
    if (meaning) return this.valueFor(meaning);
    if (Words.findsCaller.test(label) && !Words.noGuard.test(label)) {
      if (asksProvider(this, call)) return fromProvider(this, call);
      if (values.some((value) => holdsRequest(this, value))) return request.ofCaller('credential');
    }
    return library && request.readsCaller ? respond(this, call) : undefined;
  }

  /** For a library's value that stands for a part of the current request. */
  private meaningOfValue({ library }: Thing): Meaning | undefined {
    return library && !library.call ? meaningAmong(library.selectors) : undefined;
  }

  private valueFor(meaning: Meaning | undefined): Value | undefined {
    const { request } = this;
    if (meaning === 'request') return request.exchange;
    if (meaning === 'credentials') return request.credentials;
    return meaning === 'identity' ? request.identity() : undefined;
  }
}
