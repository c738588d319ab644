import {
  isOpaque,
  isThing,
  textOf,
  type Call,
  type Thing,
  type Value,
} from '../../evaluate/values.js';
import { Words } from './words.js';

/** A `denial` says in so many words that the caller may not. A `failure` is any other error. */
export type Fault = 'denial' | 'failure';

const TELLING = [
  'status',
  'statusCode',
  'status_code',
  'code',
  'type',
  'httpStatus',
  'error',
  'message',
  'detail',
];
const MAX_TEXT = 80;

function worse(a: Fault | undefined, b: Fault | undefined): Fault | undefined {
  return a === 'denial' ? a : (b ?? a);
}

/** What the name of a class or a function says. */
export function faultNamed(name: string, isUnread: boolean): Fault | undefined {
  if (Words.denial.test(name)) return 'denial';
  return isUnread && Words.failure.test(name) ? 'failure' : undefined;
}

/** The answers to a form that are errors without being given a status. */
export function faultOfForm({ callee: { label, library }, values }: Call): Fault | undefined {
  if (library?.package !== 'sveltekit-superforms') return undefined;
  const fails =
    label === 'actionResult' ? /^(?:error|failure)$/.test(textOf(values[0])) : label === 'setError';
  return fails ? 'failure' : undefined;
}

function ofFields({ fields }: Thing, depth: number): Fault | undefined {
  if (!fields) return undefined;
  const isFalse = (value: Value | undefined): boolean =>
    value?.is === 'scalar' && value.value === false;
  const error = fields.get('error');
  const hasError = error !== undefined && (error.is !== 'scalar' || Boolean(error.value));
  const redirect = fields.get('redirect');
  const hasFailed =
    hasError ||
    isFalse(fields.get('success')) ||
    isFalse(fields.get('ok')) ||
    /^(?:error|fail(?:ed|ure)?)$/.test(textOf(fields.get('status'))) ||
    // What `getServerSideProps` gives in place of a page.
    textOf(fields.get('notFound')) === 'true' ||
    (isThing(redirect) && redirect.fields?.has('destination'));
  let found: Fault | undefined = hasFailed ? 'failure' : undefined;
  for (const name of TELLING) found = worse(found, faultOf(fields.get(name), depth - 1));
  return found;
}

function isSuccess(status: Value): boolean {
  return (
    status.is === 'scalar' &&
    typeof status.value === 'number' &&
    status.value >= 200 &&
    status.value < 300
  );
}

/** What a status, an error or the options of a response say. */
export function faultOf(value: Value | undefined, depth: number = 2): Fault | undefined {
  if (value === undefined || depth < 0) return undefined;
  if (value.is === 'either')
    return value.options.some(isSuccess) ? undefined : faultAmong(value.options, depth);
  if (value.mark === 'error') return 'failure';
  if (!isThing(value)) {
    const { value: said } = value;
    if (said === 401 || said === 403) return 'denial';
    if (typeof said === 'number') return said >= 400 && said < 600 ? 'failure' : undefined;
    return typeof said === 'string' && said.length < MAX_TEXT ? faultNamed(said, false) : undefined;
  }
  if (value.lookUp || value.is === 'function') return undefined;
  // `return 'No', 401`.
  if (value.items) return faultOf(value.items[1], depth - 1);
  const named = value.label === '' ? undefined : faultNamed(value.label, isOpaque(value));
  if (value.is === 'object') return worse(named, ofFields(value, depth));
  const made = value.library?.call;
  if (!made) return named;
  const given = worse(faultAmong(made.values, depth - 1), faultOf(made.keywords, depth - 1));
  return worse(named, given) ?? faultOfForm(made);
}

export function faultAmong(values: readonly Value[], depth: number = 2): Fault | undefined {
  let found: Fault | undefined;
  for (const value of values) found = worse(found, faultOf(value, depth));
  return found;
}
