import { Project, ts } from 'ts-morph';
import { groupBy, LineMap, type Location } from '@bug-hunter/contracts/internal';

export const SCRIPT = /\.[cm]?[jt]sx?$/;

const SOURCES = new WeakMap<ts.SourceFile, Source>();

/** The file that a node is in. */
export function sourceOf(node: ts.Node): Source {
  return SOURCES.get(node.getSourceFile()) as Source;
}

/** One JavaScript or TypeScript file, with its names resolved. Nothing that it imports is read. */
export class Source {
  readonly tree: ts.SourceFile;
  readonly typed: boolean;
  private readonly checker: ts.TypeChecker;
  private readonly lines: LineMap;
  private readonly names: ReadonlyMap<string, ts.Identifier[]>;
  private readonly uses = new Map<ts.Node, ts.Identifier[]>();

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    const extension = SCRIPT.exec(path)?.[0] ?? '.js';
    const project = new Project({
      useInMemoryFileSystem: true,
      skipLoadingLibFiles: true,
      compilerOptions: {
        allowJs: true,
        noLib: true,
        noResolve: true,
        target: ts.ScriptTarget.Latest,
      },
    });
    this.tree = project.createSourceFile(`/file${extension}`, text).compilerNode;
    this.checker = project.getTypeChecker().compilerObject;
    this.typed = extension.includes('t');
    this.lines = new LineMap(text);
    this.names = groupBy(this.all(ts.isIdentifier), (id) => id.text);
    SOURCES.set(this.tree, this);
  }

  all<T extends ts.Node>(test: (node: ts.Node) => node is T, within: ts.Node = this.tree): T[] {
    const found: T[] = [];
    const pending = [within];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (test(node)) found.push(node);
      node.forEachChild((child) => void pending.push(child));
    }
    return found.sort((a, b) => a.pos - b.pos || b.end - a.end);
  }

  /** The innermost node that spans exactly this range. */
  nodeAt({ startLine, startColumn, endLine, endColumn }: Location): ts.Node | undefined {
    const isAt = (offset: number, line: number, column: number): boolean => {
      const position = this.lines.position(offset);
      return position.line === line && position.column === column;
    };
    const spans = (node: ts.Node): node is ts.Node =>
      isAt(node.end, endLine, endColumn) && isAt(node.getStart(), startLine, startColumn);
    return this.all(spans).at(-1);
  }

  declarationOf(name: ts.Identifier): ts.Declaration | undefined {
    return this.lookUp(name.text, name);
  }

  /** What `name` means at the node `at`. */
  lookUp(name: string, at: ts.Node): ts.Declaration | undefined {
    const meaning = ts.SymbolFlags.Value | ts.SymbolFlags.Alias;
    const declarations = this.checker.resolveName(name, at, meaning, false)?.declarations;
    // In JavaScript, `x.y = 1` counts as a declaration of x too, and the file declares `module`.
    return declarations?.find(
      (one) =>
        !ts.isIdentifier(one) &&
        !ts.isSourceFile(one) &&
        !ts.isPropertyAccessExpression(one) &&
        !ts.isBinaryExpression(one),
    );
  }

  /** Every other mention of the name that `declaration` declares. */
  usesOf(declaration: ts.NamedDeclaration): ts.Identifier[] {
    const { name } = declaration;
    const uses =
      this.uses.get(declaration) ??
      this.named(name?.getText() ?? '').filter(
        (id) => id !== name && isReference(id) && this.declarationOf(id) === declaration,
      );
    this.uses.set(declaration, uses);
    return uses;
  }

  named(text: string): readonly ts.Identifier[] {
    return this.names.get(text) ?? [];
  }

  /** The declaration of a variable that gets its value there and nowhere else. */
  constantOf(node: ts.Node): (ts.VariableDeclaration & { initializer: ts.Expression }) | undefined {
    const found = ts.isIdentifier(node) ? this.declarationOf(node) : undefined;
    if (!found || !ts.isVariableDeclaration(found) || !found.initializer) return undefined;
    if (this.usesOf(found).some(isWritten)) return undefined;
    const twins = this.named(node.getText()).filter(
      (id) =>
        ts.isVariableDeclaration(id.parent) &&
        id.parent.name === id &&
        this.declarationOf(id) === found,
    );
    return twins.length === 1
      ? (found as ts.VariableDeclaration & { initializer: ts.Expression })
      : undefined;
  }

  /** The expression behind any brackets, casts and constants. */
  valueOf(node: ts.Node): ts.Node {
    const seen = new Set<ts.Node>();
    let value = bare(node);
    for (
      let next = this.constantOf(value);
      next && !seen.has(next);
      next = this.constantOf(value)
    ) {
      seen.add(next);
      value = bare(next.initializer);
    }
    return value;
  }

  /** Such as `child_process.exec`, for an expression that stands for a module or one of its exports. */
  originOf(node: ts.Node): string | undefined {
    const value = this.valueOf(node);
    const member = (owner: string | undefined, name: ts.Node): string | undefined =>
      owner && `${owner}.${name.getText()}`;
    if (ts.isPropertyAccessExpression(value))
      return member(this.originOf(value.expression), value.name);
    if (ts.isCallExpression(value) && value.expression.getText() === 'require') {
      return moduleName(value.arguments[0]);
    }
    const found = ts.isIdentifier(value) ? this.declarationOf(value) : undefined;
    if (found === undefined) return undefined;
    if (
      ts.isImportEqualsDeclaration(found) &&
      ts.isExternalModuleReference(found.moduleReference)
    ) {
      return moduleName(found.moduleReference.expression);
    }
    const imported = moduleName(ts.findAncestor(found, ts.isImportDeclaration)?.moduleSpecifier);
    if (ts.isImportSpecifier(found)) return member(imported, found.propertyName ?? found.name);
    if (ts.isBindingElement(found) && ts.isVariableDeclaration(found.parent.parent)) {
      const { initializer } = found.parent.parent;
      return member(initializer && this.originOf(initializer), found.propertyName ?? found.name);
    }
    return imported;
  }

  /** The modules that the file imports or requires. */
  modules(): string[] {
    const required = this.all(ts.isCallExpression).filter(
      ({ expression }) => expression.getText() === 'require',
    );
    return [
      ...this.all(ts.isImportDeclaration).map(({ moduleSpecifier }) => moduleSpecifier),
      ...required.map((call) => call.arguments[0]),
    ].flatMap((name) => moduleName(name) ?? []);
  }
}

function moduleName(node: ts.Node | undefined): string | undefined {
  return node && ts.isStringLiteralLike(node) ? node.text.replace(/^node:/, '') : undefined;
}

function isWrapper(
  node: ts.Node,
): node is
  ts.ParenthesizedExpression | ts.AsExpression | ts.NonNullExpression | ts.SatisfiesExpression {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAsExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isSatisfiesExpression(node)
  );
}

/** Without the brackets and casts inside it. */
export function bare(node: ts.Node): ts.Node {
  return isWrapper(node) ? bare(node.expression) : node;
}

/** With the brackets and casts around it. */
export function wrapped(node: ts.Node): ts.Node {
  return isWrapper(node.parent) ? wrapped(node.parent) : node;
}

function isReference(id: ts.Identifier): boolean {
  const { parent } = id;
  if (ts.isShorthandPropertyAssignment(parent) || ts.isExportSpecifier(parent)) return true;
  const { name, propertyName } = parent as { name?: ts.Node; propertyName?: ts.Node };
  return name !== id && propertyName !== id;
}

export function isWritten(id: ts.Node): boolean {
  const node = wrapped(id);
  const { parent } = node;
  if (ts.isBinaryExpression(parent)) {
    const { kind } = parent.operatorToken;
    return (
      parent.left === node &&
      kind >= ts.SyntaxKind.FirstAssignment &&
      kind <= ts.SyntaxKind.LastAssignment
    );
  }
  if (ts.isPrefixUnaryExpression(parent) || ts.isPostfixUnaryExpression(parent)) {
    return [ts.SyntaxKind.PlusPlusToken, ts.SyntaxKind.MinusMinusToken].includes(parent.operator);
  }
  if (ts.isForInStatement(parent) || ts.isForOfStatement(parent))
    return parent.initializer === node;
  const inPattern =
    ts.isArrayLiteralExpression(parent) ||
    ts.isObjectLiteralExpression(parent) ||
    ts.isObjectLiteralElement(parent) ||
    ts.isSpreadElement(parent);
  return inPattern && isWritten(parent);
}
