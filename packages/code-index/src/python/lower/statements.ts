import type { Node } from 'web-tree-sitter';
import { Branch, Flag, NONE, Op } from '../../ir/module-ir.js';
import { field, fields, lastName, parts, unwrap } from '../syntax.js';
import { lowerClass } from './classes.js';
import { lowerExpression } from './expressions.js';
import { lowerDefinition } from './functions.js';
import { lowerImport, lowerImportFrom } from './imports.js';
import { lowerFor, lowerIf, lowerMatch, lowerTry, lowerWhile } from './jumps.js';
import type { Lowering } from './lowering.js';
import { assign } from './targets.js';

const JUMP = /^(?:return|raise|break|continue)_statement$/;
const EXITS = /^(?:sys\.exit|os\._exit|flask\.abort)$/;
const NEVER_RETURNS = /^_?(?:abort|exit|raise_(?!for_|if_|on_|unless_|when_)\w+)$/;

export function lowerBlock(cx: Lowering, block: Node | undefined): void {
  let hasLeft = false;
  for (const statement of parts(block)) {
    if (hasLeft) cx.flow.skipped(cx.span(statement), () => lowerStatement(cx, statement));
    else lowerStatement(cx, statement);
    // The parser's repair of an error may have put a statement in the wrong block.
    hasLeft ||= !cx.flow.reachable && !block?.hasError && leaves(cx, statement);
  }
}

/** Whether a statement surely ends in a jump. A call whose name says that it raises may not. */
function leaves(cx: Lowering, node: Node): boolean {
  const call = node.type === 'expression_statement' ? parts(node)[0] : node;
  const callee = call?.type === 'call' ? field(call, 'function') : undefined;
  if (callee) return EXITS.test(cx.qualifiedName(callee) ?? '');
  if (node.type !== 'if_statement') return JUMP.test(node.type);
  const arms = [node, ...fields(node, 'alternative')];
  return (
    arms.at(-1)?.type === 'else_clause' &&
    arms.every((arm) =>
      parts(field(arm, 'consequence') ?? field(arm, 'body')).some((inner) => leaves(cx, inner)),
    )
  );
}

function lowerStatement(cx: Lowering, node: Node): void {
  switch (node.type) {
    case 'expression_statement':
    case 'ERROR':
    case 'block':
      return lowerBlock(cx, node);
    case 'import_statement':
      return lowerImport(cx, node);
    case 'import_from_statement':
      return lowerImportFrom(cx, node);
    case 'function_definition':
    case 'class_definition':
    case 'decorated_definition': {
      const definition = field(node, 'definition') ?? node;
      const decorators = definition === node ? [] : parts(node).slice(0, -1).flatMap(parts);
      const lower = definition.type === 'class_definition' ? lowerClass : lowerDefinition;
      return lower(cx, definition, decorators);
    }
    case 'return_statement': {
      const [value] = parts(node);
      cx.add(Op.Return, value ?? node, [value ? lowerExpression(cx, value) : cx.none(node)]);
      return cx.flow.jump(undefined);
    }
    case 'raise_statement':
      return cx.flow.raise(
        parts(node).map((value) => lowerExpression(cx, value))[0] ?? NONE,
        cx.span(node),
      );
    case 'assert_statement':
      for (const test of parts(node).slice(0, 1)) {
        cx.flow.assume(lowerExpression(cx, test), Branch.True);
      }
      return;
    case 'if_statement':
      return lowerIf(cx, node);
    case 'for_statement':
      return lowerFor(cx, node);
    case 'while_statement':
      return lowerWhile(cx, node);
    case 'try_statement':
      return lowerTry(cx, node);
    case 'match_statement':
      return lowerMatch(cx, node);
    case 'with_statement':
      return lowerWith(cx, node);
    case 'break_statement':
      return cx.flow.jump(cx.frame.loops.at(-1)?.exit);
    case 'continue_statement':
      return cx.flow.jump(cx.frame.loops.at(-1)?.repeat);
    case 'delete_statement':
      for (const target of parts(node)) cx.operator('delete', node, [lowerExpression(cx, target)]);
      return;
    case 'exec_statement': {
      const code = parts(node).map((value) => lowerExpression(cx, value));
      cx.add(Op.Call, node, [cx.read('exec', node), NONE, ...code]);
      return;
    }
    case 'future_import_statement':
    case 'global_statement':
    case 'nonlocal_statement':
    case 'pass_statement':
    case 'type_alias_statement':
    case 'string':
      return;
    default:
      return lowerEffect(cx, node);
  }
}

/** Nearly every context manager enters as itself, or as what it yields. */
function lowerWith(cx: Lowering, node: Node): void {
  for (const item of parts(parts(node)[0]).flatMap(parts).map(unwrap)) {
    const alias = item.type === 'as_pattern' ? field(item, 'alias') : undefined;
    const value = lowerExpression(cx, alias ? parts(item)[0] : item);
    if (alias) assign(cx, alias, value, alias);
  }
  lowerBlock(cx, field(node, 'body'));
}

function lowerEffect(cx: Lowering, node: Node): void {
  const value = lowerExpression(cx, node);
  const call = node.type === 'await' ? parts(node)[0] : node;
  if (call?.type !== 'call' || cx.ir.opOf(value) !== Op.Call) return;
  if (call === node) cx.ir.addFlag(value, Flag.Discarded);
  const name = lastName(call);
  const hasArguments = cx.ir.operandsOf(value).length > 2;
  // `transaction.abort()` does return.
  if (NEVER_RETURNS.test(name) && (hasArguments || name !== 'abort'))
    cx.flow.raise(value, cx.span(call));
  // Any other call may refuse what it is given by raising.
  else if (hasArguments) cx.flow.assume(value, Branch.Completed);
}
