import type { Node } from 'web-tree-sitter';

const NO_PARTS: Syntax[] = [];
/** Nothing inside these is read but their text. */
const LEAF = /identifier$|string_literal$|^(?:int|float|imaginary|rune)_literal$/;
/** The tokens that tell one form of a node from another, and have no field. */
const TELLING = new Set([':=', '*']);

/** A named node of the parser's tree. The parser's own nodes cross into WebAssembly at every step. */
export class Syntax {
  /** The named children, without comments. */
  parts: Syntax[] = NO_PARTS;
  /** Its operator; else a `:=` or a `*` that it holds. */
  operator: string = '';
  /** Its neighbours among the parts of its parent. */
  previous: Syntax | undefined;
  next: Syntax | undefined;

  constructor(
    readonly type: string,
    /** The field of its parent that it fills. */
    readonly role: string,
    readonly start: number,
    readonly end: number,
    readonly parent: Syntax | undefined,
    private readonly source: string,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  field(role: string): Syntax | undefined {
    return this.parts.find((part) => part.role === role);
  }

  fields(role: string): Syntax[] {
    return this.parts.filter((part) => part.role === role);
  }

  /** The expressions of the list in a field. */
  list(role: string): Syntax[] {
    return this.field(role)?.parts ?? NO_PARTS;
  }

  /** Itself and all below it, outermost first. */
  descendants(): Syntax[] {
    const all: Syntax[] = [this];
    for (const { parts } of all) for (const part of parts) all.push(part);
    return all;
  }
}

/** Copies the tree in one walk. */
export function readSyntax(root: Node, text: string): Syntax {
  const { language } = root.tree;
  const kinds: { type: string; isNamed: boolean; isLeaf: boolean }[] = [];
  const cursor = root.walk();
  const end = Math.min(root.endIndex, text.length);
  const top = new Syntax(root.type, '', root.startIndex, end, undefined, text);
  let parent: Syntax | undefined = cursor.gotoFirstChild() ? top : undefined;
  while (parent) {
    const id = cursor.nodeTypeId;
    const { type, isNamed, isLeaf } = (kinds[id] ??= {
      type: cursor.nodeType,
      isNamed: cursor.nodeIsNamed,
      isLeaf: LEAF.test(cursor.nodeType),
    });
    if (!isNamed) {
      const hasOperator = /^(?:unary|binary|assignment)_/.test(parent.type);
      if (hasOperator || TELLING.has(type)) parent.operator = type;
    } else if (type !== 'comment') {
      const role = language.fields[cursor.currentFieldId] ?? '';
      const node: Syntax = new Syntax(type, role, cursor.startIndex, cursor.endIndex, parent, text);
      node.previous = parent.parts.at(-1);
      if (node.previous) node.previous.next = node;
      if (parent.parts === NO_PARTS) parent.parts = [node];
      else parent.parts.push(node);
      if (!isLeaf && cursor.gotoFirstChild()) {
        parent = node;
        continue;
      }
    }
    while (parent && !cursor.gotoNextSibling()) {
      cursor.gotoParent();
      parent = parent.parent;
    }
  }
  cursor.delete();
  return top;
}

/** What parentheses hold. */
export function unwrap(node: Syntax): Syntax {
  const inner = /^parenthesized_|^literal_element$/.test(node.type) ? node.parts[0] : undefined;
  return inner ? unwrap(inner) : node;
}

/** The statements of a block or of a clause. */
export function statementsOf(node: Syntax | undefined): Syntax[] {
  return node?.parts.find(({ type }) => type === 'statement_list')?.parts ?? NO_PARTS;
}

/** `C` of `C`, of `a.b.C`, of `*pkg.C[T]` and of `a.C(…)`; empty for anything else. */
export function lastName(node: Syntax | undefined): string {
  switch (node?.type) {
    case 'identifier':
    case 'type_identifier':
    case 'field_identifier':
      return node.text;
    case 'selector_expression':
      return lastName(node.field('field'));
    case 'qualified_type':
      return lastName(node.field('name'));
    case 'call_expression':
    case 'generic_type':
    case 'pointer_type':
    case 'parenthesized_type':
      return lastName(node.parts[0]);
    default:
      return '';
  }
}
