import { truthOf } from '../../../evaluate/operators.js';
import {
  NULL,
  either,
  isNull,
  isOfCaller,
  isThing,
  markOf,
  optionsOf,
  scalar,
  unknown,
} from '../../../evaluate/values.js';
import type { Call, Value } from '../../../evaluate/values.js';
import { faultOf, isError, someError } from './faults.js';
import { ABSENT, DENIED } from './request.js';
import type { Scene } from './scene.js';
import { asksRight, fillWithCaller, isCallers, markOfCall, nameOf } from './unread-calls.js';
import { Names } from './words.js';

/** How much had happened before a call. */
export interface Start {
  lacks: number;
  looks: number;
}

/** A result after the first, of a call that was not run. */
export function laterOf({ request }: Scene, first: Value): Value {
  if (first.mark === 'privilege') return NULL;
  if (first === ABSENT || isOfCaller(first)) return first;
  if (first === request.credentials)
    return request.who === 'member' ? request.ofCaller('credential') : unknown('input');
  const mark = markOf(first);
  return unknown(isCallers(mark) ? 'verdict' : mark);
}

/** What a function gives after a test of what the caller lacks rests on that too. */
function asLacked({ m, request }: Scene, value: Value): Value {
  const isMember = request.who === 'member';
  const options = optionsOf(value);
  if (options.every((one) => isError(m, one))) {
    const blamed = options.map((one) => {
      const error = someError(m, isMember ? 'privilege' : 'credential', faultOf(m, one));
      return one.is === 'object' ? error.inherit([one]) : error;
    });
    return either(blamed);
  }
  const [first] = options;
  if (first?.is !== 'scalar') return value;
  const isAgreed = options.every(
    (one) => one.is === 'scalar' && !one.mark && !one.value === !first.value,
  );
  const isTelling = typeof first.value === 'boolean' || (!first.value && !isMember);
  return isAgreed && isTelling ? scalar(first.value, isMember ? 'privilege' : 'caller') : value;
}

/** No error, or `ok`. */
const isSuccess = (value: Value): boolean =>
  isNull(value) || (value.is === 'scalar' && value.value === true);

/** A struct that code which was not run has filled. */
function isLoaded(value: Value): boolean {
  if (!isThing(value) || value.is !== 'object' || value.mark) return false;
  const fields = [...(value.fields?.values() ?? [])];
  return value.isPartial || fields.some((field) => field.is === 'unknown' && !field.mark);
}

/** The result of a function that was run, with what its run has shown it to rest on. */
export function asKnown(scene: Scene, call: Call, given: Value, start: Start): Value {
  const { m, answers, request } = scene;
  const hasLacked = start.lacks < answers.lacks;
  const result = hasLacked ? asLacked(scene, given) : given;
  if (hasLacked) m.later &&= m.later.map((one) => (isNull(one) ? one : asLacked(scene, one)));
  const mark = markOfCall(scene, call);
  if (start.looks === request.looks && !isCallers(mark))
    return mark === 'input' && result.is === 'unknown' && !result.mark ? unknown(mark) : result;
  const options = optionsOf(result);
  const mayFail = options.some((one) => isError(m, one));
  const isOpen = mayFail ? options.some(isNull) : truthOf(m, result) === undefined;
  if (isOpen && asksRight(scene, call)) return DENIED;
  const isUnread = options.some((one) => isOfCaller(one) || isLoaded(one));
  if (request.who === 'member' && isUnread && Names.findsRights.test(nameOf(call)))
    return request.lackingRight();
  const loaded = request.who === 'member' && mark !== 'input' ? options.filter(isLoaded) : [];
  if (loaded.length > 0) fillWithCaller(scene, loaded);
  const found = options.filter(
    (one) => isThing(one) && one.mark === 'credential' && !isError(m, one),
  );
  if (
    request.who === 'anonymous' ||
    found.length === 0 ||
    options.some(({ mark }) => mark === 'privilege')
  )
    return result;
  // What is looked up for a member is there.
  m.later &&= m.later.map((one) => optionsOf(one).find(isSuccess) ?? one);
  return either(found);
}
