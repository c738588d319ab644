import { NONE, Op } from '@bug-hunter/code-index/internal';
import { defaultSetting, setting } from '../../../evaluate/settings.js';
import {
  NULL,
  either,
  isOfCaller,
  isOpaque,
  optionsOf,
  scalar,
  unknown,
  type Scalar,
  type Thing,
  type Value,
} from '../../../evaluate/values.js';
import { isError, someError } from './faults.js';
import { ABSENT, DENIED, isCalled } from './request.js';
import type { Scene } from './scene.js';
import { Names, namesIn } from './words.js';

/** With these only an error can be meant, where a call's result is compared with nil on the spot. */
const CHECKS = /^(?:check|verify|validate|compare|authori[sz]e|authenticate|require|ensure|scan)/i;

/** Nothing goes wrong for a member, but for a right. For anybody else anything may. */
function asError({ m, request }: Scene, value: Scalar | Thing): Value {
  if (value === ABSENT) return someError(m, value.mark);
  if (value === DENIED) return someError(m, value.mark, 'denial');
  if (!isOpaque(value) || isError(m, value)) return value;
  return request.who === 'member' ? NULL : either([NULL, someError(m, value.mark)]);
}

function holdsError({ m }: Scene, node: number): boolean {
  const { program, r } = m;
  const op = program.op(node);
  if (op === Op.Read) return Names.error.test(program.text(node));
  if (op === Op.Member) return program.text(node) === 'Error' && !isCalled(m, node);
  const isCompared = (at: number): boolean =>
    program.op(at) === Op.Operator && program.is(program.operand(at, 1), Op.Literal, 'null');
  return CHECKS.test(program.spelling(node)) && r.uses.of(node).some(isCompared);
}

/** The key that middleware compares a request's with is set where the application runs. */
function isKey({ m, answers }: Scene, node: number, value: Value): boolean {
  const { program } = m;
  if (!isOpaque(value) || value.mark || (value.epoch !== 0 && program.op(node) !== Op.Member))
    return false;
  return (
    /(?:secret|token|apikey|password)$/i.test(program.text(node)) &&
    value.parents.length === 0 &&
    !answers.isInCore() &&
    !isCalled(m, node) &&
    !program.isCall(node)
  );
}

/** A field or a getter of what the code calls its settings. */
function asSetting(scene: Scene, node: number, value: Value): Value {
  const { program } = scene.m;
  if (isKey(scene, node, value)) return setting('key');
  const name = program.spelling(node);
  const isOpen = isOpaque(value) && !value.mark && !value.library?.call;
  if (!isOpen && value.mark !== 'setting') return value;
  const holders = program.op(node) === Op.Read ? [] : namesIn(program, node).slice(1);
  if (Names.inUse.test(name) || Names.inUse.test(`${holders[0]}${name}`))
    return scalar(true, 'setting');
  // A feature may well be on.
  if (value.is !== 'scalar' && /^(?:is)?enable|enabled$/i.test(name)) return unknown();
  if (value.is === 'scalar') return value.value ? value : defaultSetting(name, value);
  const isPlain = value.is === 'unknown' && isOpen && value.parents.length === 0;
  if (!isPlain || program.op(node) !== Op.Member) return value;
  return holders.some((one) => Names.settings.test(one)) ? setting(name, holders[0]) : value;
}

/** A variable of a package, which code that has not run may have set. */
function isState({ m: { program } }: Scene, node: number): boolean {
  const holder = program.op(node) === Op.Member ? program.origin(program.operand(node, 0)) : NONE;
  return program.packageNames.has(holder) && program.named(Op.Store, program.name(node)).length > 0;
}

/** What a value that the run does not show is taken to be, by the name that the code gives it. */
export function presume(scene: Scene, node: number, value: Value): Value {
  const { program } = scene.m;
  if (value.is === 'function' || value.is === 'object' || value.is === 'list') return value;
  if (value.is === 'scalar' && !value.mark)
    return !value.value && isState(scene, node) ? unknown() : value;
  if (holdsError(scene, node)) return either(optionsOf(value).map((one) => asError(scene, one)));
  if (program.op(node) !== Op.Read) return asSetting(scene, node, value);
  if (isOfCaller(value) && Names.found.test(program.text(node))) return scalar(true);
  return value.mark === 'setting' || isKey(scene, node, value)
    ? asSetting(scene, node, value)
    : value;
}
