import type { Node } from 'web-tree-sitter';
import type { Join } from '../../ir/control-flow.js';
import { Branch, Op } from '../../ir/module-ir.js';
import { field, fields, parts } from '../syntax.js';
import { lowerExpression } from './expressions.js';
import type { Lowering } from './lowering.js';
import { lowerBlock } from './statements.js';
import { assign } from './targets.js';

/** One arm of a chain. Without a test it is always taken. */
interface Arm {
  test?: () => number;
  body: Node | undefined;
}

/** Takes the first arm whose test holds. It does not recurse, as chains can be thousands long. */
function lowerArms(cx: Lowering, node: Node, arms: readonly Arm[]): void {
  const { flow } = cx;
  const { reachable } = flow;
  const done = flow.open();
  flow.fork(done);
  for (const { test, body } of arms) {
    const condition = test?.();
    const rest = flow.open();
    flow.fork(rest);
    if (condition !== undefined) flow.assume(condition, Branch.True);
    lowerBlock(cx, body);
    flow.jump(done);
    if (condition === undefined) break;
    flow.fork(rest);
    flow.assume(condition, Branch.False);
  }
  flow.arrive(done);
  flow.merge(done, cx.span(parts(node)[0] ?? node));
  flow.reachable &&= reachable;
}

export function lowerIf(cx: Lowering, node: Node): void {
  const arms = [node, ...fields(node, 'alternative')].map((clause): Arm => {
    const condition = field(clause, 'condition');
    if (!condition) return { body: field(clause, 'body') };
    return { test: () => lowerExpression(cx, condition), body: field(clause, 'consequence') };
  });
  lowerArms(cx, node, arms);
}

export function lowerMatch(cx: Lowering, node: Node): void {
  const subject = lowerExpression(cx, field(node, 'subject'));
  const arms = parts(field(node, 'body')).map((clause): Arm => {
    const [pattern] = parts(clause);
    const body = field(clause, 'consequence');
    const [guard] = parts(field(clause, 'guard'));
    if (!pattern || (pattern.text === '_' && !guard)) return { body };
    const test = (): number => {
      const matches = lowerPattern(cx, pattern, subject);
      return guard ? cx.operator('and', clause, [matches, lowerExpression(cx, guard)]) : matches;
    };
    return { test, body };
  });
  lowerArms(cx, node, arms);
}

/** Binds what a pattern captures, and gives the test that it makes. */
function lowerPattern(cx: Lowering, pattern: Node, subject: number): number {
  const inner = parts(pattern);
  const [first] = inner;
  switch (pattern.type) {
    case 'string':
    case 'integer':
      return cx.operator('==', pattern, [subject, lowerExpression(cx, pattern)]);
    case 'union_pattern':
    case 'case_pattern':
    case 'as_pattern': {
      const [test = cx.add(Op.Unknown, pattern), ...others] = inner.map((part) =>
        lowerPattern(cx, part, subject),
      );
      return others.reduce((left, right) => cx.operator('or', pattern, [left, right]), test);
    }
    case 'identifier':
      cx.write(pattern.text, subject, pattern);
      break;
    case 'dotted_name':
      if (first && inner.length === 1) lowerPattern(cx, first, subject);
      break;
    default:
      for (const part of inner.filter(({ type }) => type.endsWith('pattern'))) {
        lowerPattern(cx, part, cx.add(Op.Index, part, [subject]));
      }
  }
  return cx.add(Op.Unknown, pattern);
}

function lowerLoop(cx: Lowering, node: Node, start: (exit: Join) => void): void {
  cx.flow.loop(cx.span(node), (exit, repeat) => {
    start(exit);
    cx.frame.loops.push({ exit, repeat });
    lowerBlock(cx, field(node, 'body'));
    cx.frame.loops.pop();
  });
  const otherwise = field(node, 'alternative');
  if (!otherwise) return;
  const ranOut = cx.add(Op.Unknown, otherwise);
  cx.flow.branch(ranOut, cx.span(otherwise), () => lowerBlock(cx, field(otherwise, 'body')));
}

export function lowerFor(cx: Lowering, node: Node): void {
  const collection = lowerExpression(cx, field(node, 'right'));
  const target = field(node, 'left');
  lowerLoop(cx, node, (exit) => {
    cx.flow.arrive(exit);
    if (target) assign(cx, target, cx.add(Op.Index, target, [collection]), target);
  });
}

export function lowerWhile(cx: Lowering, node: Node): void {
  const condition = field(node, 'condition');
  lowerLoop(cx, node, (exit) => {
    if (!condition || condition.type === 'true') return;
    const leave = (): void => cx.flow.jump(exit);
    cx.flow.branch(lowerExpression(cx, condition), cx.span(condition), undefined, leave);
  });
}

export function lowerTry(cx: Lowering, node: Node): void {
  const clauses = parts(node);
  const blockOf = (type: string): Node | undefined =>
    parts(clauses.find((clause) => clause.type === type)).at(-1);
  const handlers = clauses
    .filter(({ type }) => type.startsWith('except'))
    .map((clause) => (): void => {
      const [caught] = parts(clause);
      const alias = field(clause, 'alias') ?? (caught && field(caught, 'alias'));
      // The error's name is the names of the classes that are caught.
      const types = caught?.text.replace(/\sas\s[^]*|\b\w+\./g, '').match(/\w+/g) ?? [];
      if (alias) assign(cx, alias, cx.add(Op.Unknown, alias, [], types.join(' ')), alias);
      lowerBlock(cx, parts(clause).at(-1));
    });
  const cleanUp = blockOf('finally_clause');
  cx.flow.attempt(
    cx.span(node),
    () => [field(node, 'body'), blockOf('else_clause')].forEach((block) => lowerBlock(cx, block)),
    handlers,
    cleanUp && ((): void => lowerBlock(cx, cleanUp)),
  );
}
