import type { LineMap } from '@bug-hunter/contracts';
import type { Node } from 'web-tree-sitter';
import { mayHold } from '../go/shapes.js';
import type { Syntax } from '../go/syntax.js';
import { constantOf, hasEffect, pathOf, search, termsOf } from '../javascript/patterns/shapes.js';
import type { Walk } from '../javascript/patterns/walk.js';
import { Kind, ts } from '../javascript/typescript.js';
import { isPure, repeated } from '../python/shapes.js';
import { field, fields } from '../python/syntax.js';
import { quoteCode as quote } from '../quote-code.js';
import { goForm, pythonForm, type Found, type SyntaxRule } from './rule.js';

export const duplicateBranch: SyntaxRule = {
  id: 'duplicate-branch',
  title: 'Repeated test or case',
  description:
    'An `else if` or a `case` repeats an earlier one with a different body, so it is never ' +
    'chosen.',
  help: 'Correct the repeated test, or remove the dead branch.',
  severity: 'Medium',
  category: 'logic',
  cwe: 'CWE-561',
  limits: 'Tests are compared as text, and those that call a function are skipped.',
  example: {
    buggy: `export function sign(n) {
  if (n > 0) return 1;
  else if (n > 0) return -1;
  return 0;
}`,
    fixed: `export function sign(n) {
  if (n > 0) return 1;
  else if (n < 0) return -1;
  return 0;
}`,
  },
  alsoFor: {
    python: pythonForm(
      'Correct the repeated test, or remove the dead branch.',
      `def sign(n):\n    if n > 0:\n        return 1\n    elif n > 0:\n        return -1\n    return 0`,
      'elif n >',
      'elif n <',
    ),
    go: goForm(
      'Correct the repeated test, or remove the dead branch.',
      `func Sign(n int) int {\n\tif n > 0 {\n\t\treturn 1\n\t} else if n > 0 {\n\t\treturn -1\n\t}\n\treturn 0\n}`,
      'else if n >',
      'else if n <',
    ),
  },
  tier: 'shown',
  note: 'this branch is never chosen',
  restsOnEqualText: true,
  javascript: { IfStatement: duplicateCondition, CaseBlock: duplicateCase },
  python: { if_statement: inPython },
  go: { if_statement: inGoChain, expression_switch_statement: inGoSwitch },
};

function duplicateCondition(node: ts.IfStatement, walk: Walk): void {
  const { parent } = walk;
  if (node.elseStatement?.kind !== Kind.IfStatement) return;
  if (ts.isIfStatement(parent) && parent.elseStatement === node) return;
  const failed = new Map<string, ts.Statement>();
  for (let at: ts.Statement | undefined = node; at && ts.isIfStatement(at); at = at.elseStatement) {
    if (search(at.expression, hasEffect)) {
      failed.clear();
      continue;
    }
    const terms = termsOf(at.expression, ['||']).map((term) => walk.text(term));
    const taken = terms.every((term) => failed.has(term)) && failed.get(terms[0] ?? '');
    if (taken && walk.text(taken) !== walk.text(at.thenStatement)) {
      walk.report(
        at.expression,
        `An earlier branch already tests ${walk.quote(at.expression)}.`,
        'When the test holds the earlier branch runs, and this one never does',
      );
    }
    for (const term of terms) failed.set(term, at.thenStatement);
  }
}

function duplicateCase({ clauses }: ts.CaseBlock, walk: Walk): void {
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
          label,
          `An earlier case already handles ${walk.quote(label)}.`,
          `The value ${walk.quote(label)} goes to the earlier case, and never to this one`,
        );
      }
    }
    labels = [];
  }
}

function inPython(node: Node, lines: LineMap): Found | undefined {
  if (field(node, 'alternative')?.type !== 'elif_clause') return undefined;
  const branches = [node, ...fields(node, 'alternative')];
  const testOf = (branch: Node): string | undefined => field(branch, 'condition')?.text;
  const [later, earlier] = repeated(branches, testOf, 'consequence') ?? [];
  const at = later && field(later, 'condition');
  if (!at || !earlier || !isPure(at) || /^(?:0|False)$/.test(at.text)) return undefined;
  return {
    at,
    claim: `The test ${quote(at.text)} repeats an earlier one, so its branch is never chosen.`,
    trigger: `Whenever it holds, the branch on line ${lines.position(earlier.startIndex).line} runs instead`,
  };
}

/** Each branch is a test and a body. */
function repeatedInGo(branches: readonly (Syntax | undefined)[][]): Found<Syntax> | undefined {
  const bodies = new Map<string, Syntax | undefined>();
  const hasEffect = ({ type, operator }: Syntax): boolean =>
    type === 'call_expression' || operator === '<-';
  for (const [at, body] of branches) {
    if (!at || mayHold(at, hasEffect)) bodies.clear();
    else if (!bodies.has(at.text)) bodies.set(at.text, body);
    else if (at.text !== 'false' && bodies.get(at.text)?.text !== body?.text) {
      return {
        at,
        claim: `The test ${quote(at.text)} repeats an earlier one, so its branch is never chosen.`,
        trigger: 'When the test holds the earlier branch runs, and this one never does',
      };
    }
  }
  return undefined;
}

function inGoChain(node: Syntax): Found<Syntax> | undefined {
  if (node.role === 'alternative' || node.parts.at(-1)?.type !== 'if_statement') return undefined;
  const branches: (Syntax | undefined)[][] = [];
  for (let at: Syntax | undefined = node; at; at = at.field('alternative')) {
    // What an initializer declares is new to the tests after it.
    if (at.field('initializer')) branches.push([]);
    branches.push([at.field('condition'), at.field('consequence')]);
  }
  return repeatedInGo(branches);
}

/** The compiler refuses only a repeated constant. */
function inGoSwitch(node: Syntax): Found<Syntax> | undefined {
  return node.field('value')
    ? undefined
    : repeatedInGo(node.parts.map((clause) => [clause.field('value'), clause.parts[1]]));
}
