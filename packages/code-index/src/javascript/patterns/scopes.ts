import { boundNames } from '../syntax.js';
import { Kind, ts } from '../typescript.js';

export interface Binding {
  name: string;
  kind: 'const' | 'let' | 'var' | 'parameter' | 'other';
  /** Absent for functions, classes and enums. */
  declaration: ts.VariableDeclaration | ts.ParameterDeclaration | undefined;
  /** The function or file that declares it. */
  owner: ts.Node;
  shadowed: Binding | undefined;
}

/** The declarations that are visible at the current point of a walk. */
export class Scopes {
  private readonly visible: Map<string, Binding | undefined> = new Map();
  private readonly stack: Binding[] = [];
  private hoistedNames: Set<string> | undefined;

  constructor(private readonly file: ts.SourceFile) {}

  /** Declares what the node brings into scope, and returns the mark to `leave` with. */
  enter(node: ts.Node, owner: ts.Node): number {
    const mark = this.stack.length;
    switch (node.kind) {
      case Kind.SourceFile:
      case Kind.Block:
      case Kind.ModuleBlock:
        this.declareAll((node as ts.Block).statements, owner);
        break;
      case Kind.CaseBlock:
        for (const { statements } of (node as ts.CaseBlock).clauses)
          this.declareAll(statements, owner);
        break;
      case Kind.ForStatement:
      case Kind.ForInStatement:
      case Kind.ForOfStatement: {
        const { initializer } = node as ts.ForStatement;
        if (initializer && ts.isVariableDeclarationList(initializer))
          this.declareList(initializer, owner);
        break;
      }
      case Kind.CatchClause: {
        const { variableDeclaration } = node as ts.CatchClause;
        if (variableDeclaration) this.bind(variableDeclaration, 'other', owner);
        break;
      }
      case Kind.EnumDeclaration:
        for (const member of (node as ts.EnumDeclaration).members) this.declareNamed(member, owner);
        break;
      case Kind.FunctionExpression:
      case Kind.ClassExpression:
        this.declareNamed(node, owner);
    }
    if (node === owner) {
      for (const parameter of (node as Partial<ts.FunctionExpression>).parameters ?? [])
        this.bind(parameter, 'parameter', owner);
    }
    return mark;
  }

  leave(mark: number): void {
    while (this.stack.length > mark) {
      const binding = this.stack.pop();
      if (binding) this.visible.set(binding.name, binding.shadowed);
    }
  }

  /** The nearest declaration, unless a `var` in a block that is not open hides it. */
  nearest(name: string): Binding | undefined {
    return this.visible.get(name);
  }

  /** Whether a `var` may hide the binding. It searches the file, so ask last. */
  mayBeHidden({ name, kind }: Binding): boolean {
    if (kind === 'var') return false;
    if (!this.hoistedNames) {
      const names = (this.hoistedNames = new Set());
      const visit = (node: ts.Node): void => {
        if (ts.isVariableDeclarationList(node) && kindOf(node) === 'var') {
          for (const each of node.declarations)
            for (const bound of boundNames(each.name)) names.add(bound);
        }
        ts.forEachChild(node, visit);
      };
      visit(this.file);
    }
    return this.hoistedNames.has(name);
  }

  private declareAll(statements: readonly ts.Statement[], owner: ts.Node): void {
    for (const statement of statements) {
      if (statement.kind === Kind.VariableStatement)
        this.declareList((statement as ts.VariableStatement).declarationList, owner);
      else if (statement.kind >= Kind.FunctionDeclaration) this.declareNamed(statement, owner);
    }
  }

  private declareList(list: ts.VariableDeclarationList, owner: ts.Node): void {
    for (const declaration of list.declarations) this.bind(declaration, kindOf(list), owner);
  }

  private declareNamed(node: ts.Node, owner: ts.Node): void {
    const { name } = node as ts.NamedDeclaration;
    if (name && ts.isIdentifier(name)) this.declare(name.text, 'other', undefined, owner);
  }

  private bind(
    declaration: NonNullable<Binding['declaration']>,
    kind: Binding['kind'],
    owner: ts.Node,
  ): void {
    for (const name of boundNames(declaration.name)) this.declare(name, kind, declaration, owner);
  }

  private declare(
    name: string,
    kind: Binding['kind'],
    declaration: Binding['declaration'],
    owner: ts.Node,
  ): void {
    const binding = { name, kind, declaration, owner, shadowed: this.visible.get(name) };
    this.visible.set(name, binding);
    this.stack.push(binding);
  }
}

function kindOf({ flags }: ts.VariableDeclarationList): Binding['kind'] {
  if (flags & (ts.NodeFlags.Const | ts.NodeFlags.Using)) return 'const';
  return flags & ts.NodeFlags.Let ? 'let' : 'var';
}
