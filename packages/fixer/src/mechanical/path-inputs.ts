import { ts } from 'ts-morph';
import { merged } from '../merged.js';
import { bare, isWritten, sourceOf } from '../program/source-file.js';
import { callTaking, encloses, functionAround } from '../program/syntax.js';
import { decline, lastWord, quoted, tracedNodes, type Site } from './site.js';
import { isSum, partsOf, type Part } from './text-parts.js';

const JOIN = /^path(\.posix)?\.(join|resolve)$/;
const CLIMBS = /(^|[/\\])\.\.([/\\]|$)/;
const NO_FOLDER = 'the input does not follow a fixed folder';

/** An expression that builds a path, taken apart. */
export interface BuiltPath {
  /** The call of `join` or `resolve` that takes the segments. */
  joiner: ts.CallExpression | undefined;
  segments: Part[][];
}

export interface PathInputs {
  /** For each input that follows a folder, the segments of that folder. */
  folders: Part[][][];
  /** The inputs that are only a part of a name. */
  pieces: ts.Node[];
  /** The constant that the path starts with, if that is a path with input of its own. */
  base?: ts.Node;
}

export function builtPath(node: ts.Node): BuiltPath {
  const value = bare(node);
  if (ts.isCallExpression(value)) {
    const origin = sourceOf(value).originOf(value.expression) ?? '';
    const [only, more] = value.arguments;
    if (only && !more && /^path\.(normalize|resolve)$/.test(origin)) return builtPath(only);
    if (JOIN.test(origin)) return { joiner: value, segments: value.arguments.map(partsOf) };
  }
  return { joiner: undefined, segments: [partsOf(value)] };
}

/** Whether an expression puts a path together from several parts. */
export function isBuilt(node: ts.Node): boolean {
  return builtPath(node).segments.flat().length > 1;
}

export function inputsOf(site: Site, { joiner, segments }: BuiltPath): PathInputs {
  const inputs: PathInputs = { folders: [], pieces: [] };
  const confined = new Set<Part | undefined>();
  for (const [index, segment] of segments.entries()) {
    for (const [at, part] of segment.entries()) {
      if (typeof part === 'string') {
        const isAfterInput = confined.size > 0 || inputs.base !== undefined;
        if (isAfterInput && CLIMBS.test(part)) decline('the path climbs on purpose');
        continue;
      }
      if (!mayBeInput(site, part)) continue;
      if (index + at === 0 && isBuilt(site.source.valueOf(part))) {
        inputs.base = part;
        continue;
      }
      confined.add(part);
      const lead = merged(segment.slice(0, at));
      const last = lead.at(-1);
      // The extension in `${name}.${type}` can climb no further than the name could.
      const name = last === '.' && segment[at - 2];
      const continues = name && confined.has(name) && !inputs.pieces.includes(name as ts.Node);
      if (!continues && isNamePiece(site, segment, at)) {
        inputs.pieces.push(part);
        continue;
      }
      assertConfinable(site, part);
      if (continues) continue;
      const endsFolder =
        last === undefined ||
        (typeof last === 'string' ? /[/\\]$/.test(last) : endsWithSlash(site, last));
      const folder = [...segments.slice(0, index), ...(lead.length > 0 ? [lead] : [])];
      const isBare = folder.flat().every((one) => typeof one === 'string' && /^[/\\]*$/.test(one));
      if (!endsFolder || isBare) decline(NO_FOLDER);
      if (joiner && lead.length === 0) assertNoChoiceOfFolder(site, joiner, part);
      inputs.folders.push(folder);
    }
  }
  return confined.size > 0 || inputs.base ? inputs : decline(NO_FOLDER);
}

/** Such as the id in `report-${id}.txt`. With no slash in it, such a name cannot be `..`. */
function isNamePiece(site: Site, segment: readonly Part[], at: number): boolean {
  const [before, hole, after] = [segment[at - 1], segment[at] as ts.Node, segment[at + 1]];
  const isId = /^([a-z]?id|uuid)$/.test(lastWord(hole));
  if (isId && typeof after === 'string' && /^[_-]/.test(after)) return true;
  // After `docs`, the input may be meant to bring its own slash.
  if (typeof before !== 'string' || !/[^./\\]\.$|[_ -]$/.test(before)) return false;
  if (/^(path|filepath|dir|directory|folder)$/.test(lastWord(hole))) return false;
  return isId || !site.originsOf(hole).some(({ text }) => text?.includes('/'));
}

/** `resolve(root, setting)` is how a path may be given either in full or from the application's root. */
function assertNoChoiceOfFolder({ source }: Site, joiner: ts.CallExpression, hole: ts.Node): void {
  const [first, second] = joiner.arguments;
  if (!first || second !== hole || !source.originOf(joiner.expression)?.endsWith('resolve')) return;
  const root = source.valueOf(first);
  if (!isBuilt(root) && !ts.isLiteralExpression(root) && /root|cwd|home/i.test(root.getText())) {
    decline(`${quoted(hole)} may name another folder on purpose`);
  }
}

function endsWithSlash({ source }: Site, hole: ts.Node): boolean {
  const value = source.valueOf(hole);
  const pieces =
    ts.isCallExpression(value) && source.originOf(value.expression) === 'path.join'
      ? value.arguments
      : [value];
  const last = pieces.flatMap(partsOf).at(-1);
  return (typeof last === 'string' && /[/\\]$/.test(last)) || source.originOf(hole) === 'path.sep';
}

/** What cannot be followed counts as input, unless it is the same for every call, as a setting is. */
function mayBeInput(site: Site, hole: ts.Node): boolean {
  const kinds = site.originsOf(hole).map(({ kind }) => kind);
  return kinds.includes('input') || (kinds.includes('unknown') && !isSetting(site, hole));
}

function isSetting(site: Site, node: ts.Node, depth: number = 0): boolean {
  const { source } = site;
  return source.all(ts.isIdentifier, node).every((id) => {
    if (ts.isPropertyAccessExpression(id.parent) && id.parent.name === id) return true;
    const declaration = source.declarationOf(id);
    if (declaration === undefined) return true;
    if (!functionAround(declaration)) return !source.usesOf(declaration).some(isWritten);
    const constant = source.constantOf(id);
    return constant !== undefined && depth < 5 && isSetting(site, constant.initializer, depth + 1);
  });
}

/** Declines input that is not all that some caller puts there, or a place that no guard may confine. */
function assertConfinable(site: Site, hole: ts.Node): void {
  const origins = site.originsOf(hole);
  const isUnsure = origins.some(({ kind }) => kind === 'unknown');
  if (
    ts.isSpreadElement(hole) ||
    origins.some(({ kind, behind }) => kind === 'input' && behind) ||
    (isUnsure && isJoinedEarlier(site, hole))
  ) {
    decline(`${quoted(hole)} may bring a fixed folder of its own`);
  }
  const isElsewhere = origins.some(
    ({ text = '', behind, library = '', node }) =>
      CLIMBS.test(text) ||
      (!behind && /^([/\\]|\w:)./.test(text) && !/\.\w+$/.test(text)) ||
      /^(__dirname|__filename|os|process)$/.test(library) ||
      ts.isMetaProperty(node),
  );
  if (isElsewhere) decline(`${quoted(hole)} may name another folder on purpose`);
}

/** Whether the finding's own way adds text to the input in some function before that of `hole`. */
function isJoinedEarlier(site: Site, hole: ts.Node): boolean {
  const traced = tracedNodes(site);
  const arrival = traced.findIndex((one) => encloses(functionAround(one) ?? one, hole));
  return traced.slice(0, Math.max(arrival, 0)).some((one) => {
    const taker = callTaking(one);
    const isPart = ts.isTemplateSpan(one.parent) || isSum(one.parent) || (taker && isBuilt(taker));
    return isPart || isBuilt(sourceOf(one).valueOf(one));
  });
}
