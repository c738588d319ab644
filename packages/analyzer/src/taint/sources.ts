import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { ApiNode } from '../models/api-graph.js';
import { ITERATED } from '../models/selector.js';
import { positionOfResult } from '../program/results.js';
import { CONTENT, Step, namesField } from '../program/steps.js';
import type { Resolution } from '../resolve/resolution.js';
import { keptByStruct } from '../validation/bound-structs.js';
import { CHANNELS, Rank, rankOf } from './channels.js';
import { decodedParameter, inMessage } from './decoded-input.js';
import type { Fact } from './facts.js';
import { filledParameter } from './filled-parameters.js';
import { isOfOutgoingRequest } from './outgoing-requests.js';
import type { Origin } from './policy.js';
import { narrowedByRoute } from './route-inputs.js';

const BOUND_FORM = {
  type: 'source',
  route: '',
  channel: 'body',
  record: true,
  flat: true,
  form: true,
} as const;
const UPLOAD = { type: 'source', route: '', channel: 'file' } as const;

/** The source that a fact has reached, if any. Whatever is inside a source is input too. */
export function sourceAt(r: Resolution, { node, path }: Fact): Origin | undefined {
  const { program, pointsTo, api, library } = r;
  const op = program.op(node);
  let selectors = library.entries.get(node);
  if (library.filled.has(node) && selectors.every(({ marks }) => marks.includes('from-text'))) {
    return (r.language.isTyped ? decodedParameter : filledParameter)(r, node, path);
  }
  if (r.structs.isForm(node)) {
    const known = keptByStruct(r, node, path.steps(), ['binding', 'validate']);
    return { node, row: BOUND_FORM, fields: path.names(program), known };
  }
  let steps: number[] | undefined;
  if (op === Op.Global || op === Op.Member) {
    const tokens = op === Op.Global ? [api.global.token] : ownTokens(r, program.operand(node, 0));
    const bases = tokens
      .filter((token) => token < 0 && token !== api.opaque.token)
      .filter((token) => !hasSchema(api.node(token)));
    if (bases.length > 0) {
      selectors = bases.map((token) => api.node(token));
      steps = [program.name(node), ...path.steps()];
    }
  }
  const isInstance =
    op === Op.Read
      ? program.op(program.origin(node)) === Op.This
      : selectors.length === 0 &&
        r.calls.targets.get(node).some((call) => r.calls.constructs(call));
  if (isInstance && path.length > 0) {
    selectors = inheritedSelectors(r, node, path.head);
  }
  if (op === Op.Index && program.arity(node) === 1) {
    const streams = ownTokens(r, program.operand(node, 0)).filter((token) => token < 0);
    selectors = streams.flatMap((token) => api.node(token).members.get(ITERATED) ?? []);
  }
  if (op === Op.Member && steps === undefined) {
    const byName = api.any.members.get(program.text(node));
    const isForeign = (): boolean =>
      pointsTo.tokens(program.operand(node, 0)).every((token) => token < 0);
    // A key with a dot in it belongs to a format, whoever has made the mapping.
    const isOfFormat = program.text(node).includes('.');
    if (byName && (byName.marks.includes('validated') || isOfFormat || isForeign()))
      selectors = [byName];
  }
  let best: Origin | undefined;
  for (const selector of selectors) {
    if (selector.byName && r.isOutranked(node)) continue;
    let origin = descend(r, node, selector, steps ?? path.steps(), 0);
    // An application writes the attributes of its page, but a library can trust nothing there.
    const isInLibrary = (): boolean => r.threats.isPublished(node) && !r.threats.isInHouse(node);
    if (origin?.row.channel === 'shown' && isInLibrary())
      origin = { ...origin, row: { ...origin.row, channel: 'page' } };
    if (rankOf(origin) === Rank.Library && !isInLibrary()) continue;
    if (!origin || asksSender(r, origin) || isSetByServer(origin)) continue;
    if (isOfOutgoingRequest(r, node)) continue;
    if (origin.row.channel === 'window-message' && r.threats.isInWorker(node)) continue;
    // Of two rows for one value, the one that names more of the way knows more.
    const isCloser =
      rankOf(origin) === rankOf(best) && origin.fields.length < (best?.fields.length ?? 0);
    // The class of a form says which of its fields are files.
    if (path.isOfFile && selector.marks.includes('validated')) origin.row = UPLOAD;
    if (isCloser || rankOf(origin) > rankOf(best)) best = origin;
  }
  return narrowedByRoute(r, best && inMessage(r, best, path));
}

/**
 * The tokens of a value, unless it is a parameter, or is read from something in which a library's
 * values and the repository's have met. Those are followed back instead, which keeps callers apart.
 */
function ownTokens(r: Resolution, node: number): readonly number[] {
  const { program, calls, pointsTo } = r;
  const origin = program.origin(node);
  const isPassed = program.op(origin) === Op.Parameter && calls.callers.has(program.owner(origin));
  if (isPassed || pointsTo.isSaturated(origin)) return [];
  // A call that is matched by name may have made any value the `this` of a class's method.
  if (program.op(origin) === Op.This && !r.library.entries.has(origin)) {
    const own = pointsTo.tokens(origin).filter((token) => token >= 0);
    if (own.some((token) => program.op(token) === Op.This)) return own;
  }
  // A helper may have checked the input that it hands back.
  const isInput = (): boolean =>
    pointsTo.tokens(origin).some((token) => token < 0 && r.api.node(token).source);
  for (let at = origin, last = Infinity; at < last; at = program.origin(program.operand(at, 0))) {
    if (isMixed(r, (last = at)) || (calls.targets.has(at) && isInput())) return [];
    if (program.op(at) !== Op.Member) break;
  }
  return pointsTo.tokens(origin);
}

function isMixed({ program, pointsTo, library, api }: Resolution, value: number): boolean {
  const op = program.op(value);
  const tokens = pointsTo.tokens(value);
  if (tokens.length < 2 || op === Op.This || op === Op.Parameter || library.entries.has(value))
    return false;
  const isLibrarys = (token: number): boolean =>
    token < 0 && token !== api.opaque.token && !api.node(token).byName;
  return tokens.some((token) => token >= 0) && tokens.some(isLibrarys);
}

/** The library's classes that give an instance a field which its own class does not declare. */
function inheritedSelectors(r: Resolution, self: number, field: number): ApiNode[] {
  const { api, heap } = r;
  return ownTokens(r, self)
    .filter((own) => !heap.ancestry(own).some((token) => heap.isBornWith(token, field)))
    .flatMap((own) => heap.libraryParents(own))
    .map((token) => api.node(token));
}

/** A WSGI environment holds these beside the request's headers. */
function isSetByServer({ row, fields: [name = ''] }: Origin): boolean {
  return (
    row.channel === 'header' &&
    /^(?:REMOTE_|SERVER_|SCRIPT_NAME|werkzeug\.|wsgi\.(?!input))/.test(name)
  );
}

function hasSchema({ source, marks }: ApiNode): boolean {
  if (marks.includes('validated')) return true;
  return source !== undefined && CHANNELS[source.channel].hasSchema === true;
}

/** Whether the code reads who sent the event that the origin is, or is the data of. */
function asksSender(r: Resolution, { node, row }: Origin): boolean {
  const { program, places, bodies } = r;
  const { senderFields } = CHANNELS[row.channel];
  if (!senderFields) return false;
  const event = places.root(places.of(node));
  return bodies
    .within(program.owner(event))
    .some(
      (at) =>
        program.op(at) === Op.Member &&
        senderFields.includes(program.text(at)) &&
        places.of(program.operand(at, 0)) === event &&
        !isOnlyPrefixed(r, at),
    );
}

/** An origin has no path, so one that starts with `https://a.example` may be `https://a.example.net`. */
function isOnlyPrefixed(
  { program, uses, library, constants }: Resolution,
  sender: number,
): boolean {
  const users = uses.of(sender).filter((user) => program.op(user) !== Op.Member);
  const isOpenTest = (call: number): boolean => {
    const test = library.guards.get(call)?.test;
    if (test !== 'starts-with' && test !== 'has-prefix') return false;
    const [subject, start = NONE] = program.operands(call, test === 'starts-with' ? 1 : 2);
    // A scheme alone, or a host with the colon of its port, leaves no host to choose.
    return subject === sender && !/:(?:\/\/|\d*)$/.test(constants.template(start));
  };
  return users.length > 0 && users.every(isOpenTest);
}

const EXPORTED_PARAMETER = { type: 'source', route: '', channel: 'parameter' } as const;

/** The parameter of a published package that a fact has reached, if any. */
export function parameterAt(
  { program, exported, threats }: Resolution,
  { node, path }: Fact,
): Origin | undefined {
  const op = program.op(node);
  if ((op !== Op.Parameter && op !== Op.Rest) || !exported.has(program.owner(node)))
    return undefined;
  if (!threats.isPublished(node) && program.moduleOf(node).language === 'python') return undefined;
  if (program.flag(node) === Flag.Scalar || path.steps().includes(Step.Result)) return undefined;
  return { node, row: EXPORTED_PARAMETER, fields: path.names(program) };
}

function descend(
  r: Resolution,
  node: number,
  selector: ApiNode,
  steps: readonly number[],
  depth: number,
): Origin | undefined {
  const [step, ...rest] = steps;
  // A source at a call is its first result.
  const isLater = r.language.returnsErrors && positionOfResult(r.program.string(step ?? NONE)) > 0;
  if (selector.source && !isLater) {
    // A URL is text and has no fields, and so is each parameter of a route.
    const { channel, record } = selector.source;
    const isUrl = channel === 'url' || (channel === 'location' && !record);
    const inText = channel === 'params' && record ? rest[0] : step;
    if (steps.includes(Step.Result)) return undefined;
    if ((isUrl || channel === 'params') && namesField(r.program, inText)) return undefined;
    return { node, row: selector.source, fields: steps.map((at) => r.program.string(at)) };
  }
  if (depth > 8) return undefined;
  for (const alias of selector.aliases) {
    const origin = descend(r, node, alias, steps, depth + 1);
    if (origin) return origin;
  }
  if (step === undefined) return undefined;
  const name =
    step === Step.Element ? ITERATED : step === Step.Content ? CONTENT : r.program.string(step);
  const member = selector.members.get(name) ?? selector.members.get('*');
  return member && descend(r, node, member, rest, depth + 1);
}
