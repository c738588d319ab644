import { Branch, Flag, NONE, Op } from '../../ir/module-ir.js';
import { statementsOf, type Syntax } from '../syntax.js';
import { lowerDeclaration } from './declarations.js';
import { lowerExpression } from './expressions.js';
import { seekFaults } from './faults.js';
import { lowerReturn } from './functions.js';
import { lowerFor, lowerIf, lowerJump } from './jumps.js';
import type { Lowering } from './lowering.js';
import { lowerSwitch } from './switches.js';
import { assign, lowerAssignment } from './targets.js';

const EXITS =
  /^(?:os\.Exit|runtime\.Goexit|(?:.*\/)?(?:[gk]?log|logrus)\.(?:Fatal|Panic)(?:f|ln)?)$/;

/** Those of a block or of a clause, in a scope of their own. */
export function lowerStatements(cx: Lowering, block: Syntax | undefined): void {
  cx.variables.inScope(() => {
    for (const statement of statementsOf(block)) lowerStatement(cx, statement);
  });
}

export function lowerStatement(cx: Lowering, node: Syntax | undefined, label?: string): void {
  switch (node?.type) {
    case undefined:
    case 'empty_statement':
    case 'fallthrough_statement':
      return;
    case 'block':
      return lowerStatements(cx, node);
    case 'const_declaration':
    case 'var_declaration':
    case 'type_declaration':
      seekFaults(cx, node);
      return lowerDeclaration(cx, node);
    case 'short_var_declaration':
    case 'assignment_statement':
    case 'receive_statement':
      return lowerAssignment(cx, node);
    case 'inc_statement':
    case 'dec_statement': {
      const [target = node] = node.parts;
      const taken = cx.add(Op.Number, node, undefined, node.type === 'inc_statement' ? '-1' : '1');
      const operands = [lowerExpression(cx, node.parts[0]), taken];
      const changed = cx.add(Op.Operator, node, operands, 'arithmetic', Flag.Subtracts);
      return target === node ? undefined : assign(cx, target, changed, node, false);
    }
    case 'send_statement': {
      const operands = node.parts.map((part) => lowerExpression(cx, part));
      return void cx.add(Op.StoreIndex, node, [...operands, NONE]);
    }
    case 'return_statement':
      return lowerReturn(cx, node);
    case 'if_statement':
      return cx.variables.inScope(() => lowerIf(cx, node));
    case 'for_statement':
      return cx.variables.inScope(() => lowerFor(cx, node, label));
    case 'expression_switch_statement':
    case 'type_switch_statement':
    case 'select_statement':
      seekFaults(cx, node);
      return cx.variables.inScope(() => lowerSwitch(cx, node, label));
    case 'labeled_statement':
    case 'break_statement':
    case 'continue_statement':
    case 'goto_statement':
      return lowerJump(cx, node);
    case 'expression_statement':
    case 'go_statement':
    case 'defer_statement':
      seekFaults(cx, node);
      return lowerEffect(cx, node);
    case 'ERROR':
    case 'statement_list':
      return node.parts.forEach((part) => lowerStatement(cx, part));
    default:
      lowerExpression(cx, node);
  }
}

/** What `go` and `defer` put off is called where it is written, but stops nothing there. */
function lowerEffect(cx: Lowering, node: Syntax): void {
  const [call] = node.parts;
  const { reachable } = cx.flow;
  const value = lowerExpression(cx, call);
  const isCall = cx.ir.opOf(value) === Op.Call;
  if (isCall) cx.ir.addFlag(value, Flag.Discarded);
  if (node.type !== 'expression_statement') return void (cx.flow.reachable = reachable);
  if (!isCall || !call?.parts[0]) return;
  if (EXITS.test(cx.qualifiedName(call.parts[0]))) cx.flow.raise(value, call);
  // A function that gives nothing back may refuse what it is given by a panic.
  else if (
    call.parts[0].type === 'identifier' ||
    /^[^/]*\..*\//.test(cx.qualifiedName(call.parts[0]))
  )
    cx.flow.assume(value, Branch.Completed);
}
