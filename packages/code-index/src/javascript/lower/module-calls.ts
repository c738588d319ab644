import { Flag, NONE, Op } from '../../ir/module-ir.js';
import { lastName, literalText } from '../syntax.js';
import { ts } from '../typescript.js';
import { lowerExpression } from './expressions.js';
import type { Lowering } from './lowering.js';

/** The helpers that TypeScript, Babel, Rollup and esbuild emit around `require`. */
const DEFAULT_INTEROP =
  /^_+(importDefault|importStar|interop(Require|Default|Namespace)\w*|toESM)$/;

/** Whether a call's callee is `require`, or a function that `createRequire` has made. */
function isRequire(cx: Lowering, callee: ts.Expression): boolean {
  if (ts.isCallExpression(callee)) return lastName(callee.expression) === 'createRequire';
  if (ts.isPropertyAccessExpression(callee)) {
    return (
      callee.name.text === 'require' &&
      /^(?:module|main|mainModule)$/.test(lastName(callee.expression) ?? '')
    );
  }
  if (!ts.isIdentifier(callee)) return false;
  if (callee.text === 'require') return true;
  const { ir } = cx;
  const [write, other] = cx.variables.find(callee.text)?.writes ?? [];
  if (!write || other) return false;
  const isCall = ir.opOf(write.value) === Op.Call;
  let made = isCall ? (ir.operandsOf(write.value)[0] ?? NONE) : write.value;
  if (!isCall) return ir.opOf(made) === Op.Global && ir.nameOf(made) === 'require';
  // An import may have given it another name.
  if (ir.opOf(made) === Op.Read)
    made = cx.variables.find(ir.nameOf(made) ?? '')?.writes[0]?.value ?? made;
  return ir.nameOf(made) === 'createRequire';
}

/** Calls that load or define a module: `require`, `import()`, AMD and compiler helpers. */
export function lowerModuleCall(
  cx: Lowering,
  node: ts.CallExpression,
  callee: ts.Expression,
): number | undefined {
  const [first] = node.arguments;
  if (!first) return undefined;
  const plainName = ts.isIdentifier(callee) ? callee.text : undefined;
  if (callee.kind === ts.SyntaxKind.ImportKeyword || isRequire(cx, callee)) {
    const specifier = literalText(first) ?? siblingSpecifier(first);
    if (specifier !== undefined) return cx.add(Op.Import, node, undefined, specifier);
    const loader = cx.add(Op.Global, callee, undefined, 'require');
    return cx.add(Op.Call, node, [loader, NONE, lowerExpression(cx, first)]);
  }
  if (plainName === 'define' && !cx.variables.find('define')) return lowerAmd(cx, node);
  const name = lastName(callee) ?? '';
  if (!name.startsWith('_')) return undefined;
  if (DEFAULT_INTEROP.test(name)) {
    const imported = lowerExpression(cx, first);
    const wrapper = cx.add(Op.Object, node);
    cx.add(Op.Define, node, [wrapper, defaultExport(cx, imported, node)], 'default');
    cx.add(Op.Copy, node, [wrapper, imported]);
    return wrapper;
  }
  if ((name === '__exportStar' || name === '__export') && ts.isCallExpression(first)) {
    return cx.add(Op.Copy, node, [cx.exports, lowerExpression(cx, first)]);
  }
  const body = node.arguments[3];
  if (name === '__awaiter' && body) {
    return cx.add(Op.Call, node, [lowerExpression(cx, body), cx.frame.self]);
  }
  return undefined;
}

/** A default import of a CommonJS module is the module itself. */
export function defaultExport(cx: Lowering, imported: number, at: ts.Node): number {
  return cx.add(
    Op.Read,
    at,
    [cx.member(imported, 'default', at), imported],
    undefined,
    Flag.Default,
  );
}

/** `__dirname + '/x'` and `path.join(__dirname, 'x')` name a file beside this one. */
function siblingSpecifier(node: ts.Expression): string | undefined {
  let parts: readonly ts.Expression[] = [];
  if (ts.isBinaryExpression(node)) parts = [node.left, node.right];
  else if (ts.isCallExpression(node)) parts = node.arguments;
  const [base, ...rest] = parts;
  if (!base || lastName(base) !== '__dirname') return undefined;
  const segments = rest.map(literalText);
  if (segments.includes(undefined)) return undefined;
  return ['.', ...segments].join('/').replace(/\/+/g, '/');
}

function lowerAmd(cx: Lowering, node: ts.CallExpression): number | undefined {
  const factory = node.arguments.at(-1);
  if (!factory) return undefined;
  const listed = node.arguments.find(ts.isArrayLiteralExpression)?.elements.map(literalText);
  const dependencies = (listed ?? ['require', 'exports', 'module']).map((name) => {
    if (name === 'exports') return cx.exports;
    if (name === 'module') return cx.module;
    return name === undefined || name === 'require'
      ? cx.add(Op.Unknown, node)
      : cx.add(Op.Import, node, undefined, name);
  });
  const result = cx.add(Op.Call, node, [lowerExpression(cx, factory), NONE, ...dependencies]);
  return cx.add(Op.Store, node, [cx.module, result], 'exports');
}
