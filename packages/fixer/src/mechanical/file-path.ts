import { ts } from 'ts-morph';
import { applyEdits, type Edit } from '../edits.js';
import { bare, sourceOf, wrapped } from '../program/source-file.js';
import { callTaking, calledName, encloses, functionAround } from '../program/syntax.js';
import { insideHelper, mendFolderCheck } from './folder-check.js';
import { guard } from './guard.js';
import { builtPath, inputsOf, isBuilt, type BuiltPath } from './path-inputs.js';
import { decline, isRepeatable, isSteady, replace, tracedNodes } from './site.js';
import type { Repair, Site } from './site.js';
import { Style } from './style.js';
import { holesOf, isSum, type Part } from './text-parts.js';

const REMOVES = /^(rm|rmdir|remove|emptyDir)(Sync)?$/;
const TAKES_GLOBS = /^(rimraf|del|glob|globby|fg)(\.?[sS]ync|Async)?$/;

/** Each input of a path is checked to stay inside the whole folder that is named before it. */
export function fixFilePath(site: Site): Repair {
  if (site.finding.claim.includes('lacks the separator')) return mendFolderCheck(site);
  if (TAKES_GLOBS.test(callTaking(site.node)?.expression.getText() ?? ''))
    decline('the call may read the path as a glob, which names other files too');
  // A function that is given the whole path cannot know its folder, but the code that built it does.
  const node =
    tracedNodes(site)
      .map((one) => pathAround(withoutDirname(one)))
      .findLast((one) => isBuilt(sourceOf(one).valueOf(one))) ?? site.node;
  const source = sourceOf(node);
  return {
    file: source.path,
    edits: confine({ ...site, source }, node),
    summary: 'Keeps the path from leading out of its folder.',
  };
}

/** The largest expression that builds a path from `node`. */
function pathAround(node: ts.Node): ts.Node {
  const { parent } = wrapped(node);
  if (ts.isTemplateSpan(parent)) return pathAround(parent.parent);
  const joins = isSum(parent) || (callTaking(node) && isBuilt(parent));
  return joins ? pathAround(parent) : node;
}

function withoutDirname(node: ts.Node): ts.Node {
  const source = sourceOf(node);
  const value = source.valueOf(node);
  const isDirname =
    ts.isCallExpression(value) && source.originOf(value.expression) === 'path.dirname';
  return (isDirname && value.arguments[0]) || node;
}

function confine(site: Site, node: ts.Node): Edit[] {
  const { source } = site;
  const style = new Style(source);
  const value = source.valueOf(node);
  const built = builtPath(value);
  const { folders, pieces, base } = inputsOf(site, built);
  const earlier = base ? confine(site, base) : [];
  const flatten = pieces[0] && style.helper('withoutSlashes', node, withoutSlashes);
  const flat = pieces.map((piece) => replace(piece, `${flatten?.name}(${piece.getText()})`));
  const shared = [...earlier, ...(flatten?.edits ?? [])];
  if (folders.length === 0) return [...shared, ...flat];

  // The guard repeats parts of the path, and they must be the same there.
  const code = (one: ts.Node): string => {
    const within = flat.filter(({ start, end }) => start >= one.getStart() && end <= one.end);
    const edited = applyEdits(source.text.slice(0, one.end), within);
    return edited.slice(one.getStart());
  };
  const constant = declarationOf(site, node, value);
  const holes = holesOf(built.segments.flat());
  if (!(constant ? holesOf(folders.flat(2)) : [value]).every((one) => isRepeatable(site, one)))
    decline('the path is made by a call that may do more');
  const places = constant ? source.usesOf(constant) : repetitionsOf(site, node, holes);
  const [first = node] = places;
  const file = constant?.name.getText() ?? style.freshName('file', first);
  const inside = insideHelper(node);
  const codes = folders.map((folder) => folderCode(style, built, folder, code));
  const removal = callTaking(site.node);
  const emptiesFolder = REMOVES.test(removal ? calledName(removal) : '');
  const edits = guard(site, {
    at: constant?.initializer ?? first,
    after: constant !== undefined,
    setUp: constant ? undefined : `const ${file} = ${code(value)}${style.code(';')}`,
    test: [
      ...codes.map((folder, at) => `!${inside.name}(${folder}, ${codes[at + 1] ?? file})`),
      // With `.` for a name, the whole folder would go.
      ...(emptiesFolder ? [`${inside.name}(${file}, ${codes.at(-1)})`] : []),
    ],
    message: 'The path leads out of its folder',
    uses: places,
  });
  const uses = constant ? flat : places.map((place) => replace(place, file));
  return [...shared, ...edits, ...uses, ...inside.edits];
}

function folderCode(
  style: Style,
  { joiner }: BuiltPath,
  folder: readonly Part[][],
  code: (hole: ts.Node) => string,
): string {
  const texts = folder.map((segment) => {
    const [only] = segment;
    return joiner && segment.length === 1 && typeof only === 'object'
      ? code(only)
      : style.text(segment, code);
  });
  return joiner && texts.length > 1
    ? `${joiner.expression.getText()}(${texts.join(', ')})`
    : texts.join();
}

/** A part of a name has none, so this changes no path that worked, and needs no refusal. */
function withoutSlashes(name: string): string {
  return `function ${name}(value«: unknown»)«: string» {
  return String(value).replace(/[\\\\/]/g, '_');
}`;
}

/** The arguments that build the same path as `node` and can share its guard, in their order. */
function repetitionsOf({ source }: Site, node: ts.Node, holes: readonly ts.Node[]): ts.Node[] {
  const fn = functionAround(node);
  if (!callTaking(node)) decline('the value is not the argument of a call');
  const isTwin = (one: ts.Node): one is ts.Node =>
    one.kind === node.kind &&
    one.getText() === node.getText() &&
    functionAround(one) === fn &&
    callTaking(one) !== undefined &&
    holes.every((hole) => isSteady(hole, one));
  const twins = fn ? source.all(isTwin, fn) : [];
  const blockOf = (one: ts.Node): ts.Node => {
    const statement = ts.findAncestor(one, ts.isStatement) ?? one;
    return ts.isBlock(statement.parent) ? statement.parent : statement;
  };
  const first = twins.find((one) => one.pos <= node.pos && encloses(blockOf(one), node));
  return first && twins.includes(node)
    ? twins.filter((one) => one.pos >= first.pos && encloses(blockOf(first), one))
    : [node];
}

/** The constant that `node` names, and whose value is built by `value`. */
function declarationOf(
  { source }: Site,
  node: ts.Node,
  value: ts.Node,
): ts.VariableDeclaration | undefined {
  if (bare(node) === value && !ts.isVariableDeclaration(wrapped(node).parent)) return undefined;
  const constant = ts.findAncestor(value, ts.isVariableDeclaration);
  return constant && functionAround(constant) && source.constantOf(constant.name)
    ? constant
    : decline('the path is not built in one place here');
}
