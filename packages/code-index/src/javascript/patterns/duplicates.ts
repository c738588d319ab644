import { ts } from '../typescript.js';
import { constantOf, hasEffect, pathOf, search, termsOf } from './shapes.js';
import type { Pattern } from './walk.js';

const Kind = ts.SyntaxKind;

export const duplicateCondition: Pattern = {
  kinds: [Kind.IfStatement],
  check(node: ts.IfStatement, walk) {
    const { parent } = walk;
    if (node.elseStatement?.kind !== Kind.IfStatement) return;
    if (ts.isIfStatement(parent) && parent.elseStatement === node) return;
    const failed = new Map<string, ts.Statement>();
    for (
      let at: ts.Statement | undefined = node;
      at && ts.isIfStatement(at);
      at = at.elseStatement
    ) {
      if (search(at.expression, hasEffect)) {
        failed.clear();
        continue;
      }
      const terms = termsOf(at.expression, [Kind.BarBarToken]).map((term) => walk.text(term));
      const taken = terms.every((term) => failed.has(term)) && failed.get(terms[0] ?? '');
      if (taken && walk.text(taken) !== walk.text(at.thenStatement)) {
        walk.report(
          'duplicate-branch',
          at.expression,
          `An earlier branch already tests ${walk.quote(at.expression)}.`,
          'When the test holds the earlier branch runs, and this one never does',
        );
      }
      for (const term of terms) failed.set(term, at.thenStatement);
    }
  },
};

export const duplicateCase: Pattern = {
  kinds: [Kind.CaseBlock],
  check({ clauses }: ts.CaseBlock, walk) {
    const handled = new Map<string, ts.Node>();
    let labels: ts.Expression[] = [];
    for (const clause of clauses) {
      if (ts.isCaseClause(clause)) labels.push(clause.expression);
      if (clause.statements.length === 0) continue;
      const body = (of: ts.Node): string =>
        walk.file.text.slice((of as ts.CaseClause).statements.pos, of.end).trim();
      for (const label of labels) {
        const key = constantOf(label) ?? pathOf(label);
        if (key === undefined) continue;
        const earlier = handled.get(key);
        if (!earlier) handled.set(key, clause);
        else if (earlier !== clause && body(earlier) !== body(clause)) {
          walk.report(
            'duplicate-branch',
            label,
            `An earlier case already handles ${walk.quote(label)}.`,
            `The value ${walk.quote(label)} goes to the earlier case, and never to this one`,
          );
        }
      }
      labels = [];
    }
  },
};

export const duplicateKey: Pattern = {
  kinds: [Kind.ObjectLiteralExpression],
  check({ properties }: ts.ObjectLiteralExpression, walk) {
    // In `({ a: x, a: y } = b)` the braces are a pattern, and both names are filled.
    if (properties.length < 2) return;
    const { parent } = walk;
    if (ts.isBinaryExpression(parent) && properties.end <= parent.left.end) return;
    const seen = new Map<string, ts.Node>();
    for (const property of properties) {
      const { name, kind } = property;
      if (
        !name ||
        name.kind === Kind.ComputedPropertyName ||
        kind === Kind.GetAccessor ||
        kind === Kind.SetAccessor
      )
        continue;
      const earlier = seen.get(name.text);
      seen.set(name.text, property);
      if (!earlier) continue;
      const value = (of: ts.Node): string =>
        walk
          .text(ts.isPropertyAssignment(of) ? of.initializer : of)
          .replace(/\s+/g, '')
          .replaceAll('"', "'");
      if (value(earlier) === value(property)) continue;
      walk.report(
        'duplicate-key',
        name,
        `The key ${walk.quote(name)} is given twice, with different values.`,
        `Reading the key gives this value, and ${walk.quote(earlier)} is lost`,
      );
    }
  },
};
