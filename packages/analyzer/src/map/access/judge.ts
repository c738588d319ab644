import { NONE } from '@bug-hunter/code-index/internal';
import type { EntryPoint } from '@bug-hunter/contracts';
import { NEVER } from '../../evaluate/machine.js';
import { truthOf } from '../../evaluate/operators.js';
import {
  isLacking,
  isNull,
  isOpaque,
  isThing,
  layersOf,
  markOf,
  native,
  optionsOf,
  scalar,
  stringOf,
  unknown,
} from '../../evaluate/values.js';
import type { Scalar, Thing, Value } from '../../evaluate/values.js';
import { coreOf, isClass } from '../framework.js';
import { samplePath } from '../paths.js';
import type { Entry, Link } from '../router.js';
import type { SetUp } from '../set-up.js';
import { Way } from './answers.js';
import { ambientFunctions, mayGuard, meaningOf } from './meanings.js';
import { Request, type Caller, type Target } from './request.js';
import { Trial, type Setting } from './trial.js';

const LINK_STEPS = 30_000;

/** Who may call an entry point, and the code that says so. */
export interface Verdict {
  access: EntryPoint['access'];
  node: number;
  note: string;
}

/** How a link treats a caller. `unread`: it may refuse, and that cannot be told. */
interface Outcome {
  is: 'passes' | 'refuses' | 'unread';
  node: number;
  level?: 'user' | 'role' | undefined;
  /** It lets the request pass, after a test of the caller. */
  isUnsure?: boolean;
}

/** A run that holds for any request whose fields are as it read them. */
interface Remembered {
  outcome: Outcome;
  reads: [name: string, value: Value | undefined][];
  writes: [name: string, value: Value][];
}

const PASSES: Outcome = { is: 'passes', node: NONE };
const MAX_REMEMBERED = 8;

function isAlike(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b) return true;
  if (a?.is === 'scalar' && b?.is === 'scalar') return a.value === b.value && a.mark === b.mark;
  return a?.is === b?.is && (a?.is === 'unknown' || a?.is === 'either') && markOf(a) === markOf(b);
}

/** Finds who may call an entry point by sending it two requests: one from nobody, one from a plain member. */
export class Judge {
  private readonly setting: Setting;
  private readonly requests: Record<Caller, Request>;
  private readonly memory: Record<Caller, Map<Value, Remembered[] | 'by route'>> = {
    anonymous: new Map(),
    member: new Map(),
  };
  private epochs: number = 0;

  constructor(private readonly app: SetUp) {
    const { m, next } = app;
    const hasGuests = m.r.language.hasPythonObjects;
    this.setting = { m, next, ambient: ambientFunctions(m.r), heavy: new Map() };
    this.requests = {
      anonymous: new Request('anonymous', hasGuests),
      member: new Request('member', hasGuests),
    };
  }

  verdict(entry: Entry): Verdict {
    if (entry.kind === 'job') return { access: 'unknown', node: NONE, note: '' };
    const first = this.send(entry, 'anonymous');
    if (first.is === 'unread')
      return {
        access: 'unknown',
        node: first.node,
        note: 'may turn callers away, and could not be followed',
      };
    if (first.is === 'passes') {
      if (entry.isRooted) return { access: 'public', node: NONE, note: '' };
      return {
        access: 'unknown',
        node: entry.handler.site,
        note: 'what runs before its router was not found',
      };
    }
    const second = first.level === 'role' ? first : this.send(entry, 'member');
    return second.is === 'refuses'
      ? { access: 'role', node: second.node, note: 'refuses a caller who lacks a right' }
      : { access: 'user', node: first.node, note: 'refuses a caller who is not signed in' };
  }

  private send(entry: Entry, who: Caller): Outcome {
    const request = this.requests[who];
    request.written = new Map();
    request.hasSession =
      this.app.m.r.language.hasPythonObjects ||
      /^(?:Express|Koa|Fastify|Polka|Restify)/.test(entry.handlerType ?? '');
    let outcome = PASSES;
    for (const link of [...entry.chain, entry.handler]) {
      const own = this.recall(link, entry, request);
      if (own.is === 'refuses' && !link.isDoubtful) return own;
      if (own.is !== 'passes' && outcome.is === 'passes')
        outcome = { is: 'unread', node: own.node };
    }
    return outcome;
  }

  /** Most middleware does the same for every route, and is run once. */
  private recall(link: Link, entry: Entry, request: Request): Outcome {
    const memory = this.memory[request.who];
    const known = memory.get(link.value) ?? [];
    const isOwn =
      link === entry.handler ||
      link.self === 'view' ||
      link.declares !== undefined ||
      link.value.is === 'scalar';
    if (isOwn || known === 'by route')
      return this.run(link, entry, request, this.targetOf(entry, link));
    const same = known.find(({ reads }) =>
      reads.every(([name, value]) => isAlike(request.written.get(name), value)),
    );
    if (same) {
      for (const [name, value] of same.writes) request.written.set(name, value);
      return isOpaque(link.value) && same.outcome.node !== NONE && link.value.node === NONE
        ? { ...same.outcome, node: link.site }
        : same.outcome;
    }
    const before = new Map(request.written);
    const outcome = this.run(link, entry, request, {});
    if (request.readsRoute && (outcome.is === 'unread' || outcome.isUnsure)) {
      memory.set(link.value, 'by route');
      request.written = before;
      return this.run(link, entry, request, this.targetOf(entry, link));
    }
    const writes = [...request.written].filter(([name, value]) => before.get(name) !== value);
    const reads = request.readsCaller
      ? [...request.reads.keys()].map((name): Remembered['reads'][number] => [
          name,
          before.get(name),
        ])
      : [];
    memory.set(link.value, [{ outcome, reads, writes }, ...known.slice(0, MAX_REMEMBERED)]);
    return outcome;
  }

  private targetOf(
    { kind, method = 'POST', path, endpoint, handler, view }: Entry,
    { base = '' }: Link,
  ): Target {
    const text = (value: string): Scalar => scalar(value, 'route');
    const whole = kind === 'http' ? samplePath(path) : path.text;
    // Express gives a middleware the path below the place where it is mounted.
    const below = text(
      `/${whole
        .split('/')
        .slice(base.split('/').filter(Boolean).length + 1)
        .join('/')}`,
    );
    const own = kind === 'http' && base !== '' ? below : text(whole);
    return {
      ...Object.fromEntries(
        ['path_info', 'full_path', 'pathname', 'originalUrl', 'routerPath'].map((name) => [
          name,
          text(whole),
        ]),
      ),
      path: own,
      url: own,
      baseUrl: text(base),
      method: method === 'ALL' ? undefined : text(method),
      endpoint: endpoint === undefined ? undefined : text(endpoint),
      blueprint:
        endpoint === undefined ? undefined : text(endpoint.split('.').slice(0, -1).join('.')),
      getHandler: native(() => handler.value),
      getClass: native(() => view?.type ?? unknown()),
    };
  }

  private run(link: Link, entry: Entry, request: Request, target: Target): Outcome {
    const { app } = this;
    const { m } = app;
    Object.assign(request, { target, readsRoute: false, readsCaller: false }).reads.clear();
    if (link.declares) {
      const refuses = request.who === 'anonymous' || link.declares === 'role';
      return refuses ? { is: 'refuses', node: link.site, level: link.declares } : PASSES;
    }
    // One of several permissions is enough.
    const outcomes = optionsOf(link.value).map((value): Outcome => {
      if (!isThing(value) || (isClass(value) && link === entry.handler)) return PASSES;
      const trial = new Trial(
        this.setting,
        request,
        entry.isExempt ?? false,
        link === entry.handler ? (coreOf(value)?.node ?? NONE) : NONE,
        layersOf(value),
      );
      Object.assign(m, { host: trial, epoch: ++this.epochs });
      app.onNext = (call): Value => trial.onNext(call);
      try {
        return (
          m.within(LINK_STEPS, () => this.attempt(trial, { ...link, value }, entry, request)) ??
          this.unfinished(trial, link, link === entry.handler, request)
        );
      } finally {
        Object.assign(m, { host: app, epoch: 0 });
        app.onNext = undefined;
      }
    });
    return (
      outcomes.find(({ is }) => is === 'passes') ??
      outcomes.find(({ is }) => is === 'unread') ??
      outcomes.find(({ level }) => level !== 'role') ??
      outcomes[0] ??
      PASSES
    );
  }

  /** A run that has used up its steps, or a handler's that has answered. */
  private unfinished(
    { answers }: Trial,
    { site }: Link,
    isHandler: boolean,
    request: Request,
  ): Outcome {
    const isUnread = isHandler
      ? !answers.hasSucceeded && answers.check !== NONE
      : request.readsCaller;
    return isUnread
      ? { is: 'unread', node: answers.check === NONE ? site : answers.check }
      : PASSES;
  }

  private attempt(
    trial: Trial,
    link: Link & { value: Thing },
    entry: Entry,
    request: Request,
  ): Outcome {
    const { m, next } = this.app;
    const { value, style, site } = link;
    const { answers } = trial;
    const isHandler = link === entry.handler;
    if (isOpaque(value) && (!value.wraps || (!isHandler && meaningOf(m, value)))) {
      const passes = trial.guard(value, site);
      if (passes === false) return { is: 'refuses', node: site, level: trial.declared?.level };
      const isUnread =
        passes === undefined
          ? meaningOf(m, value) === undefined &&
            mayGuard(value, link.name) &&
            !(isHandler && value.library)
          : trial.unread !== NONE;
      return isUnread ? { is: 'unread', node: site } : PASSES;
    }
    const self = link.self === 'view' ? this.viewOf(entry, request) : link.self;
    const parts = { context: request.exchange, next, input: unknown('input') };
    // A wrapper in Python finds the request among its `*args` or its `**kwargs`.
    const isFirst = /^(?:DjangoView|AiohttpHandler)$/.test(entry.handlerType ?? '') && !link.self;
    const keywords = m.r.language.hasPythonObjects
      ? Object.assign(m.make('object'), { isPartial: true }).set('request', request.exchange)
      : undefined;
    const values =
      style.takes === 'declared'
        ? isFirst
          ? [request.exchange]
          : []
        : style.takes.map((part, at) =>
            at === 1 && style.passes === 'truthy' && entry.view
              ? this.viewOf(entry, request)
              : parts[part],
          );
    const isDependency = style.takes === 'declared' && value.is === 'object';
    const result = isDependency
      ? trial.depend(value, site)
      : m.apply(value, values, { self, site, keywords, isPartial: style.takes === 'declared' });
    const open = trial.returns.filter(
      ({ value: given, way }) =>
        !trial.isError(given) &&
        (way === Way.Open ||
          (way === Way.Failed &&
            isThing(given) &&
            given.is !== 'unknown' &&
            given !== request.exchange &&
            !given.isPartial)),
    );
    let passes: boolean;
    if (result === NEVER && !trial.hasPassedOn) passes = isHandler && answers.hasSucceeded;
    else if (isHandler)
      passes =
        answers.hasSucceeded ||
        (trial.returns.length === 0 && answers.check === NONE) ||
        open.some((at) => !isNull(at.value) || at === trial.returns.at(-1));
    else if (style.passes === 'next') passes = trial.hasPassedOn;
    else if (style.passes === 'truthy') passes = truthOf(m, result) !== false;
    else if (style.passes === 'nothing')
      passes = optionsOf(result).some(
        (one) => isNull(one) || (one.is === 'unknown' && !trial.isError(one)),
      );
    else passes = trial.hasPassedOn || open.length > 0 || trial.returns.length === 0;
    const isLacked =
      style.passes === 'truthy' &&
      isLacking(result) &&
      (request.who === 'anonymous' || result.mark === 'privilege');
    const check =
      [
        answers.check,
        answers.earlier,
        ...(isLacked ? [answers.latest, value.node, site] : []),
      ].find((node) => node !== NONE) ?? NONE;
    if (!passes && check !== NONE)
      return {
        is: 'refuses',
        node: check,
        level: check === trial.declared?.site ? trial.declared.level : undefined,
      };
    const isUndecided =
      style.passes === 'truthy' &&
      truthOf(m, result) === undefined &&
      request.readsCaller &&
      stringOf(result) === undefined;
    const doubt = [
      trial.unread,
      answers.doubt,
      ...(isHandler ? [] : [answers.check, isUndecided ? site : NONE]),
    ].find((node) => node !== NONE);
    return doubt === undefined
      ? { ...PASSES, isUnsure: style.passes === 'truthy' && request.readsCaller }
      : { is: 'unread', node: doubt };
  }

  /** The instance that a framework makes to answer a request. */
  private viewOf({ view }: Entry, request: Request): Value {
    const { m } = this.app;
    if (!view || !isClass(view.type)) return unknown();
    const self = Object.assign(m.instanceOf(view.type), { isPartial: true });
    if (m.r.language.hasPythonObjects) self.set('request', request.exchange);
    for (const [name, value] of Object.entries(view.fields ?? {})) self.set(name, value);
    request.readsRoute = true;
    return self;
  }
}
