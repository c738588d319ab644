import { Op } from '@bug-hunter/code-index/internal';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import { destinationsOf, type Destination } from './destinations.js';

const READS_ALL = /^(?:ReadAll|LimitReader)$/;
const PARSES = /Unmarshal|Decode|Parse/;

/**
 * Whether the body of a request's reply is read and returned as it came. A client of a service
 * parses what it gets, so it shows little of any other server's page.
 */
export function isRelayed(r: Resolution, { site }: Sink): boolean {
  const { program } = r;
  const isCallOf = (node: number, name: RegExp): boolean =>
    program.isCall(node) && name.test(program.spelling(node));
  const onward = ({ user }: Destination): number[] | undefined =>
    program.is(user, Op.Member, 'Body') || isCallOf(user, READS_ALL) ? [user] : undefined;
  const uses = destinationsOf(r, site, onward) ?? [];
  const isReturned = ({ user, value }: Destination): boolean =>
    program.op(user) === Op.Return && isCallOf(program.origin(value), READS_ALL);
  return uses.some(isReturned) && !uses.some(({ user }) => isCallOf(user, PARSES));
}
