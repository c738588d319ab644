import type { Machine } from '../../../evaluate/machine.js';
import { isThing, type Mark, type Thing, type Value } from '../../../evaluate/values.js';
import type { Fault } from '../errors.js';
import { MAX_PARTS } from '../request.js';
import { Names } from './words.js';

const MAX_TEXT = 80;
const MAKES_ERROR = /^(?:New\w*Err(?:or)?\w*|Errorf?)$/;
const OF_ERRORS = /err(?:or)?s?x?$/;

/** An error of which no more is known than what it rests on. */
export function someError(m: Machine, mark: Mark | undefined, fault?: Fault): Thing {
  const error = m.make('object', fault === 'denial' ? 'forbidden error' : 'error').partial();
  [error.mark, error.isPresent] = [mark, true];
  return error;
}

/** Whether the value is an error, and so is not nil. */
export function isError(m: Machine, value: Value): boolean {
  if (!isThing(value) || value.is === 'function' || value.is === 'list') return false;
  const { library, label } = value;
  if (value.is === 'object') {
    // A context may have a method of that name too.
    const [type, embedded] = value.parents;
    const method = embedded ? undefined : type?.lookUp?.('Error');
    const isOwn = method?.is === 'function' && m.program.arguments(method.node).length === 0;
    return isOwn || /err(?:or)?$|^Err/i.test(label);
  }
  if (!library?.call) return /^Err[A-Z]/.test(label);
  const isOfErrors = OF_ERRORS.test(library.package) && !/^(?:Is|As|Unwrap|Cause)/.test(label);
  const base = library.call.self;
  return (
    m.libraries.isA(value, 'Error') ||
    MAKES_ERROR.test(label) ||
    isOfErrors ||
    (base !== undefined && /^(?:With|Set|Wrap)/.test(label) && isError(m, base))
  );
}

function worst(faults: readonly (Fault | undefined)[]): Fault | undefined {
  return faults.includes('denial') ? 'denial' : faults.find(Boolean);
}

export function faultNamed(name: string): Fault | undefined {
  if (Names.denial.test(name)) return 'denial';
  return Names.failure.test(name) ? 'failure' : undefined;
}

/** What a status, an error or the body of a reply says. */
export function faultOf(m: Machine, value: Value, depth: number = 2): Fault | undefined {
  if (value.is === 'either') {
    const all = value.options.map((one) => faultOf(m, one, depth));
    return all.every(Boolean) ? worst(all) : undefined;
  }
  if (value.is === 'scalar') {
    const { value: said, label = '' } = value;
    if (said === 401 || said === 403 || Names.denial.test(label)) return 'denial';
    if (typeof said === 'number') return said >= 400 && said < 600 ? 'failure' : faultNamed(label);
    const isShort = typeof said === 'string' && said.length < MAX_TEXT;
    return isShort && Names.denial.test(said) ? 'denial' : undefined;
  }
  if (value.mark === 'error') return 'failure';
  if (value.epoch < -1 || value.is === 'function') return undefined;
  const own = isError(m, value) ? 'failure' : undefined;
  const isNamed = own ?? (value.library && !value.library.call);
  const parts = depth > 0 && (own ?? value.is === 'object') ? partsOf(value) : [];
  return worst([
    own,
    isNamed ? faultNamed(value.label) : undefined,
    ...parts.map(([name, part]) => faultOfField(m, name, part, depth - 1)),
  ]);
}

export function faultAmong(m: Machine, values: readonly Value[]): Fault | undefined {
  return worst(values.map((value) => faultOf(m, value)));
}

function partsOf({ library, fields }: Thing): [string, Value][] {
  const given = library?.call?.values.map((one): [string, Value] => ['code', one]);
  return (given ?? [...(fields ?? [])]).slice(0, MAX_PARTS);
}

function faultOfField(m: Machine, name: string, value: Value, depth: number): Fault | undefined {
  const truth = value.is === 'scalar' ? Boolean(value.value) : undefined;
  if (/^(?:success|ok)$/i.test(name)) return truth === false ? 'failure' : undefined;
  if (!/code|status|^err|message|msg|type|kind/i.test(name)) return undefined;
  const isSaid = /^err(?:or)?(?:_?(?:message|msg))?$/i.test(name) && truth === true;
  return faultOf(m, value, depth) ?? (isSaid ? 'failure' : undefined);
}
