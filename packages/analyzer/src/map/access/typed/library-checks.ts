import { NONE } from '@bug-hunter/code-index/internal';
import type { Machine } from '../../../evaluate/machine.js';
import { truthOf } from '../../../evaluate/operators.js';
import {
  NULL,
  flatten,
  isThing,
  option,
  stepsBehind,
  type Call,
  type Thing,
  type Value,
} from '../../../evaluate/values.js';
import { makesHandler } from '../../../evaluate/wrappers.js';
import { mayGuard, meaningAmong, meaningOf, type Meaning } from '../meanings.js';
import type { Scene } from './scene.js';

/** The options in which a library's middleware takes a function that spares a request. */
const SKIPPERS = ['Skipper', 'Next', 'Filter'];

/** What the rows say of the value of a node, by its declared type. */
export function meaningAt({ m: { r } }: Scene, node: number): Meaning | undefined {
  const tokens = node === NONE ? [] : r.pointsTo.tokens(node).filter((token) => token < 0);
  return meaningAmong(tokens.map((token) => r.api.node(token)));
}

export function meaningOfCall(scene: Scene, call: Call): Meaning | undefined {
  const { program, libraries } = scene.m;
  const own = program.isCall(call.site) ? program.operand(call.site, 0) : NONE;
  return meaningAmong(libraries.called(call)) ?? meaningAt(scene, own);
}

/** With these options the application's own code says what becomes of a request without a key. */
function isOptional(m: Machine, check: Thing): boolean {
  const calls = stepsBehind(check).flatMap(({ call }) => call ?? []);
  const isOn = (value: Value | undefined): boolean =>
    value !== undefined && truthOf(m, value) === true;
  return calls.some(
    (call) =>
      isOn(option(call, 'ContinueOnIgnoredError')) ||
      call.values.some(
        (one) =>
          isThing(one) &&
          one.label === 'WithCredentialsOptional' &&
          isOn(one.library?.call?.values[0]),
      ),
  );
}

function isSkipped({ m, request }: Scene, check: Thing): boolean | undefined {
  const calls = stepsBehind(check).flatMap(({ call }) => call ?? []);
  const [skipper] = calls.flatMap((call) => SKIPPERS.flatMap((name) => option(call, name) ?? []));
  if (!skipper || (isThing(skipper) && skipper.label === 'DefaultSkipper')) return false;
  return truthOf(m, m.apply(skipper, [request.exchange]));
}

/** gin-jwt asks a function of the application's whether a caller who is signed in may pass. */
function passesOwnTest({ m, request, answers }: Scene, check: Thing, site: number): boolean {
  const [test] = stepsBehind(check)
    .flatMap(({ call }) => call ?? [])
    .flatMap((call) => option(call, 'Authorizator') ?? option(call, 'Authorizer') ?? []);
  if (test?.is !== 'function') return true;
  const given = m.program
    .arguments(test.node)
    .map((at) => (/^(?:c|ctx)$/.test(m.program.text(at)) ? request.exchange : request.caller));
  if (truthOf(m, m.apply(test, given)) !== false) return true;
  answers.refuse('denial', site);
  return false;
}

/** Whether a library's middleware lets the caller pass. One that is not known does, with a doubt. */
export function passesCheck(scene: Scene, check: Thing, site: number): boolean {
  const { m, request, answers, link, entry } = scene;
  const meaning = meaningOf(m, check) ?? meaningAt(scene, check.node);
  if (meaning !== 'user' && meaning !== 'role') {
    // A value of which only the declared type is known may be the application's own.
    const isLost = (check.library?.package ?? '?') === '?' && !check.wraps;
    const isPage = link === entry.handler && !check.wraps;
    const name = check === link.value ? link.name : '';
    if (!meaning && (isLost || (!isPage && mayGuard(check, name)))) answers.doubt = site;
    return true;
  }
  request.look();
  if (request.who === 'member' && meaning === 'user') return passesOwnTest(scene, check, site);
  const skips = isOptional(m, check) || isSkipped(scene, check);
  if (skips === undefined) answers.doubt = site;
  if (skips !== false) return true;
  answers.level = meaning;
  answers.lacked(site);
  answers.refuse('denial', site);
  return false;
}

/** A library's wrapper around a handler is called with the request. */
export function runWrapper(scene: Scene, { callee, values, site }: Call): Value | undefined {
  const { m, request } = scene;
  if (!callee.wraps || !values.some((value) => request.is(value))) return undefined;
  const passes = passesCheck(scene, callee, callee.node === NONE ? site : callee.node);
  // One that is also given middleware puts that around the handler.
  const given = flatten(m.list(callee.library?.call?.values ?? []));
  const handler = given
    .filter((one) => makesHandler(m, one))
    .reduceRight<Value>((inner, one) => m.apply(one, [inner], { site }), callee.wraps);
  return passes ? m.apply(handler, values, { site }) : NULL;
}
