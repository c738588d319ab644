import type { Join } from '../../ir/control-flow.js';
import { Branch, Op } from '../../ir/module-ir.js';
import { ts } from '../typescript.js';
import { lowerExpression } from './expressions.js';
import { declareLexical, hoistBlock } from './hoisting.js';
import type { JumpTarget, Lowering } from './lowering.js';
import { assign, bind, declareAndBind, lowerDeclarations } from './patterns.js';
import { lowerInOrder, lowerStatement } from './statements.js';

function withTarget(cx: Lowering, target: JumpTarget, body: () => void): void {
  cx.frame.targets.push(target);
  body();
  cx.frame.targets.pop();
}

export function lowerJump(cx: Lowering, node: ts.BreakOrContinueStatement): void {
  const label = node.label?.text;
  const repeats = ts.isContinueStatement(node);
  const target = cx.frame.targets.findLast((candidate) =>
    label === undefined
      ? !candidate.needsLabel && (!repeats || candidate.repeat)
      : candidate.labels.includes(label),
  );
  cx.flow.jump(repeats ? target?.repeat : target?.exit);
}

export function lowerLabelled(cx: Lowering, node: ts.LabeledStatement): void {
  const labels = [node.label.text];
  if (ts.isIterationStatement(node.statement, false)) return lowerLoop(cx, node.statement, labels);
  const exit = cx.flow.open();
  cx.flow.fork(exit);
  withTarget(cx, { labels, needsLabel: true, exit }, () => lowerStatement(cx, node.statement));
  cx.flow.arrive(exit);
  cx.flow.merge(exit, cx.span(node.label));
}

export function lowerLoop(cx: Lowering, node: ts.IterationStatement, labels: string[]): void {
  const span = cx.span(node);
  const test = (condition: ts.Expression | undefined, exit: Join): void => {
    if (!condition || condition.kind === ts.SyntaxKind.TrueKeyword) return;
    cx.flow.branch(lowerExpression(cx, condition), span, undefined, () => cx.flow.jump(exit));
  };
  const body = (exit: Join): void => {
    const repeat = cx.flow.open();
    cx.flow.fork(repeat);
    withTarget(cx, { labels, exit, repeat }, () => lowerStatement(cx, node.statement));
    cx.flow.arrive(repeat);
    cx.flow.merge(repeat, span);
  };
  cx.variables.inScope(() => {
    if (ts.isForInStatement(node) || ts.isForOfStatement(node)) {
      const collection = lowerExpression(cx, node.expression);
      const { initializer } = node;
      cx.flow.loop(span, (exit) => {
        cx.flow.arrive(exit);
        const item = cx.add(ts.isForInStatement(node) ? Op.Key : Op.Index, initializer, [
          collection,
        ]);
        if (ts.isVariableDeclarationList(initializer)) {
          declareLexical(cx, initializer);
          for (const { name } of initializer.declarations) bind(cx, name, item);
        } else {
          assign(cx, initializer, item, initializer);
        }
        body(exit);
      });
    } else if (ts.isForStatement(node)) {
      const { initializer, condition, incrementor } = node;
      if (initializer && ts.isVariableDeclarationList(initializer)) {
        declareLexical(cx, initializer);
        lowerDeclarations(cx, initializer);
      } else if (initializer) {
        lowerExpression(cx, initializer);
      }
      cx.flow.loop(span, (exit) => {
        test(condition, exit);
        body(exit);
        if (incrementor) lowerExpression(cx, incrementor);
      });
    } else {
      const { expression } = node as ts.WhileStatement | ts.DoStatement;
      cx.flow.loop(span, (exit) => {
        if (ts.isWhileStatement(node)) test(expression, exit);
        body(exit);
        if (ts.isDoStatement(node)) test(expression, exit);
      });
    }
  });
}

export function lowerSwitch(cx: Lowering, node: ts.SwitchStatement): void {
  const span = cx.span(node.expression);
  const subject = lowerExpression(cx, node.expression);
  const { clauses } = node.caseBlock;
  cx.variables.inScope(() => {
    for (const clause of clauses) hoistBlock(cx, clause.statements);
    const tests = clauses.map((clause) =>
      ts.isCaseClause(clause)
        ? cx.operator('==', clause.expression, [subject, lowerExpression(cx, clause.expression)])
        : undefined,
    );
    const exit = cx.flow.open();
    const matchNone = (): void => {
      for (const test of tests) if (test !== undefined) cx.flow.assume(test, Branch.False);
    };
    let entry: Join = { ...exit, arrivals: [] };
    withTarget(cx, { labels: [], exit }, () => {
      clauses.forEach((clause, position) => {
        const test = tests[position];
        cx.flow.fork(exit);
        if (test === undefined) matchNone();
        else cx.flow.assume(test, Branch.True);
        cx.flow.arrive(entry);
        cx.flow.merge(entry, span, cx.variables.layer);
        lowerInOrder(cx, clause.statements);
        // What runs off the end of a clause is one way into the next.
        entry = { ...exit, arrivals: [] };
        cx.flow.arrive(entry);
      });
    });
    exit.arrivals.push(...entry.arrivals);
    if (!tests.includes(undefined)) {
      cx.flow.fork(exit);
      matchNone();
      cx.flow.arrive(exit);
    }
    cx.flow.merge(exit, span);
  });
}

export function lowerTry(cx: Lowering, node: ts.TryStatement): void {
  const { catchClause, finallyBlock } = node;
  const handle = ({ variableDeclaration, block }: ts.CatchClause): void =>
    cx.variables.inScope(() => {
      const name = variableDeclaration?.name;
      if (name) declareAndBind(cx, name, cx.add(Op.Unknown, name));
      lowerStatement(cx, block);
    });
  cx.flow.attempt(
    cx.span(node),
    () => lowerStatement(cx, node.tryBlock),
    catchClause ? [(): void => handle(catchClause)] : [],
    finallyBlock && ((): void => lowerStatement(cx, finallyBlock)),
  );
}
