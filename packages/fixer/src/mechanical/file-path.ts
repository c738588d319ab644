import { ts } from 'ts-morph';
import { bare, type Source } from '../program/source-file.js';
import { functionAround } from '../program/syntax.js';
import { guard } from './guard.js';
import {
  callAround,
  decline,
  isRepeatable,
  quoted,
  replace,
  type Repair,
  type Site,
} from './site.js';
import { Style } from './style.js';
import { holesOf, merged, partsOf, type Part } from './text-parts.js';

const JOIN = /^path(\.posix)?\.(join|resolve)$/;
const CLIMBS = /(^|[/\\])\.\.([/\\]|$)/;

/** Each input of a path is checked to stay inside the whole folder that is named before it. */
export function fixFilePath(site: Site): Repair {
  const { source, node } = site;
  callAround(node);
  const style = new Style(source);
  const value = source.valueOf(node);
  const joiner =
    ts.isCallExpression(value) && JOIN.test(source.originOf(value.expression) ?? '')
      ? value
      : undefined;
  const segments = joiner ? joiner.arguments.map(partsOf) : [partsOf(value)];
  const folders = foldersOf(site, segments).map((folder) => {
    const texts = folder.map((segment) => {
      const [only] = segment;
      return joiner && segment.length === 1 && typeof only === 'object'
        ? only.getText()
        : style.text(segment);
    });
    return joiner && texts.length > 1
      ? `${joiner.expression.getText()}(${texts.join(', ')})`
      : texts.join();
  });

  const constant = declarationOf(source, node, value);
  const file = constant?.name.getText() ?? style.freshName('file', node);
  const once = constant ? holesOf(segments.flat()).slice(0, -1) : [value];
  if (!once.every((one) => isRepeatable(site, one)))
    decline('the path is made by a call that may do more');
  const path = style.builtIn(source.tree.endOfFileToken, 'path');
  const helper = style.helper('isInside', node, (name) => isInside(name, path.name));
  const edits = guard(site, {
    at: constant?.initializer ?? node,
    after: constant !== undefined,
    setUp: constant ? undefined : `const ${file} = ${value.getText()}${style.code(';')}`,
    test: folders
      .map((folder, at) => `!${helper.name}(${folder}, ${folders[at + 1] ?? file})`)
      .join(' || '),
    message: 'The path leads out of its folder',
  });
  return {
    edits: [...edits, ...(constant ? [] : [replace(node, file)]), ...path.edits, ...helper.edits],
    summary: 'Refuses a path that leads out of its folder.',
  };
}

function isInside(name: string, path: string): string {
  return `function ${name}(folder«: string», file«: string»)«: boolean» {
  const way = ${path}.relative(folder, file);
  return way !== '..' && !way.startsWith('..' + ${path}.sep) && !${path}.isAbsolute(way);
}`;
}

/** The constant that `node` names, and whose value is built by `value`. */
function declarationOf(
  source: Source,
  node: ts.Node,
  value: ts.Node,
): ts.VariableDeclaration | undefined {
  if (bare(node) === value) return undefined;
  const constant = ts.findAncestor(value, ts.isVariableDeclaration);
  return constant && functionAround(constant) && source.constantOf(constant.name)
    ? constant
    : decline('the path is not built in one place here');
}

/** For each input, the segments of the folder that stands before it. */
function foldersOf(site: Site, segments: readonly Part[][]): Part[][][] {
  const folders: Part[][][] = [];
  for (const [index, segment] of segments.entries()) {
    for (const [at, part] of segment.entries()) {
      if (typeof part === 'string') {
        if (folders.length > 0 && CLIMBS.test(part)) decline('the path climbs on purpose');
        continue;
      }
      if (!holdsInput(site, part)) continue;
      const lead = merged(segment.slice(0, at));
      const last = lead.at(-1);
      const endsFolder =
        last === undefined ||
        (typeof last === 'string' ? /[/\\]$/.test(last) : endsWithSlash(site, last));
      // The extension in `${name}.${type}` can climb no further than the name could.
      const continues =
        at > 1 &&
        folders.length > 0 &&
        last === '.' &&
        typeof segment[at - 2] === 'object' &&
        holdsInput(site, segment[at - 2] as ts.Node);
      if (continues) continue;
      const folder = [...segments.slice(0, index), ...(lead.length > 0 ? [lead] : [])];
      if (
        !endsFolder ||
        folder.flat().every((one) => typeof one === 'string' && /^[/\\]*$/.test(one))
      ) {
        decline('the input does not follow a fixed folder');
      }
      folders.push(folder);
    }
  }
  return folders.length > 0 ? folders : decline('the input does not follow a fixed folder');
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

/** Declines input that is not all that some caller puts there, or a place that no guard may confine. */
function holdsInput(site: Site, hole: ts.Node): boolean {
  const origins = site.originsOf(hole);
  if (origins.some(({ kind }) => kind === 'unknown'))
    decline(`it is not certain what ${quoted(hole)} holds`);
  if (!origins.some(({ kind }) => kind === 'input')) return false;
  if (ts.isSpreadElement(hole) || origins.some(({ kind, behind }) => kind === 'input' && behind)) {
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
  return true;
}
