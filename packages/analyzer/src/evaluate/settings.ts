import type { Machine } from './machine.js';
import { scalar, unknown, type Scalar, type Thing, type Value } from './values.js';

// A setting whose value the code does not show is presumed from its name. The other side of a test
// of it still runs, as `Unlikely`.

const HOLDER = /config|setting|^env$|^features?$/i;
const SECRET = /(?:secret|token|key|password|pass|pwd)s?$/i;
const OFF = /disabl|skip|bypass|^no_?[a-z]|\bnone\b|test|debug|dev|demo/i;
/** Whether these are on is just what is asked. */
const OF_ACCESS = /auth|login|secur|protect|private|public|anon|guest|regist|sign_?up|invit/i;

const WITH_ACCOUNTS = /^(?:is|get)?_?multi_?user(?:_?mode)?(?:_?enabled)?$/i;
const WITHOUT_ACCOUNTS =
  /^(?:is|get)?_?(?:single_?user|(?:auth(?:entication)?|login)_?disabled|(?:disable|no)_?auth)(?:_?mode)?$/i;

/** Whether the mode of that name is on where there are accounts. Nothing for any other name. */
export function modeNamed(name: string): boolean | undefined {
  return WITH_ACCOUNTS.test(name) || (WITHOUT_ACCOUNTS.test(name) ? false : undefined);
}

export function holdsSettings(label: string): boolean {
  return HOLDER.test(label);
}

/** The setting of that name, in a holder that is called `within`. */
export function setting(name: string, within: string = ''): Thing {
  const isOpen = OF_ACCESS.test(`${within} ${name}`) && !OFF.test(name) && !SECRET.test(name);
  return unknown(isOpen ? undefined : 'setting', name);
}

/** A field of a class of settings, which the environment may set. */
export function defaultSetting(name: string, { value }: Scalar): Value {
  return !value && value !== false && SECRET.test(name) ? setting(name) : scalar(value, 'setting');
}

/** The environment, as it is when only its secrets are set. */
export function environment(m: Machine): Thing {
  const made = m.make('object');
  made.lookUp = (name): Value | undefined => {
    if (name === 'get' || name === 'pop') return undefined;
    if (SECRET.test(name)) return unknown('setting', name);
    return scalar(name === 'NODE_ENV' ? 'production' : null, 'setting');
  };
  return made;
}

function isOn({ label }: Thing): boolean {
  return modeNamed(label) ?? (SECRET.test(label) || HOLDER.test(label));
}

/** The value as a test sees it. */
export function presumed(value: Value): Value {
  return value.is === 'unknown' && value.mark === 'setting'
    ? scalar(isOn(value), 'setting')
    : value;
}

/** Nothing unless an unknown setting is compared with a constant. */
export function equalsSetting(value: Value, other: Value): boolean | undefined {
  if (value.is !== 'unknown' || value.mark !== 'setting') return undefined;
  if (other.is !== 'scalar' || other.mark) return undefined;
  if (typeof other.value !== 'string' || other.value === '')
    return Boolean(other.value) === isOn(value);
  return (
    /^prod/i.test(other.value) ||
    (OFF.test(other.value) || other.value === 'true' ? false : undefined)
  );
}
