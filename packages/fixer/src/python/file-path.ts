import type { Edit } from '../edits.js';
import { NO_FOLDER, PATH, cutsOf, segmentsOf, type Cut, type Segment } from './path-folders.js';
import { calleeOf } from './program/imports.js';
import { isHole } from './program/literals.js';
import { isInput } from './program/origins.js';
import { argumentsFor, functionOf } from './program/parameters.js';
import { assignedTo, parameterOf, reaching, valueOf } from './program/scopes.js';
import {
  bare,
  calledName,
  callTaking,
  choicesOf,
  positionals,
  receiverOf,
  resultsOf,
  type Node,
} from './program/syntax.js';
import { decline, holdsInput, isRepeatable, knownOrigins, quoted, replace } from './site.js';
import type { Repair, Site } from './site.js';
import { codeOf, writeText } from './writing/strings.js';
import type { Helper } from './writing/writer.js';

// Links are not resolved: one that the owner has put in the folder is there to be followed.
const CHECK = `    root = «os».path.join(«os».path.abspath(folder), '')
    if not («os».path.abspath(path) + «os».sep).startswith(root):
        REFUSE(The path leads out of its folder)
    return path`;
const INSIDE: Helper = { name: '_inside', code: `def NAME(folder, path):\n${CHECK}` };
const JOIN_INSIDE: Helper = {
  name: '_join_inside',
  code: `def NAME(folder, *names):\n    path = «os».path.join(folder, *names)\n${CHECK}`,
};

const SAME_PLACE = /^(str|os\.fspath|os\.path\.(abspath|realpath|normpath|normcase))$/;
const SAME_PLACE_METHOD = /^(resolve|absolute|as_posix)$/;

/** Wherever input is put below a folder on its way to the sink, it is checked to stay inside. */
export function fixFilePath(site: Site): Repair {
  // A check hides all of a path from the rescan, so the finding's own input must be among those seen.
  const isSeen = knownOrigins(site, site.node).some(({ isTraced }) => isTraced);
  const edits = isSeen ? confine(site, site.node, new Set()) : [];
  if (edits.length === 0) decline('the input cannot be followed to the path');
  return { edits, summary: 'Refuses a path that leads out of its folder.' };
}

/** The edits that keep the input in a path inside its folder, where the path is built. */
function confine(site: Site, path: Node, seen: Set<Node>): Edit[] {
  const node = bare(path);
  if (seen.has(node) || !holdsInput(site, node)) return [];
  if (node.file !== site.node.file) decline('the path is built in another file');
  seen.add(node);
  const earlier = earlierForms(site, node);
  if (earlier) return earlier.flatMap((one) => confine(site, one, seen));

  const segments = segmentsOf(node) ?? decline(whyNot(site, node));
  const [start, next] = segments[0]?.parts ?? [];
  const inner = isHole(start) && holdsInput(site, start.node) ? start.node : undefined;
  // `docs` is inside `docs`, and `docs.bak` is not.
  if (inner && next !== undefined && !(typeof next === 'string' && /^[/\\]/.test(next))) {
    decline(
      segmentsOf(valueOf(inner)) ? 'text is added to the path after it is joined' : NO_FOLDER,
    );
  }
  const cuts = cutsOf(site, segments, inner !== undefined);
  return [
    ...(inner ? confine(site, inner, seen) : []),
    ...(cuts.length > 0 ? [guarded(site, node, segments, cuts)] : []),
  ];
}

function whyNot(site: Site, node: Node): string {
  const isBelow = site.originsOf(node).some((one) => isInput(one) && /[/\\]/.test(one.before));
  return isBelow ? `the path is changed by ${quoted(node)} after it is joined` : NO_FOLDER;
}

/** The expressions that name the same file before `node` does. */
function earlierForms(site: Site, node: Node): Node[] | undefined {
  if (node.is('identifier')) return reaching(node).flatMap((binding) => valuesOf(site, binding));
  if (!node.is('call')) return choicesOf(node);
  // An earlier fix has checked all but the folder.
  if ([INSIDE, JOIN_INSIDE].some((one) => site.writer.isCallOf(one, node)))
    return positionals(node).slice(0, 1);
  const [callee, given, receiver] = [calleeOf(node), positionals(node), receiverOf(node)];
  if (receiver && SAME_PLACE_METHOD.test(calledName(node))) return [receiver];
  // The folder above a file that is inside is inside too, or is there already.
  const isMade =
    callee === 'os.path.dirname' && calledName(callTaking(node) ?? node) === 'makedirs';
  if ((SAME_PLACE.test(callee) || PATH.test(callee) || isMade) && given.length === 1) return given;
  const functions = site.repository.functionsOf(node);
  if (functions.length === 0) return undefined;
  // To follow a parameter from here would reach the function's other callers too.
  const results = functions.flatMap(resultsOf);
  return results.every((one) =>
    segmentsOf(valueOf(one))?.[0]
      ?.node.all('identifier')
      .every((name) => !reaching(name).some(parameterOf)),
  )
    ? results
    : decline(whyNot(site, node));
}

function valuesOf(site: Site, binding: Node): Node[] {
  const parameter = parameterOf(binding);
  const fn = parameter && functionOf(parameter);
  if (!parameter || !fn) return [assignedTo(binding) ?? decline(NO_FOLDER)];
  const uses = site.repository.referencesTo(fn);
  if (uses.length === 0 || site.trace.slice(0, 1).some((one) => parameter.holds(one)))
    decline(NO_FOLDER);
  return uses.flatMap(
    ({ role, parent }) =>
      (role === 'function' && parent && argumentsFor(parent, parameter)) || decline(NO_FOLDER),
  );
}

/** The path with a check of each input against the folder before it. */
function guarded(site: Site, node: Node, segments: readonly Segment[], cuts: readonly Cut[]): Edit {
  const { writer } = site;
  const isJoin = calleeOf(node) === 'os.path.join';
  const callee = node.field('function');
  const codes = (from: number, to?: number): string[] =>
    segments.slice(from, to).map((one) => codeOf(one.node));
  const joined = (pieces: readonly string[]): string =>
    pieces.length === 1
      ? pieces.join()
      : `${isJoin ? callee?.text : `${writer.imported('os', undefined, node)}.path.join`}(${pieces.join(', ')})`;

  if (isJoin && callee && cuts.every(({ lead }) => lead.length === 0)) {
    const name = writer.helper(JOIN_INSIDE);
    if (cuts.length === 1 && cuts[0]?.whole === 1) return replace(callee, name);
    const nest = (folder: string, { whole }: Cut, at: number): string =>
      `${name}(${[folder, ...codes(whole, cuts[at + 1]?.whole)].join(', ')})`;
    return replace(node, cuts.reduce(nest, joined(codes(0, cuts[0]?.whole))));
  }
  const name = writer.helper(INSIDE);
  const folders = cuts.map(({ whole, lead }) => {
    const repeated = [
      ...segments.slice(0, whole).map((one) => one.node),
      ...lead.filter(isHole).map((one) => one.node),
    ];
    if (!repeated.every(isRepeatable)) decline('the folder is made by a call that may do more');
    const [only, slash = '/'] = lead;
    const isBare = isHole(only) && only.by === '+' && slash === '/' && lead.length <= 2;
    const text = isBare
      ? codeOf(only.node)
      : lead.length > 0
        ? writeText(lead, segments[whole]?.node ?? node, writer.quote)
        : [];
    const upTo = segments[whole - 1]?.node;
    const isChain = upTo?.role === 'right' && lead.length === 0;
    return isChain && upTo.parent ? upTo.parent.text : joined(codes(0, whole).concat(text));
  });
  // Each folder but the first holds input, and must be inside the one before it.
  const folder = folders.reduce((outer, inner) => `${name}(${outer}, ${inner})`);
  return replace(node, `${name}(${folder}, ${node.text})`);
}
