import { Op } from '@bug-hunter/code-index/internal';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import { destinationsOf } from './destinations.js';

/** The calls that give the reply itself, unlike those that make a client or steer a browser. */
const SENDS = /^(?:fetch|axios|request|urlopen|get|head|post|put|patch|delete)$/;
const OF_STATUS = /^(?:ok|status|status_code|statusCode|statusText|reason|raise_for_status)$/;

/** Whether the program reads no more of a request's reply than its status. */
export function isBlind(r: Resolution, { site }: Sink): boolean {
  const { program, heap } = r;
  const isCallback = (value: number): boolean => heap.functionsAt(value).length > 0;
  if (!SENDS.test(program.spelling(site)) || program.arguments(site).some(isCallback)) return false;
  const uses = destinationsOf(r, site);
  const asksStatus = (user: number): boolean =>
    (program.op(user) === Op.Member || program.op(user) === Op.Call) &&
    OF_STATUS.test(program.spelling(user));
  return uses?.every(({ user }) => asksStatus(user)) ?? false;
}
