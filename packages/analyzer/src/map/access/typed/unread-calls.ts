import { NONE } from '@bug-hunter/code-index/internal';
import { Reach } from '../../../evaluate/frame.js';
import { fills } from '../../../evaluate/typed-values.js';
import { holdsSettings, setting } from '../../../evaluate/settings.js';
import {
  NULL,
  flatten,
  heavier,
  isLacking,
  isThing,
  markAmong,
  optionsOf,
  scalar,
  stringOf,
  unknown,
  type Call,
  type Mark,
  type Thing,
  type Value,
} from '../../../evaluate/values.js';
import { markWithin } from '../request.js';
import { Words } from '../words.js';
import { fillWithInput } from './exchange.js';
import { isError } from './faults.js';
import { meaningAt, meaningOfCall } from './library-checks.js';
import { DENIED } from './request.js';
import type { Scene } from './scene.js';
import { Names, namesIn, spelled } from './words.js';

/** These find a record by the fields of the struct that they are given. */
const FINDS =
  /^(?:Where|First|Take|Find\w*|Get\w*|Query\w*|Lookup\w*|Verify\w*|Validate\w*|Auth\w*)$/;

export const nameOf = ({ callee }: Call): string => callee.label.replace(/.*\./, '');

export const isCallers = (mark: Mark | undefined): boolean =>
  mark === 'caller' || mark === 'credential' || mark === 'privilege';

/** The mark that says most in all that a call is given. */
export function markOfCall({ m }: Scene, call: Call): Mark | undefined {
  const depth = Number(FINDS.test(nameOf(call)));
  let mark = call.callee.mark;
  for (const value of [call.self ?? NULL, ...call.values]) {
    // An error rests on what has led to it, which says nothing of what is done with it.
    const own = isError(m, value) ? 'error' : markWithin(value, value.is === 'list' ? 1 : depth);
    mark = heavier(mark, own);
  }
  return mark;
}

/** Whether a call asks for a right that a plain caller lacks. */
export function asksRight({ m }: Scene, call: Call): boolean {
  const name = nameOf(call);
  const asked = flatten(m.list(call.values))
    .filter((one) => one.is === 'scalar' && !one.mark)
    .flatMap(spelled);
  if (
    Words.owner.test(name) ||
    asked.some((one) => Names.plain.test(one) && /role|^[a-z]+$/i.test(one))
  )
    return false;
  const isQuestion = /^(?:is|has|can|check|require|allow|authori[sz]e)/i.test(name);
  return (
    Names.asksRight.test(name) || (isQuestion && asked.some((one) => Words.highRight.test(one)))
  );
}

/** What is looked up for a member is the member's. */
export function fillWithCaller({ m, request }: Scene, values: readonly Value[]): void {
  const caller = request.ofCaller('credential');
  for (const one of values.flatMap(optionsOf)) {
    if (one.is !== 'object' || one.epoch !== m.epoch || request.is(one) || isError(m, one))
      continue;
    one.mark = 'credential';
    for (const [name, field] of one.fields ?? [])
      if (field.is === 'unknown' && !field.mark) one.fields?.delete(name);
    const [type] = one.parents;
    one.lookUp = (name): Value | undefined =>
      type?.lookUp?.(name) ? undefined : m.member(caller, name);
  }
}

/** What a library, or code that was not followed, finds in the request. */
function foundInRequest(scene: Scene, call: Call): Value | undefined {
  const { m, request, budget } = scene;
  const { callee, site } = call;
  const name = nameOf(call);
  const from = callee.library?.package ?? '';
  if (callee.is !== 'function' && /^(?:Get|Default|Start|Acquire|Session\w*)$/.test(name)) {
    const names = [from, ...namesIn(m.program, site)];
    if (names.some((one) => /sess|cookie.?store|^store$/i.test(one))) return request.credentials;
  }
  const isOwnCheck = budget.finders.has(callee.node);
  const isNamed =
    /^(?:authenticate|authori[sz]e|(?:get|current|require|check|verify|validate)\w*(?:auth|session|token|claims|CurrentUser))|(?:user|claims)From(?:Context|Ctx|Request)/i.test(
      name,
    );
  if (!isOwnCheck && !(isNamed && !markAmong(call.values))) return undefined;
  request.look();
  const isKnown = request.who === 'member' || (!isOwnCheck && callee.is !== 'function');
  return isKnown ? request.ofCaller('credential') : unknown('verdict');
}

function resultOf(scene: Scene, call: Call): Value {
  const { m, request } = scene;
  const { callee, values, self, site } = call;
  const { library, label } = callee;
  const made = library ? m.libraries.result(call, library, m.epoch) : m.make('unknown', label);
  const isWrapped = /^(?:Wrap|With(?:Stack|Message))/.test(label) && values[0] === NULL;
  if (isError(m, made)) return isWrapped ? NULL : Object.assign(made, { isPresent: true });
  const meaning =
    callee.is === 'function' ? undefined : (meaningOfCall(scene, call) ?? meaningAt(scene, site));
  if (meaning === 'credentials') return request.credentials;
  if (meaning === 'caller') return request.ofCaller('credential');
  const mark = markOfCall(scene, call);
  const filled = callee.is !== 'function' && fills(callee) ? values : [];
  const hasRequest = values.some((value) => request.is(value));
  const isOfCaller = isCallers(mark);
  if (meaning === 'role' || ((isOfCaller || hasRequest) && asksRight(scene, call)))
    return (request.look(), DENIED);
  if (
    mark === 'privilege' &&
    (isLacking(self) || values.every(({ is }) => is === 'scalar' || is === 'list'))
  )
    return scalar(null, mark);
  if (request.who === 'member' && isOfCaller) {
    fillWithCaller(
      scene,
      filled.filter((one) => !one.mark),
    );
    return Names.findsRights.test(nameOf(call))
      ? request.lackingRight()
      : request.ofCaller('credential');
  }
  if (mark === 'credential') return request.ofCaller(mark);
  if (isOfCaller || mark === 'verdict') return unknown('verdict');
  const found = hasRequest ? foundInRequest(scene, call) : undefined;
  if (found) return found;
  const key = stringOf(values[0]);
  const holder = isThing(self) ? self.label : (library?.package ?? '');
  if (
    /^(?:Get)?(?:Bool|String)$/.test(label) &&
    key &&
    (holdsSettings(holder) || /viper|koanf/.test(holder))
  )
    return setting(key);
  if (mark === 'input') fillWithInput(scene, filled);
  if (mark === 'input' || mark === 'error' || mark === 'route') made.mark = mark;
  return made;
}

/** Stands for a call that is not run: a library's, or one that is too long or beside the point. */
export function unreadCall(scene: Scene, call: Call): Value {
  const { m, request, answers, budget, link, entry } = scene;
  const { callee, values, site } = call;
  const result = resultOf(scene, call);
  const callbacks = values.filter(
    (value): value is Thing => value.is === 'function' && value.epoch === m.epoch,
  );
  // A transaction, a span or a timer runs what it is given.
  if (!isLacking(result))
    for (const callback of callbacks)
      m.apply(
        callback,
        values.filter((one) => request.is(one)),
        { site, isPartial: true },
      );
  const mayRefuse =
    callee.is === 'function' &&
    budget.deniers.has(callee.node) &&
    (link !== entry.handler || Words.mayGuard.test(nameOf(call))) &&
    values.some((value) => request.is(value));
  if (mayRefuse && m.reach > Reach.Unlikely && !answers.isDoorway() && answers.doubt === NONE)
    answers.doubt = site;
  m.later = undefined;
  return result;
}
