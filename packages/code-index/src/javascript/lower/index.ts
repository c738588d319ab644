import { Op, type ModuleIr } from '../../ir/module-ir.js';
import type { ts } from '../typescript.js';
import { hoistVars } from './hoisting.js';
import { Lowering } from './lowering.js';
import { lowerExports, lowerImports } from './modules.js';
import { lowerStatements } from './statements.js';

export function lowerJavaScript(file: ts.SourceFile): ModuleIr {
  const cx = new Lowering(file);
  cx.variables.inScope(() => {
    lowerImports(cx, file.statements);
    hoistVars(cx, file);
    lowerStatements(cx, file.statements);
    lowerExports(cx, file.statements);
  });
  const exports = cx.ir.add(Op.Member, { start: 0, end: 0 }, [cx.module], 'exports');
  cx.variables.linkClosures();
  return cx.ir.finish('javascript', exports);
}
