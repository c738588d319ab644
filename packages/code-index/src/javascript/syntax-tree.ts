import { LOST, withLetters } from '../lost-characters.js';
import { blankFlowTypes } from './flow.js';
import { isTooDeep } from './nesting.js';
import { withinParseBudget } from './parse-budget.js';
import { ts } from './typescript.js';

export interface SyntaxTree {
  file: ts.SourceFile;
  /** The errors that the parser recovered from, in source order. */
  errors: ts.DiagnosticWithLocation[];
}

/** Octal literals and escapes, which sloppy-mode JavaScript allows and the parser reads correctly. */
const LEGACY_SYNTAX: ReadonlySet<number> = new Set([1121, 1487, 1488, 1489]);
const FLOW_PRAGMA = /@(?:no)?flow\b/;

/**
 * Parses in the dialect that fits best, because an extension does not settle it: `.js` files hold
 * JSX, Flow and even TypeScript. Undefined means that the code is too deep.
 */
export function parseTree(path: string, code: string, typed: boolean): SyntaxTree | undefined {
  const { JSX, TS, TSX } = ts.ScriptKind;
  const first = typed ? (/\.tsx$/i.test(path) ? TSX : TS) : JSX;
  let best = parseAs(path, code, first);
  if (!best) return undefined;
  if (best.errors.length > 0 && code.includes(LOST))
    return parseTree(path, withLetters(code), typed);
  // With the pragma `f<T>(x)` is a call, although it also parses as two comparisons.
  if (!typed && (best.errors.length > 0 || FLOW_PRAGMA.test(code))) {
    const plain = blankFlowTypes(code);
    const tree = plain === undefined ? undefined : parseAs(path, plain, JSX);
    if (tree && tree.errors.length <= best.errors.length) best = tree;
  }
  if (best.errors.length === 0) return best;
  const other = parseAs(path, code, first === TSX ? TS : TSX);
  return other && other.errors.length < best.errors.length ? other : best;
}

function parseAs(path: string, code: string, kind: ts.ScriptKind): SyntaxTree | undefined {
  const options: ts.CreateSourceFileOptions = {
    languageVersion: ts.ScriptTarget.Latest,
    jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
  };
  try {
    const file = withinParseBudget(code.length, () =>
      ts.createSourceFile(path, code, options, false, kind),
    );
    if (isTooDeep(file)) return undefined;
    const errors = diagnosticsOf(file).filter((error) => !LEGACY_SYNTAX.has(error.code));
    return { file, errors: errors.sort((a, b) => a.start - b.start) };
  } catch (error) {
    // The parser is a singleton that clears its state only when it finishes a file. What is left
    // would make it misread arrow functions in the next one.
    ts.createSourceFile('reset.ts', '', options);
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** The public way to these is a whole Program. */
function diagnosticsOf(file: ts.SourceFile): ts.DiagnosticWithLocation[] {
  return (file as unknown as { parseDiagnostics: ts.DiagnosticWithLocation[] }).parseDiagnostics;
}

export function hasSyntaxErrors(file: ts.SourceFile): boolean {
  return diagnosticsOf(file).length > 0;
}
