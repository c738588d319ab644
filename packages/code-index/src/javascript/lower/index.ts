import { resolveKnownLists } from '../../ir/known-lists.js';
import { Op, type ModuleIr } from '../../ir/module-ir.js';
import type { Walk } from '../patterns/walk.js';
import type { Markup } from '../markup.js';
import type { ts } from '../typescript.js';
import { hoistVars } from './hoisting.js';
import { Lowering } from './lowering.js';
import { MarkupLowering, rawHtmlOf } from './markup.js';
import { lowerExports, lowerImports } from './modules.js';
import { lowerStatements } from './statements.js';

export function lowerJavaScript(file: ts.SourceFile, found?: Walk, markup?: Markup): ModuleIr {
  const cx = new Lowering(file, found?.callFlags ?? new Map());
  const component = markup && new MarkupLowering(cx, markup);
  const raw = rawHtmlOf(file, markup ?? { language: '', uses: [] });
  const inMarkup = new Set<ts.Node>(raw.values());
  cx.variables.inScope(() => {
    lowerImports(cx, file.statements);
    hoistVars(cx, file);
    lowerStatements(
      cx,
      file.statements.filter((statement) => !inMarkup.has(statement)),
    );
    lowerExports(cx, file.statements);
    component?.lower(raw);
  });
  const exports = cx.ir.add(Op.Member, { start: 0, end: 0 }, [cx.module], 'exports');
  cx.variables.linkClosures();
  resolveKnownLists(cx.ir);
  // An expression of the markup only looks like a statement that runs where it stands.
  const isScript = ({ at }: { at: ts.Node }): boolean =>
    ![...inMarkup].some(({ pos, end }) => pos <= at.pos && at.end <= end);
  const faults = (found?.faults ?? []).filter(isScript).map(({ at, owner, ...fault }) => {
    cx.ir.owner = cx.functions.get(owner) ?? 0;
    return { ...fault, node: cx.add(Op.Unknown, at) };
  });
  return cx.ir.finish('javascript', exports, faults);
}
