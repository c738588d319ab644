import { NONE, Op } from '@bug-hunter/code-index/internal';
import { Reach } from '../../evaluate/frame.js';
import { holdsSettings, setting } from '../../evaluate/settings.js';
import {
  NULL,
  asksNothing,
  flatten,
  heavier,
  isLacking,
  isOpaque,
  isThing,
  markAmong,
  scalar,
  stringOf,
  textOf,
  unknown,
  type Call,
  type Mark,
  type Thing,
  type Value,
} from '../../evaluate/values.js';
import { faultAmong, faultNamed } from './errors.js';
import { refuse } from './library-checks.js';
import { mayGuard, meaningOf } from './meanings.js';
import { findsSession } from './query-tokens.js';
import { markWithin } from './request.js';
import type { Scene } from './scene.js';
import { Words } from './words.js';

const LOOKS_UP = /^(?:get|has|includes)$/;

/** The mark that says most in all that a call is given. */
export function markOfCall(
  { m, request }: Scene,
  { callee, values, keywords, self }: Call,
): Mark | undefined {
  let mark = heavier(callee.mark, markWithin(self));
  for (const value of keywords?.fields ? [...values, ...keywords.fields.values()] : values) {
    const isIdentity = value.is === 'library' && meaningOf(m, value) === 'identity';
    mark = heavier(mark, markWithin(isIdentity ? request.identity() : value));
  }
  return mark;
}

/** The answer to a question about a right, which code that cannot be followed gives. */
export function asRight({ m, request }: Scene, { values, site }: Call): Value | undefined {
  const { program } = m;
  let at = program.origin(program.operand(site, 0));
  const own = program.spelling(at);
  if (!Words.question.test(own) || Words.owner.test(own)) return undefined;
  const names = [own];
  while (program.op(at) === Op.Member && names.length < 3)
    names.push(program.spelling((at = program.origin(program.operand(at, 0)))));
  const asked = flatten(m.list(values));
  if (asksNothing(values[0])) return scalar(true);
  const isHigh = Words.highRight.test(
    [...names, ...asked.flatMap((one) => stringOf(one) ?? [])].join(' '),
  );
  // `user.can('delete', 'Note')` names a right, where `user.can('edit', note)` may ask whose that is.
  const isNamed =
    /^(?:can|may)$/.test(own) &&
    asked.length > 0 &&
    asked.every((one) => one.is === 'scalar' && !one.mark);
  return isHigh || (request.who === 'member' && (isNamed || Words.privilege.test(own)))
    ? request.lackingRight()
    : undefined;
}

/** `check('notes:delete', grants)` before the handler's own code, once the caller has been looked for. */
export function asksToChange({ request, answers }: Scene, { callee, values }: Call): boolean {
  return (
    request.readsCaller &&
    values.some((one) => Words.rightToChange.test(stringOf(one) ?? '')) &&
    Words.question.test(callee.label) &&
    !Words.owner.test(callee.label) &&
    !answers.isInCore()
  );
}

/** `findFirst({ where: { id, role: 'admin' } })` or `filter(user=user, is_staff=True)`. */
function filtersByRight({ callee, values: [first], keywords, self }: Call): boolean {
  if (!/^(?:find(?:One|First|Unique)\w*|filter(?:_by)?|exists|count)$/.test(callee.label))
    return false;
  // Django's `user.groups.filter(name='editors')`.
  if (isThing(self) && self.label === 'groups')
    return [...(keywords?.fields?.keys() ?? [])].some((name) => name.startsWith('name'));
  const filter = first?.is === 'object' ? (first.fields?.get('where') ?? first) : keywords;
  return [...((isThing(filter) && filter.fields) || [])].some(
    ([name, value]) => Words.privilege.test(name) && markWithin(value) === undefined,
  );
}

/** The result of a call that is not run, from what it is given. */
function resultOf(scene: Scene, call: Call, mark: Mark | undefined): Value {
  const { m, request } = scene;
  const { callee, values, self } = call;
  const { library, label } = callee;
  if (library && values.includes(request.exchange) && Words.privilege.test(label)) {
    return values.some((one) => isThing(one) && asksNothing(one))
      ? scalar(true)
      : request.lackingRight();
  }
  if (asksToChange(scene, call)) return request.lackingRight();
  if (mark === 'credential' || (mark === 'caller' && request.who === 'member')) {
    if (request.who === 'member' && filtersByRight(call)) return request.lackingRight();
    return asRight(scene, call) ?? request.ofCaller(mark);
  }
  if (mark === 'caller' || mark === 'verdict') return asRight(scene, call) ?? unknown('verdict');
  if (mark === 'privilege' && markAmong([...flatten(m.list(values)), self]) === mark)
    return scalar(null, mark);
  // `timingSafeEqual(given, expected)`.
  if (mark === 'privilege' && request.readsSignature && values.some(isLacking))
    return scalar(null, mark);
  // `rightsByRole.get(user.role)`.
  if (mark === 'privilege' && isLacking(values[0]) && LOOKS_UP.test(label)) return values[0];
  if (mark === undefined || mark === 'setting') {
    const holder = isThing(self) ? self.label : '';
    if (/^get/.test(label) && (mark ?? holdsSettings(holder)) && stringOf(values[0]) !== undefined)
      return setting(textOf(values[0]), holder);
    if (values.length === 0 && holdsSettings(label)) return setting(label);
  }
  const result = library ? m.libraries.result(call, library, m.epoch) : m.make('unknown', label);
  if (mark === 'input' || mark === 'error' || mark === 'route') result.mark = mark;
  const inner = values.map((one) => isThing(one) && scene.made.get(one)).find(Boolean);
  if (inner) scene.made.set(result, inner);
  return result;
}

function callbackValues(
  { m }: Scene,
  { callee }: Call,
  callback: Thing,
  result: Value,
  isAbsent: boolean,
): Value[] {
  const given = isOpaque(result) && !result.mark ? unknown() : result;
  if (!/^_?(?:e|err|error)$/i.test(m.program.text(m.program.argument(callback.node, 0))))
    return [
      callee.label === 'then' || isAbsent || result.mark === 'input' ? given : unknown(),
      unknown(),
      unknown(),
    ];
  const fails = isAbsent && Words.insists.test(callee.label);
  return [fails ? scalar('Unauthorized', 'credential') : NULL, given, unknown()];
}

/** Stands for a call that is not run: a library's, or one that is too long or beside the point. */
export function unreadCall(scene: Scene, call: Call): Value {
  const { m, request, answers, next } = scene;
  const { callee, values, self, site } = call;
  const { label } = callee;
  const mark = findsSession(scene, call) ? 'credential' : markOfCall(scene, call);
  const isAbsent =
    request.who === 'anonymous' &&
    (mark === 'credential' || (isLacking(values[0]) && /verify/i.test(label)));
  const result = resultOf(scene, call, mark);
  if (values.includes(next) && label !== 'catch') {
    if (mayGuard(callee) && (callee.library || Words.mayGuard.test(label))) scene.unread = site;
    answers.pass();
  }
  const callbacks = values.filter(
    (value): value is Thing => value.is === 'function' && value.epoch === m.epoch,
  );
  // A library's middleware runs its callback when it is run itself.
  const keeps = Words.listens.test(label) || label === 'authenticate';
  for (const callback of keeps ? [] : callbacks) {
    const given = m.apply(callback, callbackValues(scene, call, callback, result, isAbsent), {
      site,
    });
    if (callbacks.length === 1 && Words.encloses.test(label)) return given;
  }
  if (isAbsent && callbacks.length === 0 && Words.insists.test(label)) {
    answers.latest = site;
    // `jsonwebtoken.decode` gives nothing, where its namesakes in Python throw.
    if (label !== 'decode' || m.r.language.hasPythonObjects) return refuse(scene, site);
  }
  if (m.reach <= Reach.Unlikely) return result;
  const mayRefuse = (words: RegExp): boolean =>
    words.test(label) && !Words.doorway.test(scene.entry.path.text);
  // What demands a caller, by its name, may throw.
  if (callee.is !== 'function' && mayRefuse(Words.demands)) scene.unread = site;
  // A helper that was too long to follow, and is given the request.
  if (callee.is === 'function' && values.includes(request.exchange)) {
    const fault = faultAmong(values) ?? faultNamed(label, true);
    if (fault) answers.refuse(answers.refusal(fault));
    else if (mayRefuse(Words.mayGuard) && !request.is(self) && site !== NONE) scene.unread = site;
  }
  return result;
}
