import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { ApiNode } from '../models/api-graph.js';
import { FILLING, ITERATED } from '../models/selector.js';
import type { Channel, RowOf } from '../models/schema.js';
import { decoratorsOf } from '../program/annotations.js';
import { Step } from '../program/steps.js';
import type { Resolution } from '../resolve/resolution.js';
import { CHANNELS, Rank } from '../taint/channels.js';
import { inputKey } from '../taint/input-keys.js';
import { isOfOutgoingRequest } from '../taint/outgoing-requests.js';
import { Path } from '../taint/paths.js';
import { sourceAt } from '../taint/sources.js';
import type { Parses } from '../validation/parses.js';

/** A part of a request or a message. Without a name, it is all that its channel brings. */
export interface NamedInput {
  channel: Channel;
  name?: string | undefined;
}

/** A node at which a caller's input enters the program. */
export interface Start {
  node: number;
  input: NamedInput;
  /** The field of the node's value that holds it, if it is not the value itself. */
  holder?: string | undefined;
  /** Its fields are inputs with names of their own. */
  isRecord: boolean;
  /** Its declared type or its route lets no text through. */
  isHarmless: boolean;
}

/** The channels that bring single texts, unless a row says `record`. */
const OF_TEXTS: readonly Channel[] = ['query', 'params', 'header', 'cookie', 'url', 'upload'];

/** What an entry point's caller sends. The other channels count for a few rules only. */
function isSent(row: RowOf<'source'> | undefined): row is RowOf<'source'> {
  return (
    row !== undefined && CHANNELS[row.channel].rank === Rank.Remote && !CHANNELS[row.channel].only
  );
}

function sourceOf(selector: ApiNode | undefined): RowOf<'source'> | undefined {
  return selector && (selector.source ?? selector.aliases.find(({ source }) => source)?.source);
}

/** Whether input can be read off a value at this selector, as it can off a request. */
export function bringsInput({ members }: ApiNode): boolean {
  return [...members.values()].some((one) => isSent(sourceOf(one) ?? sourceOf(one.result)));
}

function startAt(r: Resolution, node: number, row: RowOf<'source'>): Start {
  const { program, constants } = r;
  const { channel } = row;
  const [call = node] = decoratorsOf(program, node);
  const first = program.isCall(call) ? constants.definition(program.argument(call, 0)) : NONE;
  // A decorator names one field of a record, but the argument of a call that gives one is an option.
  const isKeyed = program.op(first) === Op.String && (call !== node || !row.record);
  const written = isKeyed ? program.text(first) : undefined;
  const key = r.language.isTyped && !row.record ? inputKey(r, { node, row }) : written;
  const isText = OF_TEXTS.includes(channel) && !row.record;
  const isSpelled = isText && channel !== 'url' && !program.isCall(node) && !r.language.isTyped;
  const name = key ?? (isSpelled ? program.text(node) || undefined : undefined);
  return { node, input: { channel, name }, isRecord: !name && !isText, isHarmless: false };
}

function recordAt(node: number, channel: Channel): Start {
  return { node, input: { channel }, isRecord: true, isHarmless: false };
}

/** A parameter that a framework fills by its name. */
function filledStart(
  r: Resolution,
  node: number,
  selector: ApiNode,
  none: Path,
): Start | undefined {
  const { program, entrances } = r;
  const origin = [none, none.prepend(Step.Element)]
    .map((path) => sourceAt(r, { node, path, state: 0 }))
    .find(Boolean);
  const name = program.text(node);
  if (origin) {
    const [field] = origin.fields;
    const input = { channel: origin.row.channel, name: field || undefined };
    return { node, input, isRecord: !field, isHarmless: false };
  }
  const isInPath = entrances
    .around(node)
    .some(({ path }) => path.placeholders.some((one) => one.name === name));
  if (isInPath || selector.source?.channel !== 'query' || !program.flag(node)) return undefined;
  return { node, input: { channel: 'query', name }, isRecord: false, isHarmless: true };
}

/** Every place at which the program reads what a caller sends. */
export function findStarts(r: Resolution, parses: Parses): Start[] {
  const { program, pointsTo, api, library } = r;
  const starts = new Map<number, Start>();
  const add = (node: number, row: RowOf<'source'> | undefined): void => {
    if (isSent(row) && !starts.has(node) && !isOfOutgoingRequest(r, node))
      starts.set(node, startAt(r, node, row));
  };
  for (const [node, selectors] of library.entries.entries()) {
    for (const selector of selectors)
      if (!(selector.byName && r.isOutranked(node))) add(node, sourceOf(selector));
    const filling = selectors.map(({ members }) => members.get(FILLING)?.source).find(isSent);
    if (filling) starts.set(node, { ...recordAt(node, filling.channel), holder: FILLING });
  }
  for (const node of program.nodes(Op.Parameter))
    if (r.structs.isForm(node)) starts.set(node, recordAt(node, 'body'));
  const none = Path.empty();
  for (const [node, selector] of library.filled) {
    if (!library.entries.get(node).every(({ marks }) => marks.includes('from-text'))) continue;
    const start = filledStart(r, node, selector, none);
    if (start) starts.set(node, start);
  }
  for (const node of program.nodes(Op.Member, Op.Index)) {
    const isField = program.op(node) === Op.Member;
    const base = program.operand(node, 0);
    const name = isField ? program.text(node) : ITERATED;
    for (const token of pointsTo.tokens(base)) {
      if (token >= 0 || token === api.opaque.token) continue;
      const { members, source } = api.node(token);
      if (!source) add(node, sourceOf(members.get(name) ?? members.get('*')));
    }
    if (isField && base !== NONE && sourceOf(api.any.members.get(name)))
      add(node, sourceAt(r, { node, path: none, state: 0 })?.row);
  }
  for (const { site, part, holders } of parses.at.values()) {
    if (part.length === 0) continue;
    const channel = part.at(-1) === 'body' ? 'body' : 'query';
    const [holder] = holders;
    starts.set(site, { ...recordAt(site, channel), holder });
  }
  return [...starts.values()];
}
