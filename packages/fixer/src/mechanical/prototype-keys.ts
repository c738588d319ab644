import { ts } from 'ts-morph';
import type { Edit } from '../edits.js';
import { assertMayThrow, decline, insert, type Repair, type Site } from './site.js';
import type { Source } from './source-file.js';
import { Style } from './style.js';

const KEYS_OF_OBJECT = /^Object\.(keys|entries|getOwnPropertyNames)\(/;

/** A merge passes over the keys that lead to a prototype. A walk along a path throws for them. */
export function fixPrototypeKeys(site: Site): Repair {
  const { finding, source } = site;
  const descents = (finding.trace ?? [])
    .filter(({ role, location }) => role === 'step' && location.file === source.path)
    .flatMap(({ location }) => source.nodeAt(location) ?? [])
    .filter(ts.isElementAccessExpression);
  const [descent] = descents;
  const key = descent?.argumentExpression;
  if (
    !descent ||
    !key ||
    !ts.isIdentifier(key) ||
    descents.some((one) => one.argumentExpression.getText() !== key.text)
  ) {
    decline('the key that leads to the prototype is not one variable of this file');
  }
  const declaration = source.declarationOf(key) ?? decline(`\`${key.text}\` is not declared here`);
  const style = new Style(source);
  const test = (name: string): string =>
    ['__proto__', 'constructor', 'prototype'].map((one) => `${name} === '${one}'`).join(' || ');

  const merge = mergeAround(source, declaration, descent);
  if (merge) {
    const guard = style.code(`if (${test(key.text)}) ${merge.skip};`);
    return {
      edits: [before(style, merge.first, guard)],
      summary: 'Skips the keys __proto__, constructor and prototype.',
    };
  }
  // Throwing suits only a path: an object that is merged may well have a field named `constructor`.
  const cursor = descent.expression.getText();
  const walks = descents.some((one) =>
    ts.findAncestor(
      one,
      (above) =>
        ts.isBinaryExpression(above) &&
        above.operatorToken.getText() === '=' &&
        above.left.getText() === cursor,
    ),
  );
  if (!walks)
    decline('the code is neither a loop over the keys of an object nor a walk along a path');
  const statement = ts.findAncestor(descent, (one) =>
    ts.isFunctionLike(one) ? 'quit' : ts.isBlock(one.parent),
  );
  const changed =
    statement &&
    source
      .usesOf(declaration)
      .some(
        (use) =>
          use.pos >= statement.pos &&
          use.end <= descent.pos &&
          ts.isBinaryExpression(use.parent) &&
          use.parent.left === use &&
          use.parent.operatorToken.getText() === '=',
      );
  if (!statement || changed || declaration.end > statement.pos)
    decline('no guard fits between where the key is set and where it is used');
  assertMayThrow(site, statement);
  // Before every use in the block, since an earlier statement may create the field.
  const first = (statement.parent as ts.Block).statements.find(
    (one) =>
      one.pos >= declaration.end &&
      source
        .all(ts.isElementAccessExpression, one)
        .some((access) => access.getText() === descent.getText()),
  );
  if (
    first !== statement &&
    !source.constantOf(key) &&
    !ts.isIterationStatement(declaration.parent.parent, false) &&
    !ts.isParameter(declaration)
  ) {
    decline('the key may change between its uses');
  }
  // An array such as ['__proto__'] becomes that key too.
  const guard = style.code(
    `if (['__proto__', 'constructor', 'prototype'].includes(String(${key.text}))) throw new Error('The key leads to a prototype');`,
  );
  return {
    edits: [before(style, first, guard)],
    summary: 'Throws for the keys __proto__, constructor and prototype.',
  };
}

function before(style: Style, statement: ts.Node | undefined, code: string): Edit {
  if (
    !statement ||
    !/\n/.test(statement.getFullText().slice(0, statement.getLeadingTriviaWidth()))
  ) {
    decline('the block is written on one line');
  }
  if (!code.endsWith(';') && /^[([`]/.test(statement.getText()))
    decline('the next line would join the guard');
  return insert(style.lineEnd(statement.pos), style.newline + style.indentOf(statement) + code);
}

interface Merge {
  /** The first statement that the guard must precede. */
  first: ts.Statement | undefined;
  skip: 'continue' | 'return';
}

/** The innermost loop or callback around `descent`, if it runs once for each key of an object. */
function mergeAround(source: Source, declaration: ts.Node, descent: ts.Node): Merge | undefined {
  const listsKeys = (list: ts.Node): boolean => KEYS_OF_OBJECT.test(source.valueOf(list).getText());
  const within = (node: ts.Node): boolean =>
    node.pos <= declaration.pos && declaration.end <= node.end;
  const startOf = (body: ts.Node, skip: Merge['skip']): Merge =>
    ts.isBlock(body)
      ? { first: body.statements.find(({ pos }) => pos >= declaration.end), skip }
      : decline('the loop has no block');

  const owner = ts.findAncestor(
    descent,
    (one) => ts.isIterationStatement(one, false) || ts.isFunctionLike(one),
  );
  if (owner === undefined) return undefined;
  if (ts.isForInStatement(owner) || (ts.isForOfStatement(owner) && listsKeys(owner.expression))) {
    const { initializer } = owner;
    const isKey = ts.isIdentifier(initializer)
      ? source.declarationOf(initializer) === declaration
      : within(initializer);
    return isKey ? startOf(owner.statement, 'continue') : undefined;
  }
  if (ts.isForStatement(owner) && ts.isVariableDeclaration(declaration)) {
    const { initializer, parent } = declaration;
    const isKey =
      initializer && ts.isElementAccessExpression(initializer) && listsKeys(initializer.expression);
    return isKey && owner.incrementor && parent.parent.parent === owner.statement
      ? startOf(owner.statement, 'continue')
      : undefined;
  }
  if (!ts.isArrowFunction(owner) && !ts.isFunctionExpression(owner)) return undefined;
  const callee = ts.isCallExpression(owner.parent) ? owner.parent.expression : undefined;
  const isEach =
    callee &&
    ts.isPropertyAccessExpression(callee) &&
    callee.name.text === 'forEach' &&
    listsKeys(callee.expression);
  return isEach && owner.parameters[0] && within(owner.parameters[0])
    ? startOf(owner.body, 'return')
    : undefined;
}
