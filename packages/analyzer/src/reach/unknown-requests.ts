import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { ApiNode } from '../models/api-graph.js';
import { decoratorsOf } from '../program/annotations.js';
import type { Entrance } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';
import type { ExchangeWrites } from '../taint/moved-input.js';
import type { BlindSpot } from './causes.js';
import type { SelectorsOfValues } from './selectors-of-values.js';

function selectorsOf({ pointsTo, api }: Resolution, node: number): ApiNode[] {
  return pointsTo
    .tokens(node)
    .flatMap((token) => (token < 0 && token !== api.opaque.token ? [api.node(token)] : []));
}

/** Express hands an error, and not the request, to the first of four parameters. */
function isError({ program, pointsTo, api }: Resolution, node: number): boolean {
  if (pointsTo.tokens(node).includes(api.type('Error').token)) return true;
  const value = program.origin(node);
  const fn = program.owner(value);
  return program.arguments(fn).length === 4 && program.argument(fn, 0) === value;
}

/** The reads of a field of a request or a context that no row names and no code writes. */
export function unfilledFields(
  r: Resolution,
  selectors: SelectorsOfValues,
  exchanges: ExchangeWrites,
): BlindSpot[] {
  const { program, uses } = r;
  // No middleware can add a field to a declared type.
  if (r.language.isTyped) return [];
  const isExchange = ({ marks }: ApiNode): boolean => marks.includes('exchange');
  return program.nodes(Op.Member).flatMap((node): BlindSpot[] => {
    const base = program.operand(node, 0);
    if (!exchanges.isExchange(base) || exchanges.at(program.name(node)).length > 0) return [];
    const name = program.text(node);
    const holders = selectorsOf(r, base);
    const isKnown = ({ members, source }: ApiNode): boolean =>
      source !== undefined || members.has(name) || members.has('*');
    // A value that may be an object of the repository's as well has fields of its own.
    if (holders.some(isKnown) || r.pointsTo.tokens(base).some((token) => token >= 0)) return [];
    // A method is no field, and an object that is only written to gives no input.
    const isOwnUse = (user: number): boolean =>
      program.operand(user, 0) === node && (program.isCall(user) || program.op(user) === Op.Store);
    if (uses.of(node).some(isOwnUse) || !/^[A-Za-z$][\w$]*$/.test(name)) return [];
    // The types of other code's values rest on their names, and are often wrong.
    if (r.entrances.reaching(node).size === 0 || isError(r, base)) return [];
    const holder = selectors.typeOf(base, isExchange) ?? selectors.of(base);
    if (typeof holder !== 'string') return [];
    const subject = `${holder}.${name}`;
    const detail = `Nothing known fills ${subject}, so input in it is not seen.`;
    const rows = [{ type: 'source' as const, route: subject, record: true }];
    return [{ node, cause: { reason: 'unfilled-field', subject, detail, rows } }];
  });
}

/** A handler that reads parameters of which nothing is known. */
export function untypedRequest(
  r: Resolution,
  selectors: SelectorsOfValues,
  { handler, site }: Entrance,
): BlindSpot | undefined {
  const { program, library, calls, uses, pointsTo } = r;
  if (handler === NONE || program.flag(handler) & Flag.Constructor) return undefined;
  const parameters = program.arguments(handler);
  const isTyped = (node: number): boolean =>
    library.filled.has(node) ||
    r.types.typesOf(node).length > 0 ||
    selectorsOf(r, node).length > 0 ||
    decoratorsOf(program, node).length > 0;
  const isCalled = calls.callers.get(handler).some(({ kind }) => kind !== 'callback');
  if (isCalled || parameters.some(isTyped)) return undefined;
  const first = parameters.findIndex((node) =>
    uses.of(node).some((user) => user !== handler && program.op(user) !== Op.Annotate),
  );
  if (first < 0) return undefined;
  const isGiven = pointsTo.tokens(program.arguments(site).at(-1) ?? NONE).includes(handler);
  const adder =
    isGiven && program.isCall(site) ? selectors.of(program.operand(site, 0)) : undefined;
  const selector = typeof adder === 'string' ? `${adder}(last)` : selectors.ofOwn(handler);
  const subject = selector ?? program.moduleOf(handler).path;
  return {
    node: handler,
    cause: {
      reason: 'untyped-request',
      subject,
      detail: `A handler of ${subject} is given a request of no modelled type.`,
      rows: selector ? [{ type: 'source', route: `${selector}<${first}>`, record: true }] : [],
    },
  };
}
