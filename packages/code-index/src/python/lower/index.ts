import type { LineMap } from '@bug-hunter/contracts';
import type { Node } from 'web-tree-sitter';
import { resolveKnownLists } from '../../ir/known-lists.js';
import { Op, type ModuleIr } from '../../ir/module-ir.js';
import { parts } from '../syntax.js';
import { lowerFaults } from './faults.js';
import { Lowering } from './lowering.js';
import { declareLocals } from './scopes.js';
import { lowerBlock } from './statements.js';
import { flagTestedCalls } from './tested-calls.js';

export function lowerPython(root: Node, lines: LineMap): ModuleIr {
  const sharing = root.descendantsOfType(['global_statement', 'nonlocal_statement']);
  const cx = new Lowering(root, new Set(sharing.flatMap(parts).map(({ text }) => text)));
  const { ir, variables } = cx;
  variables.inScope(() => {
    const globals = new Set(declareLocals(cx, root));
    const created = sharing.filter((statement) => statement?.type === 'global_statement');
    for (const { text } of created.flatMap(parts)) globals.add(variables.declare(text));
    lowerBlock(cx, root);
    // Every name of a module is an export, with the value that it ends on.
    for (const variable of globals) {
      const span = cx.assignedAt.get(variable);
      if (!span) continue;
      const value = variables.read(variable, span);
      ir.append(cx.exports, ir.add(Op.Define, span, [cx.exports, value], variable.name));
    }
  });
  variables.linkClosures();
  resolveKnownLists(ir);
  flagTestedCalls(cx);
  return ir.finish('python', cx.exports, lowerFaults(cx, root, lines));
}
