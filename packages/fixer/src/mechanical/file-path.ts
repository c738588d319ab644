import { ts } from 'ts-morph';
import { assertMayThrow, callAround, decline, insert, type Repair, type Site } from './site.js';
import { bare, type Source } from './source-file.js';
import { Style } from './style.js';
import { partsOf, type Part } from './text-parts.js';

const JOIN = /^path\.(join|resolve)$/;

/** A path that starts with a fixed folder is checked to stay inside it. */
export function fixFilePath(site: Site): Repair {
  const { source, node } = site;
  const call = callAround(node);
  const style = new Style(source);
  const folder = folderOf(source, style, source.valueOf(node), node);
  assertMayThrow(site, call);
  const path = style.builtIn(source.tree.endOfFileToken, 'path');
  const helper = style.helper('insideFolder', call, (name) => insideFolder(name, path.name));
  return {
    edits: [
      insert(node.getStart(), `${helper.name}(${folder}, `),
      insert(node.end, ')'),
      ...path.edits,
      ...helper.edits,
    ],
    summary: 'Throws for a path that leads out of its folder.',
  };
}

function insideFolder(name: string, path: string): string {
  return `function ${name}(folder«: string», file«: string»)«: string» {
  const way = ${path}.relative(folder, file);
  if (way === '..' || way.startsWith('..' + ${path}.sep) || ${path}.isAbsolute(way)) {
    throw new Error('The path leads out of its folder');
  }
  return file;
}`;
}

/** Code that gives the fixed folder with which `value` starts, as it can be written at `at`. */
function folderOf(source: Source, style: Style, value: ts.Node, at: ts.Node): string {
  const fixed = (part: Part): boolean => typeof part === 'string' || isFixed(source, part, at);
  const none = (): never => decline('the path does not start with a fixed folder');
  if (ts.isCallExpression(value) && JOIN.test(source.originOf(value.expression) ?? '')) {
    const count = value.arguments.findIndex((argument) => !fixed(argument));
    const head = value.arguments.slice(0, Math.max(0, count)).map((argument) => argument.getText());
    const tail = value.arguments.slice(count).flatMap(partsOf);
    if (head.length === 0 || !isFixed(source, value.expression, at)) none();
    if (tail.some((part) => typeof part === 'string' && part.includes('..'))) none();
    // In join(root, 'public/' + name), the folder is more than root.
    if (typeof tail[0] === 'string' && /\w.*[/\\]/.test(tail[0]))
      head.push(style.string(tail[0].replace(/[^/\\]*$/, '')));
    return head.length === 1 ? head.join() : `${value.expression.getText()}(${head.join(', ')})`;
  }
  const parts = partsOf(value);
  const head = parts.slice(
    0,
    Math.max(
      0,
      parts.findIndex((part) => !fixed(part)),
    ),
  );
  const last = head.at(-1);
  if (typeof last !== 'string' || !last.endsWith('/') || head.join() === '/') none();
  return style.text(head);
}

/** Whether an expression has one value for the whole run, and means the same at `at`. */
function isFixed(source: Source, node: ts.Node, at: ts.Node): boolean {
  const value = bare(node);
  const fixed = (inner: Part): boolean => typeof inner === 'string' || isFixed(source, inner, at);
  if (ts.isStringLiteralLike(value)) return value.text !== '' && value.text !== '/';
  if (ts.isPropertyAccessExpression(value)) return fixed(value.expression);
  if (ts.isCallExpression(value)) {
    const pure =
      value.expression.getText() === 'process.cwd' ||
      JOIN.test(source.originOf(value.expression) ?? '');
    return pure && fixed(value.expression) && value.arguments.every(fixed);
  }
  if (!ts.isIdentifier(value)) return partsOf(value)[0] !== value && partsOf(value).every(fixed);
  const found = source.declarationOf(value);
  if (found !== source.lookUp(value.text, at)) return false;
  if (found === undefined) return ['__dirname', 'process'].includes(value.text);
  const constant = source.constantOf(value);
  if (ts.findAncestor(found, ts.isFunctionLike))
    return constant !== undefined && constant.end <= value.pos && fixed(constant.initializer);
  return constant !== undefined || !ts.isVariableDeclaration(found);
}
