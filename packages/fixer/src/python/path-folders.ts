import { calleeOf } from './program/imports.js';
import { withoutBreaks, type Hole } from './program/literals.js';
import { HOLE, isInput, type Origin } from './program/origins.js';
import { assignedTo, valueOf } from './program/scopes.js';
import {
  argumentsOf,
  calledName,
  operands,
  positionals,
  receiverOf,
  type Node,
} from './program/syntax.js';
import { partsOf } from './program/text-parts.js';
import { decline, knownOrigins, lastWords, quoted, type Site } from './site.js';

export const PATH = /^pathlib\.(Pure)?(Posix)?Path$/;
export const NO_FOLDER = 'the input does not follow a fixed folder';
const CLIMBS = /(^|[/\\])\.\.([/\\]|$)/;
const NAMES_ROOT = /__file__|getcwd|\btempfile\b|_(DIR|ROOT|PATH)\b/;
const NAMES_PATH = /^((file)?path|dir|directory|folder|location)$/;

/** What a path is put together from: the pieces of each argument of a join, or of one text. */
export type Segment = { node: Node; parts: (string | Hole)[] };

export function segmentsOf(node: Node): Segment[] | undefined {
  const segment = (one: Node): Segment => ({
    node: one,
    parts: withoutBreaks(partsOf(one) ?? [{ node: one, format: '', by: '+' }]),
  });
  if (partsOf(node)) return [segment(node)];
  const [left, right] = operands(node, '/') ?? [];
  if (left && right)
    return [...((operands(left, '/') && segmentsOf(left)) || [segment(left)]), segment(right)];
  if (!node.is('call') || argumentsOf(node).length !== positionals(node).length) return undefined;
  const receiver = calledName(node) === 'joinpath' ? receiverOf(node) : undefined;
  if (!receiver && !/^os\.path\.join$/.test(calleeOf(node)) && !PATH.test(calleeOf(node)))
    return undefined;
  return [...(receiver ? [receiver] : []), ...positionals(node)].map(segment);
}

/** The folder before an input: so many whole segments, and the pieces of the next up to its slash. */
export interface Cut {
  whole: number;
  lead: (string | Hole)[];
}

export function cutsOf(site: Site, segments: readonly Segment[], startsConfined: boolean): Cut[] {
  const cuts = new Map<string, Cut>();
  for (const [whole, { parts }] of segments.entries()) {
    for (const [at, part] of parts.entries()) {
      if (typeof part === 'string') {
        if ((cuts.size > 0 || startsConfined) && CLIMBS.test(part))
          decline('the path climbs on purpose');
        continue;
      }
      if (whole === 0 && at === 0) continue;
      const origins = knownOrigins(site, part.node);
      const hasInput = origins.some(isInput);
      if (hasInput || cuts.size > 0) assertStaysBelow(part.node, origins, at === 0);
      if (!hasInput) continue;
      if (
        at === 0 &&
        mayBeSaved(site, origins) &&
        valueOf(part.node).is('attribute', 'subscript') &&
        lastWords(part.node).some((word) => NAMES_PATH.test(word))
      ) {
        decline(`${quoted(part.node)} may be saved as an absolute path on purpose`);
      }
      const lead = upToSlash(site, parts.slice(0, at));
      const folder = [...segments.slice(0, whole).flatMap((one) => one.parts), ...lead];
      if (
        folder.every((one) =>
          typeof one === 'string' ? /^[./\\]*$/.test(one) : isAnywhere(one.node),
        )
      ) {
        decline(NO_FOLDER);
      }
      cuts.set(`${whole} ${lead.length}`, { whole, lead });
    }
  }
  return [...cuts.values()];
}

/** To join a path to one of these only makes it absolute. */
function isAnywhere(folder: Node): boolean {
  return /^(os\.(sep|path\.sep|getcwd\(\))|(pathlib\.)?Path(\.cwd)?\((['"][./]['"])?\))$/.test(
    valueOf(folder).text,
  );
}

function assertStaysBelow(node: Node, origins: readonly Origin[], startsSegment: boolean): void {
  if (origins.some((one) => isInput(one) && /[/\\]/.test(one.before))) {
    decline(`${quoted(node)} may bring a folder of its own`);
  }
  const isElsewhere = origins.some(
    ({ text = '', before, kind, node: origin }) =>
      CLIMBS.test(text) ||
      (startsSegment &&
        before === '' &&
        (kind === 'other' ? NAMES_ROOT.test(origin.text) : /^([/\\~]|\w:)./.test(text))),
  );
  if (isElsewhere) decline(`${quoted(node)} may name another folder on purpose`);
}

/** Input that comes back from a store, or from a call that may have looked a record up. */
function mayBeSaved({ finding }: Site, origins: readonly Origin[]): boolean {
  return (
    finding.basis === 'stored' ||
    origins.some(({ kind }) => kind === 'rewritten' || kind === 'other')
  );
}

function upToSlash(site: Site, parts: readonly (string | Hole)[]): (string | Hole)[] {
  const last = parts.at(-1);
  if (last === undefined) return [];
  if (typeof last === 'string') {
    const folder = /^.*[/\\]/s.exec(last)?.[0];
    return folder === undefined
      ? upToSlash(site, parts.slice(0, -1))
      : [...parts.slice(0, -1), folder];
  }
  if (endsWithSlash(site, last.node)) return [...parts];
  const origins = site.originsOf(last.node);
  const mayHoldFolder = origins.some(
    ({ kind, text = '', before, node }) =>
      /[/\\]/.test(text + before) || (kind === 'other' && /dir|path|folder|root/i.test(node.text)),
  );
  return mayHoldFolder
    ? decline(`it is not certain that ${quoted(last.node)} ends in a slash`)
    : upToSlash(site, parts.slice(0, -1));
}

function endsWithSlash(site: Site, node: Node): boolean {
  if (/^os(\.path)?\.sep$/.test(node.text)) return true;
  const [binding, other] = site.repository.definitionsOf(node);
  const value = valueOf((binding && !other && assignedTo(binding)) || node);
  const last = segmentsOf(value)?.at(-1)?.parts.at(-1) ?? HOLE;
  // pathlib drops a last slash.
  const keepsSlash = partsOf(value) !== undefined || calleeOf(value) === 'os.path.join';
  return keepsSlash && typeof last === 'string' && /[/\\]$/.test(last);
}
