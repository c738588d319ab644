import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';
import type { Fact } from '../taint/facts.js';
import { placeOf, type Lead } from './lead.js';

/** A trace with more steps than this has left the code that received the input. */
export const NEAR = 5;

const JOINS = /^(?:[jJ]oin|joinpath|resolve|urljoin|format)$/;

/** Where the input is joined with other text, in the order that it moves. */
export function joinsOf(program: Program, facts: readonly Fact[]): number[] {
  return facts.flatMap(({ move, site = NONE }) =>
    move === 'concat' || (move === 'library' && JOINS.test(program.spelling(site))) ? site : [],
  );
}

/** The first write that keeps the input in a field of an instance. */
export function keeperOf(program: Program, facts: readonly Fact[]): number | undefined {
  const isKeeping = ({ move, site = NONE }: Fact): boolean =>
    move === 'store' &&
    program.op(site) === Op.Store &&
    program.op(program.origin(program.operand(site, 0))) === Op.This;
  return facts.find(isKeeping)?.site;
}

/**
 * Gives one `cause` to the leads whose text is built in one place. With `byInput`, a check of the
 * input would close all its sinks, so those are one cause too. So are the distant sinks of one call,
 * and those that read the input from the field in which an object keeps it.
 */
export function withCauses(program: Program, leads: readonly Lead[], byInput: boolean): Lead[] {
  const findKeys = ({ told, trace, node, failedAt, questions = [] }: Lead): string[] => {
    if (!told || questions.length > 0) return [];
    const { joins, readIn, readAt, source, isRemote, firstCall, keptAt, isDispatched } = told.story;
    // A handler may build a path first, and then several texts from it that each need an escape.
    const ofHelper = joins.find((site) => program.owner(site) !== readIn);
    const joinedAt = byInput ? joins[0] : (ofHelper ?? joins.at(-1));
    const isSpread = firstCall !== undefined && trace.length > NEAR;
    // Each of the functions that one call may run needs a check of its own.
    const named = `${source.input} ${isDispatched ? program.owner(node) : ''}`;
    const input = `${readIn} ${named}`;
    return [
      ...(joinedAt === undefined ? [] : [`${joinedAt}`]),
      ...(failedAt === undefined ? [] : [`past ${failedAt}`]),
      ...(isRemote && byInput ? [input, `${program.owner(readAt)} ${named}`] : []),
      ...(isRemote && keptAt !== undefined ? [`${readIn} ${source.input} in ${keptAt}`] : []),
      ...(isRemote && isSpread ? [`${input} at ${firstCall}`] : []),
    ];
  };
  const keys = new Map(leads.map((lead) => [lead, findKeys(lead)]));
  const keysOf = (lead: Lead): string[] => keys.get(lead) ?? [];
  const groups = new Map<string, Set<Lead>>();
  for (const lead of leads) {
    const met = keysOf(lead).flatMap((key) => [...(groups.get(key) ?? [])]);
    const group = new Set([...met, lead]);
    for (const key of [...group].flatMap(keysOf)) groups.set(key, group);
  }
  return leads.map((lead) => {
    const [first, second] = groups.get(keysOf(lead)[0] ?? '') ?? [];
    const sink = second && first?.trace.at(-1);
    return sink ? { ...lead, cause: placeOf(sink) } : lead;
  });
}
