import { ts } from 'ts-morph';
import type { Edit } from '../edits.js';
import { isWritten, type Source } from '../program/source-file.js';
import { guard } from './guard.js';
import { decline, insert, isPlainRead, type Repair, type Site } from './site.js';
import { Style } from './style.js';

const KEYS_OF_OBJECT = /^Object\.(keys|entries|getOwnPropertyNames)\(/;

/**
 * A merge is kept out of shared objects, and a walk along a path refuses a key that leads to one.
 * Data may well have a field named `constructor` or `prototype`, so the name alone decides nothing.
 */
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
  if (!isPlainRead(descent.expression)) decline('the object is not one variable of this file');
  const cursor = descent.expression.getText();

  const merge = mergeAround(source, declaration, descent);
  if (merge) {
    const first = merge.first ?? decline('the loop has no block');
    const root = source.all(ts.isIdentifier, descent.expression)[0];
    const owner = root && source.declarationOf(root);
    const isSettled =
      !owner ||
      (owner.end <= first.pos &&
        !source
          .usesOf(owner)
          .some((use) => use.pos >= first.pos && use.end <= first.parent.end && isWritten(use)));
    if (!isSettled) decline('the object changes inside the loop');
    const value =
      incoming(source, declaration, first.parent, cursor) ??
      decline('it is not certain what is merged');
    const [name, field] = [key.text, descent.getText()];
    const lines = [
      `if (${name} === '__proto__' || (${name} === 'prototype' && typeof ${cursor} === 'function')) ${merge.skip};`,
      `if (typeof ${field} === 'function' && typeof ${value} === 'object' && !Object.prototype.hasOwnProperty.call(${cursor}, ${name})) ${field} = {};`,
    ];
    return {
      edits: lines.map((line) => before(style, first, style.code(line))),
      summary: 'Skips __proto__, and merges into nothing that is inherited.',
    };
  }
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
  const helper = style.helper('leadsToShared', descent, leadsToShared);
  const test = `${helper.name}(${cursor}, ${key.text})`;
  const at = first ?? statement;
  const moved = source
    .all(ts.isIdentifier, at)
    .some((id) => id.text === cursor && isWritten(id) && id.parent.end <= descent.pos);
  if (moved) decline('no guard fits between where the key is set and where it is used');
  return {
    edits: [
      ...guard(site, {
        at: at.getFirstToken() ?? at,
        test,
        message: 'The key leads to a prototype',
      }),
      ...helper.edits,
    ],
    summary: 'Refuses a key that leads to a prototype.',
  };
}

/** An array such as `['__proto__']` becomes that key too. What an object inherits, all objects share. */
function leadsToShared(name: string): string {
  return `function ${name}(object«: object», key«: unknown»)«: boolean» {
  const name = String(key);
  if (name === '__proto__' || (name === 'prototype' && typeof object === 'function')) return true;
  const isInherited = !Object.prototype.hasOwnProperty.call(Object(object), name);
  return isInherited && (name === 'constructor' || typeof Object(object)[name] === 'function');
}`;
}

/** Code for the value that a merge is about to take in, as it can be written at the start of `body`. */
function incoming(
  source: Source,
  key: ts.Declaration,
  body: ts.Node,
  cursor: string,
): string | undefined {
  if (ts.isBindingElement(key)) {
    const value = key.parent.elements[1];
    return value && ts.isBindingElement(value) && ts.isIdentifier(value.name)
      ? value.name.text
      : undefined;
  }
  const reads = source
    .usesOf(key)
    .map(({ parent }) => parent)
    .filter(ts.isElementAccessExpression)
    .filter(
      (read) =>
        read.pos >= body.pos &&
        read.end <= body.end &&
        read.expression.getText() !== cursor &&
        !isWritten(read),
    );
  const [read] = reads;
  const root = read && source.all(ts.isIdentifier, read)[0];
  const isOutside = root && (source.declarationOf(root)?.pos ?? 0) < body.pos;
  return isOutside &&
    isPlainRead(read.expression) &&
    reads.every((one) => one.getText() === read.getText())
    ? read.getText()
    : undefined;
}

function before(style: Style, statement: ts.Node, code: string): Edit {
  if (!/\n/.test(statement.getFullText().slice(0, statement.getLeadingTriviaWidth()))) {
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
