import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { not, some, truthOf } from '../../evaluate/operators.js';
import {
  NEVER,
  NULL,
  flatten,
  given,
  isLacking,
  isThing,
  lineOf,
  native,
  option,
  optionsOf,
  scalar,
  stepsBehind,
  stringOf,
  textOf,
  unknown,
  type Call,
  type Thing,
  type Value,
} from '../../evaluate/values.js';
import { libraryParent } from '../framework.js';
import { covers } from '../paths.js';
import { mayGuard, meaningAmong, meaningOf, type Meaning } from './meanings.js';
import type { Scene } from './scene.js';
import { meaningOfStrategies } from './strategies.js';
import { Words } from './words.js';

/** These throw unless their first argument holds. */
const ASSERTS = /^(?:assert|invariant|invariantResponse|tiny-invariant)$/;
/** These do nothing unless they are awaited. */
const AWAITED = /^(?:check_authorized|check_permission|jwtVerify|isAuthenticated)$/;

/** The test that the application has given a library's check, applied to the caller. */
function testOf(
  { m, request }: Scene,
  check: Thing,
  meaning: Meaning | undefined,
): Value | undefined {
  const calls = stepsBehind(check).flatMap(({ call }) => call ?? []);
  const first = calls.at(-1);
  if (meaning === 'tests')
    return m.apply((first && given(first, 0, 'test_func')) ?? unknown(), [request.identity()]);
  if (check.library?.package !== 'next-auth') return undefined;
  // Its own routes stay open.
  const path = request.read('pathname');
  if (stringOf(path)?.startsWith('/api/auth/') !== false)
    return path.is === 'scalar' ? scalar(true) : unknown();
  const callbacks = calls.map((call) => option(call, 'callbacks')).find(Boolean);
  const test = callbacks && m.member(callbacks, 'authorized');
  return test?.is === 'function' ? m.apply(test, [request.exchange]) : undefined;
}

function isReading({ request }: Scene): boolean {
  return /^(?:GET|HEAD|OPTIONS)$/.test(textOf(request.read('method')));
}

function meaningOfCheck(scene: Scene, check: Thing, site: number): Meaning | undefined {
  const { m, request } = scene;
  const meaning = meaningOf(m, check);
  const result = testOf(scene, check, meaning);
  if (result) {
    const isRefusal = (one: Value): boolean | undefined =>
      isThing(one) && scene.made.has(one)
        ? scene.made.get(one) !== 'success'
        : not(truthOf(m, one));
    const all = result === NEVER ? [true] : optionsOf(result).map(isRefusal);
    if (all.every(Boolean)) return request.who === 'member' ? 'role' : 'user';
    if (all.some((one) => one !== false)) scene.unread = site;
    return 'open';
  }
  if (meaning === 'writes') return isReading(scene) ? 'open' : 'user';
  const strategy = stepsBehind(check).find(
    ({ call }) => call && /^(?:authenticate|AuthGuard)$/.test(call.callee.label),
  );
  const names = flatten(strategy?.call?.values[0]).map(textOf);
  return names.length > 0 ? meaningOfStrategies(scene, names, meaning) : meaning;
}

/** Whether a check of a library's lets the caller pass. One that is not known does, with a doubt. */
export function passesCheck(
  scene: Scene,
  check: Thing,
  site: number,
  meaning: Meaning | undefined = meaningOfCheck(scene, check, site),
): boolean {
  const { request, answers } = scene;
  if (meaning === undefined && mayGuard(check, check === scene.link.value ? scene.link.name : ''))
    scene.unread = site;
  if (meaning !== 'user' && meaning !== 'role') return true;
  request.look();
  if (request.who === 'member' && meaning === 'user') return true;
  scene.declared ??= { level: meaning, site };
  answers.latest = site;
  answers.events++;
  return false;
}

/** Throws the refusal of the check at `site`. */
export function refuse({ m, made }: Scene, site: number): Thing {
  const error = m.make('object').partial();
  made.set(error, { kind: 'denial', test: site, doubt: NONE });
  return m.raise(error);
}

/** A library's middleware, or its wrapper around a handler. */
export function runMiddleware(scene: Scene, call: Call): Value | undefined {
  const { m, request, next } = scene;
  const { callee, values, site } = call;
  if (!callee.wraps && !values.includes(request.exchange)) return undefined;
  const made = callee.library?.call;
  const place = callee.node === NONE ? site : callee.node;
  // Nest runs its function later, for the parameter.
  if (made?.callee.label === 'createParamDecorator') return undefined;
  if (made?.callee.label === 'createRouteMatcher') return matches(scene, made);
  // Passport tells a callback who the caller is, and leaves the rest to it.
  if (made?.callee.label === 'authenticate' && callee.wraps) {
    const hasKey = meaningOfCheck(scene, callee, place) === 'user';
    return m.apply(callee.wraps, [
      NULL,
      hasKey ? request.ofCaller('credential') : unknown('input'),
      hasKey && request.who === 'member' ? NULL : unknown(),
    ]);
  }
  if (callee.library && !passesCheck(scene, callee, place)) return refuse(scene, place);
  if (made?.callee.label === 'clerkMiddleware' && callee.wraps)
    return m.apply(callee.wraps, [clerk(scene), request.exchange], { site });
  if (callee.wraps) return m.apply(callee.wraps, values, { ...call, site });
  const onward = values.includes(next) ? next : values.findLast(({ is }) => is === 'function');
  return onward && m.apply(onward, []);
}

function matches({ m, request }: Scene, { values }: Call): Value {
  const url = stringOf(request.read('pathname'));
  const results = flatten(values[0]).map((one) =>
    url === undefined || one.is !== 'scalar'
      ? undefined
      : covers(m.r.patterns, { pattern: textOf(one), isPrefix: false }, url),
  );
  const isMatched = some(results);
  return isMatched === undefined ? unknown('route') : scalar(isMatched, 'route');
}

/** The `auth` that Clerk hands its middleware's callback. */
function clerk(scene: Scene): Thing {
  const { m, request } = scene;
  const protect = native(({ site, values }) => {
    const asksRight = values.some(
      (value) =>
        value.is === 'function' ||
        /role|permission/.test([...(isThing(value) ? (value.fields?.keys() ?? []) : [])].join()),
    );
    return passesCheck(scene, protect, site, asksRight ? 'role' : 'user')
      ? request.caller
      : refuse(scene, site);
  });
  const found = m.make('object').set('protect', protect);
  found.lookUp = (name): Value =>
    Words.redirect.test(name)
      ? native(({ site }) =>
          refuse(scene, scene.answers.directTest === NONE ? site : scene.answers.directTest),
        )
      : m.member(request.caller, name);
  return native(() => found).set('protect', protect);
}

/** The `canActivate` that a guard of Nest's inherits from Passport's. */
export function runInheritedGuard(scene: Scene, { self, site }: Call): Value | undefined {
  const { m, request } = scene;
  const type = self && m.member(self, 'constructor');
  const parent = isThing(type) ? lineOf(type).find(({ library }) => library?.call) : undefined;
  if (!self || !parent) return undefined;
  const decide = m.member(self, 'handleRequest');
  const meaning = meaningOfCheck(scene, parent, site);
  if (decide.is !== 'function' || meaning !== 'user')
    return passesCheck(scene, parent, site, meaning) ? scalar(true) : refuse(scene, site);
  const user = request.ofCaller('credential');
  const result = m.apply(decide, [NULL, user, unknown(), request.exchange], { self, site });
  return result === NEVER ? result : scalar(true);
}

/** `super().has_permission(…)` in a class that extends a permission of the REST framework. */
export function runInheritedPermission(scene: Scene, { callee, self }: Call): Value | undefined {
  const { m, request } = scene;
  const type = callee.library && self && m.member(self, 'constructor');
  const parent = type && libraryParent(type);
  let meaning = parent && meaningOfCheck(scene, parent, NONE);
  // No permission on a model is asked of a reader, unless a map of the application's says so.
  if (self && parent && /^Django\w+Permissions/.test(parent.label)) {
    if (!isReading(scene) || m.member(self, 'perms_map').is === 'object') meaning = 'role';
    else if (meaning === 'role') meaning = 'user';
  }
  if (meaning !== 'user' && meaning !== 'role')
    return meaning === 'open' ? scalar(true) : undefined;
  return meaning === 'user' && request.who === 'member' ? scalar(true) : request.lackingRight();
}

/** A call of a library's that checks the caller there and then. */
export function runCheck(scene: Scene, call: Call): Value | undefined {
  const { m, request } = scene;
  const { callee, values, site, self } = call;
  const { label } = callee;
  const isDropped = m.program.op(site) === Op.Call && m.program.flag(site) & Flag.Discarded;
  if (isDropped && AWAITED.test(label)) return NULL;
  let meaning = meaningAmong(m.libraries.called(call));
  if (request.is(self) && label === 'jwtVerify') meaning = 'user';
  // Flask-Principal's `require()` checks in a `with`, which cannot be told from a bare call.
  if (label === 'require' && callee.library?.package === 'flask_principal') scene.unread = site;
  if (ASSERTS.test(label) && isLacking(values[0]) && !truthOf(m, values[0])) {
    passesCheck(scene, callee, site, request.who === 'member' ? 'role' : 'user');
    return refuse(scene, site);
  }
  if (meaning !== 'user' && meaning !== 'role') return undefined;
  // A decorator is given a function, and checks nothing until that is called.
  const isNow = callee.library?.selectors.some(({ isOwn }) => isOwn)
    ? values.includes(request.exchange) || values.every(({ is }) => is !== 'function')
    : request.is(self) ||
      values.includes(request.exchange) ||
      /^(?:verify_|protect$|test$)/.test(label);
  if (!isNow) return undefined;
  return passesCheck(scene, callee, site, meaning)
    ? request.ofCaller('caller')
    : refuse(scene, site);
}
