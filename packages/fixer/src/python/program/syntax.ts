/** What the fixer reads of a node of tree-sitter's Python grammar. */
export interface TreeNode {
  type: string;
  startIndex: number;
  endIndex: number;
  isNamed: boolean;
  hasError: boolean;
  children: readonly TreeNode[];
  fieldNameForChild(index: number): string | null;
}

/** Parses `text` and gives its root to `read`. It throws a RangeError for code that is too deep. */
export type ReadPython = <T extends object>(
  text: string,
  read: (root: TreeNode) => T,
) => Promise<T>;

const LAYOUT = /^(comment|line_continuation)$/;

/** A copy of a node that outlives its tree. Of the tokens, only operators are kept. */
export class Node {
  readonly type: string;
  readonly start: number;
  readonly end: number;
  readonly children: Node[];

  constructor(
    original: TreeNode,
    /** The whole file that it stands in. */
    readonly file: { path: string; text: string },
    readonly parent?: Node,
    /** The name of its field in the parent. */
    readonly role?: string,
  ) {
    [this.type, this.start, this.end] = [original.type, original.startIndex, original.endIndex];
    this.children = original.children.flatMap((child, at) => {
      const field = original.fieldNameForChild(at) ?? undefined;
      const isKept = child.isNamed ? !LAYOUT.test(child.type) : field === 'operator';
      return isKept ? new Node(child, file, this, field) : [];
    });
  }

  get text(): string {
    return this.file.text.slice(this.start, this.end);
  }

  is(...types: string[]): boolean {
    return types.includes(this.type);
  }

  field(role: string): Node | undefined {
    return this.children.find((child) => child.role === role);
  }

  /** This node and those below it, in the order of the text. */
  all(...types: string[]): Node[] {
    const found: Node[] = [];
    const visit = (node: Node): void => {
      if (types.length === 0 || types.includes(node.type)) found.push(node);
      node.children.forEach(visit);
    };
    visit(this);
    return found;
  }

  /** The nearest node above this one that has one of the types. */
  above(...types: string[]): Node | undefined {
    return this.parent?.is(...types) ? this.parent : this.parent?.above(...types);
  }

  holds(other: Node): boolean {
    return other.file === this.file && this.start <= other.start && other.end <= this.end;
  }
}

/** The expression inside any parentheses. */
export function bare(node: Node): Node {
  const [inner] = node.children;
  return node.is('parenthesized_expression') && inner ? bare(inner) : node;
}

/** The outermost parentheses around an expression, or itself. */
export function clothed(node: Node): Node {
  return node.parent?.is('parenthesized_expression') ? clothed(node.parent) : node;
}

/** The `f` of `f()` and of `a.f()`. */
export function calledName(call: Node): string {
  const callee = call.field('function');
  return (callee?.field('attribute') ?? callee)?.text ?? '';
}

export function receiverOf(call: Node): Node | undefined {
  return call.field('function')?.field('object');
}

/** Every argument as it is written, with keywords and stars. */
export function argumentsOf(call: Node): Node[] {
  const list = call.field('arguments');
  return list?.is('argument_list') ? list.children : list ? [list] : [];
}

export function positionals(call: Node): Node[] {
  return argumentsOf(call).filter((one) => !one.is('keyword_argument', 'dictionary_splat'));
}

export function keyword(call: Node, name: string): Node | undefined {
  return argumentsOf(call)
    .find((one) => one.is('keyword_argument') && one.field('name')?.text === name)
    ?.field('value');
}

export function hasStars(call: Node): boolean {
  return argumentsOf(call).some((one) => one.is('list_splat', 'dictionary_splat'));
}

/** The call of which `node` is an argument. */
export function callTaking(node: Node): Node | undefined {
  const { parent } = clothed(node);
  const list = parent?.is('keyword_argument') ? parent.parent : parent;
  return list?.is('argument_list') && list.parent?.is('call') ? list.parent : undefined;
}

/** The two sides of `a OPERATOR b`. */
export function operands(node: Node, operator: string): [Node, Node] | undefined {
  const [left, right] = [node.field('left'), node.field('right')];
  return left && right && node.field('operator')?.text === operator ? [left, right] : undefined;
}

/** The values that `a or b` and `a if test else b` choose from. */
export function choicesOf(node: Node): Node[] | undefined {
  if (node.is('conditional_expression')) return node.children.filter((_, at) => at !== 1);
  return operands(node, 'or') ?? operands(node, 'and');
}

export function statementOf(node: Node): Node {
  return !node.parent || node.parent.is('block', 'module') ? node : statementOf(node.parent);
}

/** The name of a parameter, whatever its type and default. */
export function parameterName(parameter: Node): Node {
  const [first] = parameter.children;
  return first ? parameterName(first) : parameter;
}

export function decoratorsOf(definition: Node): Node[] {
  return definition.parent?.is('decorated_definition')
    ? definition.parent.children.filter((one) => one.is('decorator'))
    : [];
}

/** The class of which a function is a method. */
export function classOf(fn: Node): Node | undefined {
  const owner = fn.above('class_definition', 'function_definition');
  return owner?.is('class_definition') ? owner : undefined;
}

/** The expressions that a function returns. */
export function resultsOf(fn: Node): Node[] {
  return fn
    .all('return_statement')
    .filter((one) => one.above('function_definition') === fn)
    .flatMap(({ children }) => children);
}
