import type { Node } from 'web-tree-sitter';

/** The named children, without comments. */
export function parts(node: Node | null | undefined): Node[] {
  return (node?.namedChildren ?? []).filter((child): child is Node => !!child && !child.isExtra);
}

export function field(node: Node, name: string): Node | undefined {
  return node.childForFieldName(name) ?? undefined;
}

export function fields(node: Node, name: string): Node[] {
  return node.childrenForFieldName(name).filter((child): child is Node => !!child?.isNamed);
}

/** The expression inside parentheses, or inside the node that wraps an annotation. */
export function unwrap(node: Node): Node {
  const isWrapper = node.type === 'parenthesized_expression' || node.type === 'type';
  const inner = isWrapper ? parts(node)[0] : undefined;
  return inner ? unwrap(inner) : node;
}

/** `c` of `a.b.c`, of `c` and of `a.c(…)`; empty for anything else. */
export function lastName(node: Node | undefined): string {
  switch (node?.type) {
    case 'identifier':
      return node.text;
    case 'attribute':
      return field(node, 'attribute')?.text ?? '';
    case 'call':
      return lastName(field(node, 'function'));
    default:
      return '';
  }
}

export function isAsync(node: Node): boolean {
  return node.firstChild?.type === 'async';
}

const TARGET_LISTS =
  /^(?:pattern_list|expression_list|(?:tuple|list|list_splat)(?:_pattern)?|as_pattern_target|parenthesized_expression)$/;

/** The variables that an assignment to `target` binds. */
export function boundNames(target: Node | undefined): string[] {
  if (target?.type === 'identifier') return [target.text];
  return target && TARGET_LISTS.test(target.type) ? parts(target).flatMap(boundNames) : [];
}

export function argumentsOf(call: Node): Node[] {
  const list = field(call, 'arguments');
  return list?.type === 'generator_expression' ? [list] : parts(list);
}
