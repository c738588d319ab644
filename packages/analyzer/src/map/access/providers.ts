import { Op } from '@bug-hunter/code-index/internal';
import {
  isOfCaller,
  isOpaque,
  isThing,
  optionsOf,
  scalar,
  type Call,
  type Value,
} from '../../evaluate/values.js';
import { namesBefore } from './query-tokens.js';
import { markWithin } from './request.js';
import type { Scene } from './scene.js';
import { Words } from './words.js';

/** `auth.api.getSession({ headers })`, `supabase.auth.getUser(token)` or `auth0.getSession()`. */
export function asksProvider({ m }: Scene, { callee, values: [first], site }: Call): boolean {
  const isOfRequest =
    first === undefined ||
    markWithin(first) === 'credential' ||
    (isThing(first) && first.fields?.has('headers') === true);
  const holders = namesBefore(m.program, site).filter((name) => name !== callee.label);
  return (
    isOfRequest &&
    [callee.library?.package ?? '', ...holders].some((name) => Words.provider.test(name))
  );
}

/** The caller or nothing. Supabase's `getUser` gives `{ data, error }`, with an error for nobody. */
export function fromProvider({ m, request }: Scene, { callee, site }: Call): Value {
  const { program, r } = m;
  const caller = request.ofCaller('credential');
  const readsError = r.uses
    .of(site)
    .some((at) => program.op(at) === Op.Member && program.text(at) === 'error');
  if (request.who === 'member' || callee.label !== 'getUser' || !readsError) return caller;
  return m.make('object').set('data', caller).set('error', scalar('Unauthorized', 'credential'));
}

/** What `get_current_user` loads by ways that lose sight of the caller is the caller all the same. */
export function isFoundUser({ callee }: Call, result: Value): boolean {
  return (
    /user$/i.test(callee.label) &&
    Words.asksCaller.test(callee.label) &&
    optionsOf(result).some((one) => isOpaque(one) && !isOfCaller(one))
  );
}
