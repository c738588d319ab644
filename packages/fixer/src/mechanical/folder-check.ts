import { ts } from 'ts-morph';
import { bare, sourceOf, wrapped } from '../program/source-file.js';
import { calledName, encloses, receiverOf } from '../program/syntax.js';
import { decline, replace, tracedNodes, type Repair, type Site } from './site.js';
import { Style, type Binding } from './style.js';
import { partsOf } from './text-parts.js';

const NORMALISES = /^path(\.posix)?\.(join|resolve|normalize)$/;

/** The helper that tells whether a file is in a folder, in the file of `at`. */
export function insideHelper(at: ts.Node): Binding {
  const source = sourceOf(at);
  const style = new Style(source);
  const path = style.builtIn(source.tree.endOfFileToken, 'path');
  const { name, edits } = style.helper('isInside', at, (free) => isInside(free, path.name));
  return { name, edits: [...path.edits, ...edits] };
}

function isInside(name: string, path: string): string {
  return `function ${name}(folder«: string», file«: string»)«: boolean» {
  const way = ${path}.relative(folder, file);
  return way !== '..' && !way.startsWith('..' + ${path}.sep) && !${path}.isAbsolute(way);
}`;
}

/** `file.startsWith(folder)` lets `folder-old` pass. The mended check refuses as it did before. */
export function mendFolderCheck(site: Site): Repair {
  const traced = tracedNodes(site);
  const checks = [...new Set(traced.map(sourceOf))]
    .flatMap((source) => source.all(ts.isCallExpression))
    .filter((call) => calledName(call) === 'startsWith' && call.arguments.length === 1)
    .flatMap((call) => {
      const [file, folder] = [receiverOf(call), call.arguments[0]];
      const isOnWay = file && isNormalised(file) && traced.some((one) => areKin(one, file));
      return isOnWay && folder && !endsOpenly(folder) && admits(call, traced)
        ? [{ call, file, folder }]
        : [];
    });
  const [first] = checks;
  if (first === undefined || checks.some(({ call }) => sourceOf(call) !== sourceOf(first.call))) {
    decline('the check of the folder is not a `startsWith` on the path itself, in one file');
  }
  const helper = insideHelper(first.call);
  const mended = checks.map(({ call, file, folder }) =>
    replace(call, `${helper.name}(${folder.getText()}, ${file.getText()})`),
  );
  return {
    file: sourceOf(first.call).path,
    edits: [...mended, ...helper.edits],
    summary:
      "Makes the check of the folder refuse the folders whose names only start like that one's.",
  };
}

/** Whether the path goes on when it passes. A check that refuses what passes must not be narrowed. */
function admits(call: ts.Node, traced: readonly ts.Node[]): boolean {
  const test = ts.findAncestor(call, ts.isStatement);
  if (!test || !ts.isIfStatement(test) || !encloses(test.expression, call)) return false;
  const { parent } = wrapped(call);
  const isNegated =
    ts.isPrefixUnaryExpression(parent) && parent.operator === ts.SyntaxKind.ExclamationToken;
  const isGuarded = (one: ts.Node): boolean =>
    encloses(test.thenStatement, one) ||
    (!isNegated && encloses(test.expression, one) && one.pos >= call.end);
  return traced.some(isGuarded) !== isNegated;
}

function isNormalised(node: ts.Node): boolean {
  const source = sourceOf(node);
  const value = source.valueOf(node);
  return ts.isCallExpression(value) && NORMALISES.test(source.originOf(value.expression) ?? '');
}

/** Whether two expressions name one path, or its folder. */
function areKin(a: ts.Node, b: ts.Node): boolean {
  const root = (node: ts.Node): ts.Node => {
    const source = sourceOf(node);
    const value = source.valueOf(node);
    if (!ts.isCallExpression(value)) return value;
    const [only, more] = value.arguments;
    const keeps = /^path\.(dirname|resolve|normalize)$/.test(
      source.originOf(value.expression) ?? '',
    );
    return keeps && only && !more ? root(only) : value;
  };
  return root(a) === root(b);
}

/** With its separator already, or as the start of a name on purpose. */
function endsOpenly(folder: ts.Node): boolean {
  const source = sourceOf(folder);
  const value = source.valueOf(folder);
  const pieces = isNormalised(value) ? (value as ts.CallExpression).arguments : [value];
  const last = pieces.flatMap(partsOf).at(-1) ?? '';
  if (pieces.length > 1 && typeof last === 'string' && /(^|\/)\.\.?$/.test(last)) return false;
  return typeof last === 'string'
    ? /[/\\_.-]$/.test(last)
    : source.originOf(bare(last)) === 'path.sep';
}
