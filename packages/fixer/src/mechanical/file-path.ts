import { ts } from 'ts-morph';
import type { Edit } from '../edits.js';
import { bare, sourceOf } from '../program/source-file.js';
import { callTaking, encloses, functionAround } from '../program/syntax.js';
import { insideHelper, mendFolderCheck } from './folder-check.js';
import { guard } from './guard.js';
import { builtPath, inputsOf, isBuilt, type BuiltPath } from './path-inputs.js';
import { decline, isRepeatable, isSteady, replace, tracedNodes } from './site.js';
import type { Repair, Site } from './site.js';
import { Style } from './style.js';
import { holesOf, type Part } from './text-parts.js';

/** Each input of a path is checked to stay inside the whole folder that is named before it. */
export function fixFilePath(site: Site): Repair {
  if (site.finding.claim.includes('lacks the separator')) return mendFolderCheck(site);
  // A function that is given the whole path cannot know its folder, but the caller that built it does.
  const node =
    tracedNodes(site)
      .map(withoutDirname)
      .findLast((one) => isBuilt(sourceOf(one).valueOf(one))) ?? site.node;
  const source = sourceOf(node);
  return {
    file: source.path,
    edits: confine({ ...site, source }, node),
    summary: 'Refuses a path that leads out of its folder.',
  };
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
  if (folders.length + pieces.length === 0) return earlier;

  const constant = declarationOf(site, node, value);
  const holes = holesOf(built.segments.flat());
  const twice = constant || folders.length === 0 ? [...holes.slice(0, -1), ...pieces] : [value];
  if (!(folders.length > 0 ? twice : pieces).every((one) => isRepeatable(site, one)))
    decline('the path is made by a call that may do more');
  const places = constant ? [] : repetitionsOf(site, node, holes);
  const [first = node] = places;
  const isNamed = constant === undefined && folders.length > 0;
  const file = constant?.name.getText() ?? (isNamed ? style.freshName('file', first) : '');
  const inside = folders.length > 0 ? insideHelper(node) : undefined;
  const slash = pieces.length > 0 ? style.helper('hasSlash', node, hasSlash) : undefined;
  const codes = folders.map((folder) => folderCode(style, built, folder));
  const edits = guard(site, {
    at: constant?.initializer ?? first,
    after: constant !== undefined,
    setUp: isNamed ? `const ${file} = ${value.getText()}${style.code(';')}` : undefined,
    test: [
      ...pieces.map((piece) => `${slash?.name}(${piece.getText()})`),
      ...codes.map((folder, at) => `!${inside?.name}(${folder}, ${codes[at + 1] ?? file})`),
    ].join(' || '),
    message: 'The path leads out of its folder',
    uses: constant ? source.usesOf(constant) : places,
  });
  return [
    ...earlier,
    ...edits,
    ...(isNamed ? places.map((place) => replace(place, file)) : []),
    ...(inside?.edits ?? []),
    ...(slash?.edits ?? []),
  ];
}

function folderCode(style: Style, { joiner }: BuiltPath, folder: readonly Part[][]): string {
  const texts = folder.map((segment) => {
    const [only] = segment;
    return joiner && segment.length === 1 && typeof only === 'object'
      ? only.getText()
      : style.text(segment);
  });
  return joiner && texts.length > 1
    ? `${joiner.expression.getText()}(${texts.join(', ')})`
    : texts.join();
}

function hasSlash(name: string): string {
  return `function ${name}(value«: unknown»)«: boolean» {
  return /[\\\\/]/.test(String(value));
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
  if (bare(node) === value) return undefined;
  const constant = ts.findAncestor(value, ts.isVariableDeclaration);
  return constant && functionAround(constant) && source.constantOf(constant.name)
    ? constant
    : decline('the path is not built in one place here');
}
