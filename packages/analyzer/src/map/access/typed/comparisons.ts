import {
  heavier,
  isLacking,
  isNull,
  isOfCaller,
  isThing,
  lineOf,
  markOf,
  optionsOf,
  scalar,
  unknown,
  type Scalar,
  type Thing,
  type Value,
} from '../../../evaluate/values.js';
import { Words } from '../words.js';
import { isError } from './faults.js';
import type { Scene } from './scene.js';
import { Names, spelled } from './words.js';

const HOLDS: Readonly<Record<string, (order: number) => boolean>> = {
  '==': (order) => order === 0,
  '!=': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

const isRight = (value: Value): boolean => isLacking(value) && value.mark === 'privilege';

/** Where a plain caller stands to a level that has a name: below it, at it or above it. */
function rankTo(level: Value): number | undefined {
  const names = level.is === 'scalar' && !isLacking(level) ? spelled(level) : [];
  if (names.some((name) => Names.plain.test(name))) return 0;
  if (names.some((name) => Names.lowly.test(name))) return 1;
  return names.length > 0 ? -1 : undefined;
}

function orderOf(own: Value, other: Value): number | undefined {
  if (isRight(own)) return rankTo(other);
  const isHigh = isOfCaller(own) && spelled(other).some((name) => Words.highRight.test(name));
  return isHigh && other.is === 'scalar' ? -1 : undefined;
}

/** Whether a value is nil or empty, where only the trial knows. */
function isEmpty({ m, request }: Scene, value: Scalar | Thing): boolean | undefined {
  if (value.is === 'scalar') return isNull(value) || undefined;
  if (value.is === 'object' || isError(m, value)) return false;
  const isKey = value.label === '' || /^(?:user_?)?id$|^(?:Value|User|length)$/i.test(value.label);
  return request.who === 'member' && isOfCaller(value) && isKey ? false : undefined;
}

function isOfType({ m, request }: Scene, value: Scalar | Thing, type: Value): boolean | undefined {
  if (value.is === 'scalar') return value.value !== null || isRight(value);
  const name = isThing(type) ? type.label : '';
  if (
    value.is === 'object' &&
    type.is === 'function' &&
    lineOf(value).includes(m.prototypeOf(type))
  )
    return true;
  if (isError(m, value))
    return name === '' || /err/i.test(name) ? !value.library || undefined : false;
  if (value.is === 'object' || isOfCaller(value) || request.is(value)) return !/err/i.test(name);
  return undefined;
}

function agreed(truths: readonly (boolean | undefined)[]): boolean | undefined {
  return truths.every((truth) => truth === truths[0]) ? truths[0] : undefined;
}

/** The outcome of a comparison with a level, with nil or with a type. */
export function compare(scene: Scene, node: number, left: Value, right: Value): Value | undefined {
  const { m } = scene;
  const operator = m.program.text(node);
  const options = optionsOf(left);
  const mark = heavier(markOf(left), markOf(right));
  const result = (truth: boolean | undefined): Value => {
    if (truth !== undefined)
      return scalar(truth, isOfCaller(left) || isRight(left) ? undefined : mark);
    return unknown(
      mark === 'input'
        ? mark
        : mark && mark !== 'setting' && mark !== 'route'
          ? 'verdict'
          : undefined,
    );
  };
  // A conversion.
  if (operator === 'arithmetic' && m.program.arity(node) === 1)
    return markOf(left) || (left.is === 'scalar' && left.label) ? left : undefined;
  if (operator === 'is') {
    const isExact = (one: Scalar | Thing): boolean =>
      isThing(one) && isThing(right) && isError(m, one) && one.label.endsWith(right.label);
    return result(agreed(options.map((one) => isExact(one) || isOfType(scene, one, right))));
  }
  const holds = Object.hasOwn(HOLDS, operator) ? HOLDS[operator] : undefined;
  if (!holds) return undefined;
  const isOpenMode = right.is === 'scalar' && Names.noSignIn.test(right.label ?? '');
  if (isOpenMode && /^[=!]=$/.test(operator)) return scalar(operator === '!=', 'setting');
  const mirrored = orderOf(right, left);
  const order = orderOf(left, right) ?? (mirrored === undefined ? undefined : -mirrored);
  if (order !== undefined) return scalar(holds(order), order === 0 ? undefined : 'privilege');
  // A plain caller has some role.
  const isBlank =
    right.is === 'scalar' && !right.mark && (right.value === '' || right.value === null);
  if (isRight(left) && isBlank && /role$/i.test(m.program.text(m.program.operand(node, 0))))
    return scalar(holds(1));
  const isOfZero = right.is === 'scalar' && !right.value && !right.mark && options.some(isThing);
  if (!isOfZero || left.mark === 'setting') return undefined;
  const truth = agreed(options.map((one) => isEmpty(scene, one)));
  if (truth === undefined && !isNull(right)) return undefined;
  return result(truth === undefined ? undefined : holds(Number(!truth)));
}
