import { NONE, Op } from '@bug-hunter/code-index/internal';
import { Reach, type Frame } from '../../evaluate/frame.js';
import { metadataOf } from '../../evaluate/globals.js';
import { NEVER, type Host, type Machine } from '../../evaluate/machine.js';
import { truthOf } from '../../evaluate/operators.js';
import {
  NULL,
  either,
  flatten,
  given,
  isLacking,
  isNull,
  isOpaque,
  isThing,
  lineOf,
  markOf,
  optionsOf,
  scalar,
  stringOf,
  textOf,
  unknown,
} from '../../evaluate/values.js';
import type { Call, Thing, Value } from '../../evaluate/values.js';
import { isClass } from '../framework.js';
import { dependencyOf } from '../frameworks/fastapi.js';
import { declarations } from '../frameworks/nestjs.js';
import { Answers, Way, errorIn } from './answers.js';
import { mayGuard, meaningOf, type Meaning } from './meanings.js';
import { markWithin, type Request } from './request.js';
import { Words } from './words.js';

/** For a call that is given nothing of the request, for one that is given its caller, and for one that is given all of it. */
const SIDE_STEPS = 150;
const CALLER_STEPS = 1000;
const CALL_STEPS = 4000;
const SENDS =
  /^(?:send|json|jsonp|end|render|sendFile|download|html|text|body|view|write|finish|response)$/;
const SETS_STATUS = /^(?:status|code|sendStatus|writeHead|set_status|throw|send_error)$/;
const RESPONDS =
  /Response|^(?:json|jsonify|render|render_template|make_response|json_response|send_file|send_from_directory|data)$/;
const RAISES = /^(?:abort|error|notFound|forbidden|unauthorized|(?:permanentR|r)edirect)$/;
const RAISING_PACKAGES = /^(?:flask\w*|quart|werkzeug|bottle|next|@sveltejs\/kit)$/;

/** What a trial needs to know beyond the request. */
export interface Setting {
  readonly m: Machine;
  readonly next: Thing;
  readonly ambient: ReadonlySet<number>;
  /** For each function that did not end, the most steps that it was given. */
  readonly heavy: Map<number, number>;
}

/** Runs one link of a chain on a request, and watches how it answers. */
export class Trial implements Host {
  readonly answers: Answers;
  hasPassedOn: boolean = false;
  /** A library's check that has refused the caller. */
  declared: { level: 'user' | 'role'; site: number } | undefined;
  /** Something that may be a check, and could not be read. */
  unread: number = NONE;
  /** Each return of the function that the framework calls. */
  readonly returns: { value: Value; way: number }[] = [];

  private readonly m: Machine;
  private readonly errors: WeakSet<Thing> = new WeakSet();

  constructor(
    private readonly setting: Setting,
    private readonly request: Request,
    /** The route is taken out of the checks that hold for all. */
    private readonly isExempt: boolean,
    private readonly core: number,
    private readonly layers: readonly Thing[],
  ) {
    this.m = setting.m;
    this.answers = new Answers(setting.m, core);
  }

  /** `next()`, `next(error)` or tRPC's `next({ ctx })`. */
  onNext({ values: [first] }: Call): Value {
    const { m, request } = this;
    const added = first?.is === 'object' ? first.fields?.get('ctx') : undefined;
    for (const [name, value] of (isThing(added) && added.fields) || [])
      request.written.set(name, value);
    const isError =
      first !== undefined &&
      first !== request.exchange &&
      !added &&
      !m.r.language.hasPythonObjects &&
      (first.is !== 'object' || first.parents.length > 0);
    const isSure =
      isError &&
      (first.is === 'scalar'
        ? Boolean(first.value)
        : first.is !== 'unknown' || truthOf(m, first) === true);
    // A handler that hands the request on has not served it.
    if (isSure || this.core !== NONE) this.answers.give(errorIn([first]) ?? 'failure');
    else if (this.answers.counts && !(isError && first.is === 'unknown' && this.isTestedTrue()))
      this.hasPassedOn = true;
    return unknown();
  }

  isError(value: Value): boolean {
    return optionsOf(value).every(
      (one) => (isThing(one) && this.errors.has(one)) || errorIn([one]) !== undefined,
    );
  }

  /** Applies a check of a library's. Gives nothing when the value is none. */
  guard(
    thing: Thing,
    site: number,
    meaning: Meaning | undefined = meaningOf(this.m, thing),
  ): boolean | undefined {
    const { m, request } = this;
    if (meaning === 'tests') {
      let made = thing.library?.call;
      while (made?.callee.library?.call) made = made.callee.library.call;
      const result = m.apply((made && given(made, 0, 'test_func')) ?? unknown(), [request.user()]);
      if (truthOf(m, result) === undefined) this.unread = site;
      meaning =
        truthOf(m, result) === false ? (request.who === 'member' ? 'role' : 'user') : 'open';
    }
    if (meaning === 'writes')
      meaning = /^(?:GET|HEAD|OPTIONS)$/.test(textOf(request.read('method'))) ? 'open' : 'user';
    if (
      meaning === 'user' &&
      thing.label === 'LoginRequiredMiddleware' &&
      (request.read('method'), this.isExempt)
    )
      return true;
    if (meaning !== 'user' && meaning !== 'role') return meaning === 'open' || undefined;
    request.readsCaller = true;
    if (request.who === 'member' && meaning === 'user') return true;
    this.declared ??= { level: meaning, site };
    this.answers.note(site);
    this.answers.hasThrown = true;
    if (this.answers.check === NONE) this.answers.check = site;
    return false;
  }

  overran({ callee }: Call, steps: number): void {
    this.setting.heavy.set(callee.node, steps);
  }

  allowance(call: Call): number {
    const { callee, values, keywords, self } = call;
    const { ambient, heavy } = this.setting;
    if (
      !this.m.frame ||
      callee.epoch === this.m.epoch ||
      callee.node === this.core ||
      this.layers.includes(callee)
    )
      return Infinity;
    const given = [...values, keywords, self];
    if (this.answers.way(this.m.frame) === Way.Failed && !values.includes(this.request.exchange))
      return 0;
    if (ambient.has(callee.node) || this.holds(given, 2, false))
      return (heavy.get(callee.node) ?? 0) >= CALL_STEPS ? 0 : CALL_STEPS;
    if (heavy.has(callee.node)) return 0;
    if (this.holds(given, 2, true)) return CALLER_STEPS;
    return values.every((value) => !isOpaque(value)) ? SIDE_STEPS : 0;
  }

  call(call: Call): Value | undefined {
    const { m, request } = this;
    const { callee, values, self } = call;
    if (this.core !== NONE && this.answers.hasSucceeded) m.spend(Infinity);
    if (callee.is === 'function')
      return values.includes(request.exchange) ? this.ofStatus(values) : undefined;
    if (self === request.exchange)
      return request.call(call, callee.label) ?? this.answer(call) ?? this.ofRequestMethod(call);
    if (self === request.credentials) return unknown('input');
    const made = callee.library?.call;
    if (made || callee.wraps) return this.ofMiddleware(call);
    if (/^URL$|^urlparse$/.test(callee.label) && values[0]?.mark === 'route')
      return request.exchange;
    if (
      /^get(?:All\w*)?$/.test(callee.label) &&
      flatten(values[1]).some((one) => one.is === 'function')
    )
      return this.metadata(values[0] ?? NULL, flatten(values[1]));
    if (callee.label === 'getattr' && stringOf(values[1]) !== undefined)
      return m.member(values[0] ?? NULL, textOf(values[1]));
    if (callee.label === 'canActivate' && isThing(self)) {
      const parent = lineOf(self).find((one) => meaningOf(m, one));
      if (parent) return this.guard(parent, call.site) === false ? NEVER : scalar(true);
    }
    if (!callee.library) return undefined;
    const meaning = m.libraries.called(call).findLast(({ access }) => access)?.access;
    const isOwn = callee.library.routes.some((route) => route.isOwn);
    // A decorator is given a function, and checks nothing until that is called.
    const isGiven = isOwn
      ? values.includes(request.exchange) || values.every(({ is }) => is !== 'function')
      : (values.includes(request.exchange) || values.length === 0) &&
        !/^[a-z]*(?:jwt_)?required$/.test(callee.label);
    if (meaning === 'user' || meaning === 'role')
      return isGiven && this.guard(callee, call.site, meaning) === false ? NEVER : undefined;
    const hasRequest = values.some((value) => optionsOf(value).includes(request.exchange));
    if (hasRequest && /^get\w*(?:Cookie|Header)$/.test(callee.label) && values.length > 1)
      return request.credential(values.findLast(stringOf) ?? values[1]);
    const isAsked = hasRequest || (values.length === 0 && callee.library.base?.label === 'auth');
    if (
      isAsked &&
      meaning === undefined &&
      Words.findsCaller.test(callee.label) &&
      !Words.forgery.test(callee.label)
    )
      return request.ofCaller('credential');
    return this.valueFor(meaning) ?? (request.readsCaller ? this.answer(call) : undefined);
  }

  member(base: Thing, name: string): Value | undefined {
    const value =
      base.library && !base.library.call
        ? this.valueFor(base.library.routes.find(({ access }) => access)?.access)
        : undefined;
    return value && this.m.member(value, name);
  }

  skipped(call: Call): Value {
    const { m, request, answers } = this;
    const { callee, values, keywords, self, site } = call;
    const mark = this.markOfCall(call);
    const isAbsent = request.who === 'anonymous' && mark === 'credential';
    let result: Value = callee.library
      ? m.libraries.result(call, callee.library, m.epoch)
      : Object.assign(m.make('unknown'), { label: callee.label });
    const asksRight =
      callee.library && values.includes(request.exchange) && Words.privilege.test(callee.label);
    if (asksRight)
      result = values.some(
        (value) => isThing(value) && value.items?.length === 0 && !value.isPartial,
      )
        ? scalar(true)
        : request.lackingRight();
    else if (mark === 'privilege')
      result = markOf(...flatten(m.list(values)), self) === mark ? scalar(null, mark) : result;
    else if (mark === 'credential' || (mark === 'caller' && request.who === 'member'))
      result = this.asRight(call) ?? request.ofCaller(mark);
    else if (mark === 'caller' || mark === 'verdict')
      result = this.asRight(call) ?? unknown('verdict');
    else if (isThing(result) && values.some((value) => isThing(value) && this.errors.has(value)))
      this.errors.add(result);
    else if (isThing(result) && mark === 'input') result.mark = mark;
    const callbacks = values.filter(
      (value) =>
        value === this.setting.next || (value.is === 'function' && value.epoch === m.epoch),
    );
    for (const callback of callbacks) {
      if (callback !== this.setting.next)
        m.apply(callback, this.callbackValues(call, callback as Thing, result, isAbsent), { site });
      else if (callee.label !== 'catch') this.handOn(callee, site);
    }
    if (isAbsent && callbacks.length === 0 && Words.insists.test(callee.label)) {
      answers.note(site);
      answers.hasThrown = true;
      if (answers.check === NONE && m.reach === Reach.Sure) answers.check = site;
      return NEVER;
    }
    // A helper that was too long to follow, and is given the response with a status.
    if (callee.is === 'function' && values.includes(request.exchange)) {
      const error =
        errorIn([...values, keywords]) ?? (Words.denial.test(callee.label) ? 'denial' : undefined);
      if (error) answers.give(error);
      else if (Words.mayGuard.test(callee.label) && self !== request.exchange) this.unread = site;
    }
    return result;
  }

  returned(call: Call, frame: Frame, result: Value | undefined): Value | undefined {
    const { answers, request } = this;
    answers.resume(frame);
    if (result === undefined) return result;
    // `if (!user) return false` and `return { user: null }` give what the caller lacks, too.
    if (answers.isDecided(frame)) {
      const mark =
        request.who === 'member'
          ? 'privilege'
          : this.markOfCall(call) === 'caller'
            ? 'caller'
            : 'credential';
      const lacked = (value: Value): Value => {
        const [first, ...others] = optionsOf(value).map((one) =>
          one.is === 'scalar' && !one.value ? one : undefined,
        );
        return first && others.every(Boolean) && !isLacking(value)
          ? scalar(first.value, mark)
          : value;
      };
      for (const one of optionsOf(result).filter(isThing)) {
        for (const [name, field] of one.epoch === this.m.epoch ? (one.fields ?? []) : [])
          one.set(name, lacked(field));
      }
      result = lacked(result);
    }
    const isOpen = truthOf(this.m, result) === undefined;
    return (
      (isOpen && /^(?:caller|credential|verdict)$/.test(this.markOfCall(call) ?? '')
        ? this.asRight(call)
        : undefined) ?? result
    );
  }

  parameter(node: number): Value {
    const name = this.m.program.text(node);
    if (Words.next.test(name)) return this.setting.next;
    return Words.exchange.test(name) ? this.request.exchange : unknown('input');
  }

  annotated(type: Value, parameter: number): Value | undefined {
    const { m, request } = this;
    const dependency = dependencyOf(type);
    if (dependency) return this.depend(dependency, isThing(type) ? type.node : NONE);
    const { name = '', call } = (isThing(type) && type.library) || {};
    if (call?.callee.library?.name === 'createParamDecorator' && call.callee.library.call) {
      return m.apply(call.callee.library.call.values[0] ?? NULL, [
        call.values[0] ?? NULL,
        request.exchange,
      ]);
    }
    if (call && /^(?:Headers?|Cookie)$/.test(name))
      return request.credential(
        given(call, 0, 'alias')?.is === 'scalar' && stringOf(call.values[0])
          ? call.values[0]
          : scalar(m.program.text(parameter)),
      );
    return /^(?:Req|Res|Request|Response|WebSocket|HTTPConnection|Context)$/.test(name)
      ? request.exchange
      : undefined;
  }

  /** What a dependency of FastAPI's gives. */
  depend(dependency: Value, site: number): Value {
    const { m, request } = this;
    if (!isThing(dependency)) return unknown();
    if (isOpaque(dependency) && !dependency.wraps) {
      const meaning = meaningOf(m, dependency);
      if (
        meaning === undefined &&
        dependency.library &&
        mayGuard(dependency) &&
        !/Form$/.test(dependency.label)
      )
        this.unread = site;
      return this.guard(dependency, site, meaning) === false
        ? NEVER
        : meaning
          ? request.ofCaller('credential')
          : unknown();
    }
    const isInherited = dependency.is === 'object' && isOpaque(m.member(dependency, '__call__'));
    return isInherited
      ? this.depend(lineOf(dependency).find(({ library }) => library) ?? NULL, site)
      : m.apply(dependency, [], { isPartial: true, site });
  }

  stored(base: Thing, name: string, value: Value): void {
    const { request, m } = this;
    if (base !== request.exchange && meaningOf(m, base) !== 'request') return;
    if (/^status(?:_?code)?$/i.test(name))
      return this.answers.give(errorIn([value]) ?? 'success', false);
    if (name === 'body' && request.readsCaller && value.mark !== 'input')
      return this.answers.give(errorIn([value]) ?? 'success');
    if (
      !this.answers.counts ||
      m.reach === Reach.Unlikely ||
      (value.is === 'function' && (SENDS.test(name) || Words.redirect.test(name)))
    )
      return;
    const old = request.written.get(name);
    // A way of signing in that nothing in this request leads to.
    if (
      m.reach !== Reach.Sure &&
      Words.caller.test(name) &&
      request.who === 'anonymous' &&
      isThing(value) &&
      markOf(value) !== 'input' &&
      markOf(value) !== 'verdict'
    )
      return;
    request.written.set(
      name,
      m.reach === Reach.Sure || old === undefined ? value : either([old, value]),
    );
  }

  branched(guard: number, test: Value, reach: number): void {
    const mark = markOf(test);
    const isLacked =
      mark === 'privilege' ||
      (this.request.who === 'anonymous' && (mark === 'caller' || mark === 'credential'));
    if (isLacked && reach === Reach.Sure) this.answers.decided(guard, true);
    else if ((isLacked || mark === 'verdict') && reach === Reach.Maybe)
      this.answers.decided(guard, false);
  }

  exited(value: Value, isThrown: boolean): void {
    const { answers, m } = this;
    const { frame } = m;
    if (!frame || !answers.counts) return;
    if (isThrown) {
      answers.give(errorIn([value]) ?? 'failure');
      answers.hasThrown ||= answers.deciding() !== NONE;
      return;
    }
    // `return 'No', 401`, or an error that is given back and not thrown.
    const error =
      isThing(value) && !this.errors.has(value) && this.request.readsCaller
        ? errorIn([value])
        : undefined;
    if (error && isThing(value) && this.errors.add(value)) answers.give(error);
    answers.leave(frame);
    if (!frame.caller) this.returns.push({ value, way: answers.way(frame) });
  }

  /** `if (error) return next(error)`. */
  private isTestedTrue(): boolean {
    const { frame, program } = this.m;
    const site = frame?.node ?? NONE;
    return (
      program.origin(program.operand(program.guard(site), 0)) ===
        program.origin(program.argument(site, 0)) || (frame?.catching ?? 0) > 0
    );
  }

  private valueFor(meaning: Meaning | undefined): Value | undefined {
    const { request } = this;
    if (meaning === 'request') return request.exchange;
    if (meaning === 'credentials') return request.credentials;
    if (meaning === 'identity') return request.user();
    return meaning === 'caller' ? request.ofCaller('credential') : undefined;
  }

  /** Whether the values hold the request or, with `orPart`, something that comes from it. */
  private holds(values: readonly (Value | undefined)[], depth: number, orPart: boolean): boolean {
    const { request, setting, m } = this;
    return values.flatMap(optionsOf).some((one) => {
      if (one.mark && one.mark !== 'input' && one.mark !== 'setting') return orPart;
      if (!isThing(one)) return false;
      if (
        one === request.exchange ||
        one === request.credentials ||
        one === setting.next ||
        (one.library && meaningOf(m, one))
      )
        return true;
      if (one.epoch !== m.epoch || depth === 0) return false;
      return (
        (one.is === 'function' && orPart) ||
        this.holds(
          [...(one.items ?? []), ...(one.fields?.values() ?? []), ...one.parents],
          depth - 1,
          orPart,
        )
      );
    });
  }

  private markOfCall({ callee, values, keywords, self }: Call): ReturnType<typeof markOf> {
    const identities = [...values, ...(keywords?.fields?.values() ?? [])].map((value) =>
      meaningOf(this.m, value) === 'identity' ? this.request.user() : value,
    );
    return markWithin([...identities, self, callee]);
  }

  /** The answer to a question about a right, which code that cannot be followed gives. */
  private asRight({ values, site }: Call): Value | undefined {
    const { program } = this.m;
    const names: string[] = [];
    for (
      let at = program.origin(program.operand(site, 0));
      at !== NONE && names.length < 3;
      at = program.op(at) === Op.Member ? program.origin(program.operand(at, 0)) : NONE
    )
      names.push(program.spelling(at));
    if (!Words.question.test(names[0] ?? '')) return undefined;
    const texts = flatten(this.m.list(values)).flatMap((value) => stringOf(value) ?? []);
    const isHigh = Words.highRight.test([...names, ...texts].join(' '));
    return isHigh || (this.request.who === 'member' && Words.privilege.test(names[0] ?? ''))
      ? this.request.lackingRight()
      : undefined;
  }

  private callbackValues(
    { callee }: Call,
    callback: Thing,
    result: Value,
    isAbsent: boolean,
  ): Value[] {
    const [first = NONE] = this.m.program.arguments(callback.node);
    if (!/^_?(?:e|err|error)$/i.test(this.m.program.text(first)))
      return [callee.label === 'then' || isAbsent ? result : unknown(), unknown(), unknown()];
    const fails = isAbsent && Words.insists.test(callee.label);
    return [
      fails ? scalar('Unauthorized', 'credential') : NULL,
      isOpaque(result) && !result.mark ? unknown() : result,
      unknown(),
    ];
  }

  /** Something that cannot be read is given `next`. */
  private handOn(callee: Thing, site: number): void {
    if (!this.answers.counts) return;
    if (mayGuard(callee) && (callee.library || Words.mayGuard.test(callee.label)))
      this.unread = site;
    this.hasPassedOn = true;
  }

  /** A library's middleware, or its wrapper around a handler. */
  private ofMiddleware(call: Call): Value | undefined {
    const { m, request } = this;
    const { callee, values, site } = call;
    if (!callee.wraps && !values.includes(request.exchange)) return undefined;
    const meaning = meaningOf(m, callee);
    const made = callee.library?.call;
    // Passport tells a callback who the caller is, and leaves the rest to it.
    const callback =
      made?.callee.label === 'authenticate'
        ? made.values.find(({ is }) => is === 'function')
        : undefined;
    if (callback)
      return m.apply(callback, [
        NULL,
        meaning === 'user' ? request.ofCaller('credential') : unknown(),
        unknown(),
      ]);
    const place = callee.node === NONE ? site : callee.node;
    const passes = this.guard(callee, place, meaning);
    if (passes === false) return values.includes(this.setting.next) ? NULL : NEVER;
    if (passes === undefined && meaning === undefined && callee.library && mayGuard(callee))
      this.unread = place;
    if (callee.wraps)
      return m.apply(callee.wraps, values, {
        self: call.self,
        keywords: call.keywords,
        isPartial: call.isPartial ?? false,
        site,
      });
    const next = values.findLast(({ is }) => is === 'function');
    return next && m.apply(next, []);
  }

  /** A helper that is given the response and a status answers with that. */
  private ofStatus(values: readonly Value[]): Value | undefined {
    const status = values.find(
      (value) =>
        value.is === 'scalar' &&
        typeof value.value === 'number' &&
        /^[245]\d\d$/.test(`${value.value}`),
    );
    if (!status || values.includes(this.setting.next) || values.some(isLacking)) return undefined;
    this.answers.give(errorIn([status]) ?? 'success');
    return this.request.exchange;
  }

  private ofRequestMethod(call: Call): Value | undefined {
    const { callee, values, site } = call;
    if (callee.label === 'jwtVerify')
      return this.guard(callee, site, 'user') === false ? NEVER : this.request.caller;
    if (
      callee.label !== 'assert' ||
      truthOf(this.m, values[0] ?? NULL) !== false ||
      !isLacking(values[0])
    )
      return undefined;
    return this.guard(callee, site, this.request.who === 'member' ? 'role' : 'user') === false
      ? NEVER
      : undefined;
  }

  /** A call that answers the request, or makes the answer. */
  private answer(call: Call): Value | undefined {
    const { m, answers, request } = this;
    const { callee, values, keywords, self } = call;
    const { label, library } = callee;
    const isOwn = self === request.exchange;
    const error =
      errorIn([...values, keywords]) ??
      errorIn([
        Object.assign(m.make('unknown'), {
          label,
          library: library && { ...library, call: undefined },
        }),
      ]);
    const isRedirect = Words.redirect.test(label);
    const raises = isOwn
      ? label === 'throw'
      : RAISES.test(label) &&
        RAISING_PACKAGES.test(library?.package ?? '') &&
        !(isRedirect && m.r.language.hasPythonObjects);
    const isStatus = isOwn && SETS_STATUS.test(label);
    const sends = isOwn
      ? (SENDS.test(label) && (values.length > 0 || label === 'end' || label === 'send')) ||
        Words.denial.test(label)
      : RESPONDS.test(label);
    if (!isRedirect && !raises && !isStatus && !sends) return undefined;
    if (isRedirect) {
      const target = flatten(m.list(values)).flatMap((value) => [
        textOf(value),
        isThing(value) ? value.label : '',
        ...(isThing(value) ? (value.library?.call?.values ?? []).map(textOf) : []),
      ]);
      const isAway =
        Words.signIn.test(target.join(' ')) ||
        (answers.deciding('lacking', true) !== NONE && !this.isLast());
      answers.give(isAway ? 'redirect' : 'success');
    } else if (error ?? raises)
      answers.give(error ?? 'failure', !/^(?:status|code|writeHead|set_status)$/.test(label));
    else if (sends || label === 'sendStatus') answers.give('success');
    answers.hasThrown ||= raises && answers.deciding() !== NONE;
    if (raises) return NEVER;
    if (isOwn) return request.exchange;
    const made = library ? m.libraries.result(call, library, m.epoch) : m.make('unknown');
    made.mark = undefined;
    if (answers.way(m.frame) !== Way.Open) this.errors.add(made);
    return Object.assign(m.make('object'), {
      isPartial: true,
      parents: [],
      label: '',
      ...(this.errors.has(made) && { fields: new Map([['error', scalar(true)]]) }),
    });
  }

  /** No call follows the current one in its function. */
  private isLast(): boolean {
    const { frame, program } = this.m;
    return (
      frame !== undefined &&
      !frame.caller &&
      !frame.nodes.subarray(frame.at + 1).some((node) => program.op(node) === Op.Call)
    );
  }

  /** What Nest's `Reflector` reads from a handler or its class. */
  private metadata(key: Value, targets: readonly Value[]): Value {
    for (const target of targets
      .filter(isThing)
      .flatMap((one) => (isClass(one) ? lineOf(one) : [one]))) {
      const made = declarations(target).find(({ call }) => call.callee === key);
      const value = made ? (made.call.values[0] ?? this.m.make('object')) : metadataOf(target, key);
      if (value && !isNull(value)) return value;
    }
    return NULL;
  }
}
