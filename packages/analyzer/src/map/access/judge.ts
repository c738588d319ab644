import { NONE } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { EntryPoint } from '@bug-hunter/contracts';
import { Thing, isOpaque, isThing, optionsOf, type Value } from '../../evaluate/values.js';
import { isClass } from '../framework.js';
import type { Entry, Link } from '../router.js';
import type { SetUp } from '../set-up.js';
import { PASSES, attempt, outcomeOf, type Outcome } from './attempt.js';
import { Effort, isAlike } from './effort.js';
import { SCOPES } from './parameters.js';
import { Request, type Caller } from './request.js';
import { methodOf, targetOf } from './target.js';
import { Trial } from './trial.js';
import { Budget } from './typed/budget.js';
import { TypedRequest } from './typed/request.js';
import { TypedTrial } from './typed/trial.js';

const LINK_STEPS = 30_000;
const MAX_REMEMBERED = 12;
const MAX_NESTING = 4;

/** Who may call an entry point, and the code that says so. */
export interface Verdict {
  access: EntryPoint['access'];
  isForPeers?: boolean;
  node: number;
  note: string;
}

/** A run that holds for any request whose fields are as it read them. */
interface Remembered {
  self: Link['self'];
  outcome: Outcome;
  reads: [name: string, value: Value | undefined][];
  writes: [name: string, value: Value][];
}

/** Of several options one must let the caller pass, and of a list all. */
function combine(value: Value, tryOut: (part: Thing) => Outcome, depth: number = 0): Outcome {
  if (value.is === 'scalar' || depth > MAX_NESTING) return PASSES;
  const parts = isThing(value) ? value.items : value.options;
  if (!parts) return isThing(value) ? tryOut(value) : PASSES;
  const all = parts.map((part) => combine(part, tryOut, depth + 1));
  const order = isThing(value) ? ['refuses', 'unread'] : ['passes', 'unread', 'refuses'];
  const found = order.map((is) => all.filter((one) => one.is === is)).find((some) => some.length);
  return found?.find(({ level }) => (level === 'role') === isThing(value)) ?? found?.[0] ?? PASSES;
}

/** Finds who may call an entry point by sending it two requests: one from nobody, one from a plain member. */
export class Judge {
  private readonly effort = memoized(() => new Effort(this.app.m.r));
  private readonly budget = memoized(() => new Budget(this.app.m.r));
  private readonly requestOf = memoized((who: Caller): Request =>
    this.app.m.r.language.returnsErrors
      ? new TypedRequest(who, this.app.next, this.app.m)
      : new Request(who, this.app.next),
  );
  private readonly memoryOf = memoized((_: Caller) => new Map<Value, Remembered[] | 'by route'>());
  private epochs: number = 0;

  constructor(private readonly app: SetUp) {}

  verdict(entry: Entry): Verdict {
    if (entry.kind === 'job') return { access: 'unknown', node: NONE, note: '' };
    const first = this.send(entry, 'anonymous');
    const second =
      first.is === 'refuses' && first.level !== 'role' ? this.send(entry, 'member') : first;
    const { site } = entry.handler;
    const unknown = (note: string, node: number = site): Verdict => ({
      access: 'unknown',
      node,
      note,
    });
    if (this.app.m.fuel < 0) return unknown('was not tried: the application is too large');
    if (first.is === 'unread')
      return unknown('may turn callers away, and could not be followed', first.node);
    if (first.is === 'passes') {
      if (!entry.isRooted) return unknown('what runs before it was not found');
      if (entry.kind === 'socket' && /(?:^| )\*$/.test(entry.path.text))
        return unknown('hands each event to code that was not tried');
      const note = 'refuses callers only with a setting that is off by default';
      return { access: 'public', node: first.node, note };
    }
    if (second.is === 'refuses' && second.bySignature) {
      const note = 'refuses a request that is not signed';
      return { access: 'user', isForPeers: true, node: second.node, note };
    }
    const [access, { node }, whom] =
      second.is === 'refuses'
        ? (['role', second, 'lacks a right'] as const)
        : (['user', first, 'is not signed in'] as const);
    return {
      access,
      node,
      note: `refuses a caller who ${whom}${first.bySetting ? ', unless a setting turns it off' : ''}`,
    };
  }

  private send(entry: Entry, who: Caller): Outcome {
    const request = this.requestOf(who);
    request.written = new Map();
    if (entry.framework === 'Elysia')
      request.written.set('set', request.exchange).set('cookie', request.jar);
    request.method = methodOf(entry);
    request.isProcedure = entry.framework === 'Procedures';
    request.hasSession =
      this.app.m.r.language.hasPythonObjects ||
      /^(?:Express|Koa|Fastify|Polka|Restify|Nest|Hapi)/.test(entry.framework);
    request.hasGuest = /^(?:Django|Rest|Fastapi)/.test(entry.framework);
    let outcome = PASSES;
    for (const link of [...entry.chain, entry.handler]) {
      if (link.scopes) request.written.set(SCOPES, link.scopes);
      else request.written.delete(SCOPES);
      const before = link.isUnlikely && link.isDoubtful ? new Map(request.written) : undefined;
      const own = this.recall(link, entry, request);
      // What is off by default signs nobody in.
      if (before) request.written = before;
      if (own.is === 'refuses' && !link.isDoubtful) return own;
      if (outcome.is !== 'passes') continue;
      if (own.is !== 'passes') outcome = { is: 'unread', node: own.node };
      else if (own.bySetting && link.site === entry.handler.site) outcome = own;
    }
    return outcome;
  }

  /** Most middleware does the same for every route, and is run once. */
  private recall(link: Link, entry: Entry, request: Request): Outcome {
    const { value, self } = link;
    if (link.declares === 'unknown') return { is: 'unread', node: link.site };
    if (link.declares) {
      const refuses = request.who === 'anonymous' || link.declares === 'role';
      return refuses ? { is: 'refuses', node: link.site, level: link.declares } : PASSES;
    }
    const memory = this.memoryOf(request.who);
    const known = memory.get(value) ?? [];
    if (link === entry.handler || self === 'view' || known === 'by route')
      return this.run(link, entry, request, true);
    const field = (name: string, from: Map<string, Value>): Value | undefined =>
      name === 'method' ? request.method : from.get(name);
    const same = known.find(
      (run) =>
        run.self === self &&
        run.reads.every(([name, read]) => isAlike(field(name, request.written), read)),
    );
    if (same) {
      for (const [name, written] of same.writes) request.written.set(name, written);
      // One value of a library's stands for each use of it.
      return isOpaque(value) && same.outcome.node !== NONE
        ? { ...same.outcome, node: link.site }
        : same.outcome;
    }
    const before = new Map(request.written);
    const outcome = this.run(link, entry, request, false);
    if (
      request.readsRoute &&
      (outcome.is === 'unread' || (outcome.is === 'passes' && link.style.passes === 'truthy'))
    ) {
      memory.set(value, 'by route');
      request.written = before;
      return this.run(link, entry, request, true);
    }
    const writes = [...request.written].filter(([name, written]) => before.get(name) !== written);
    const reads = [...request.reads].filter(
      (name) => request.readsCaller || !isThing(before.get(name)),
    );
    const run: Remembered = {
      self,
      outcome,
      writes,
      reads: reads.map((name) => [name, field(name, before)]),
    };
    memory.set(value, [run, ...known.slice(0, MAX_REMEMBERED)]);
    return outcome;
  }

  private run(link: Link, entry: Entry, request: Request, knowsRoute: boolean): Outcome {
    request.target = knowsRoute ? targetOf(this.app.m, entry, link) : undefined;
    request.startLink();
    const before = new Map(request.written);
    // Where types are declared, the options are what settings choose among, and the strictest is taken.
    const isChosen = link.value.is === 'either' && request instanceof TypedRequest;
    const value = isChosen
      ? Object.assign(new Thing('list'), { items: optionsOf(link.value) })
      : link.value;
    const tryAll = (): Outcome =>
      combine(value, (part) =>
        isClass(part) && link === entry.handler ? PASSES : this.tryOut(part, link, entry, request),
      );
    let outcome = tryAll();
    if (outcome.is !== 'refuses' && request.readsSignature) {
      // The right signature may have been worked out before the request's own was read.
      request.written = before;
      outcome = tryAll();
    }
    return request.checksSignature ? { ...outcome, bySignature: true } : outcome;
  }

  private tryOut(value: Thing, link: Link, entry: Entry, request: Request): Outcome {
    const { app } = this;
    const { m } = app;
    const trial =
      request instanceof TypedRequest
        ? new TypedTrial(m, app.next, this.budget(), entry, link, request, value)
        : new Trial(m, app.next, this.effort(), entry, link, request, value);
    [m.host, m.epoch, request.view] = [trial, ++this.epochs, undefined];
    request.isHandled = (): boolean => trial.answers.isInCore();
    app.onNext = (call): Value => trial.exits.next(call);
    try {
      return trial instanceof Trial
        ? outcomeOf(trial, m.within(LINK_STEPS, () => attempt(trial, value)) ?? false)
        : trial.answers.outcome(m.within(LINK_STEPS, () => trial.attempt(value)) ?? false);
    } finally {
      [m.host, m.epoch, app.onNext] = [app, 0, undefined];
    }
  }
}
