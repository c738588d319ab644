import { bare, parameterName, type Node } from './syntax.js';

const COMPREHENSION = /_comprehension$|^generator_expression$/;
const FUNCTION = /^(function_definition|lambda)$/;
const UNPACKING = /^(pattern_list|(tuple|list|list_splat)_pattern|tuple|list)$/;
const LEAVES = /^(return|raise)_statement$/;

/** By scope and name. It is filled once for each file. */
const tables = new WeakMap<Node, Map<string, Node[]>>();
const indexed = new WeakSet<Node>();

/** The node whose variables are in sight at `node`. A default belongs to the scope outside. */
export function scopeOf(node: Node): Node {
  const { parent } = node;
  if (!parent) return node;
  const hasBody = FUNCTION.test(parent.type) || parent.is('class_definition');
  return (hasBody && node.role === 'body') || COMPREHENSION.test(parent.type)
    ? parent
    : scopeOf(parent);
}

export function rootOf(node: Node): Node {
  return node.above('module') ?? node;
}

/** The parameter, with its type and default, that a name declares. */
export function parameterOf(name: Node): Node | undefined {
  for (let at: Node = name; at.parent && parameterName(at) === name; at = at.parent) {
    if (at.parent.is('parameters', 'lambda_parameters')) return at;
  }
  return undefined;
}

function isTarget(node: Node): boolean {
  const { parent, role } = node;
  if (!parent) return false;
  if (UNPACKING.test(parent.type)) return isTarget(parent);
  if (role === 'left') return /assignment$|^for_/.test(parent.type);
  if (role === 'name') return /_definition$|^named_expression$/.test(parent.type);
  return parent.is('as_pattern_target', 'delete_statement');
}

function isImported(name: Node): boolean {
  const { parent, role } = name;
  if (parent?.is('aliased_import')) return role === 'alias';
  if (!parent?.is('dotted_name') || parent.children[0] !== name) return false;
  // The names in a `case` capture what they match.
  if (parent.parent?.is('case_pattern', 'keyword_pattern')) return parent.children.length === 1;
  return parent.role === 'name' && !parent.parent?.is('aliased_import');
}

function index(root: Node): void {
  indexed.add(root);
  const declared = root
    .all('global_statement', 'nonlocal_statement')
    .flatMap((one) => one.children);
  for (const name of root.all('identifier')) {
    const owner = parameterOf(name)?.parent?.parent;
    if (!owner && !isTarget(name) && !isImported(name)) continue;
    let scope = owner ?? scopeOf(name);
    const outer = declared.find((one) => one.text === name.text && scopeOf(one) === scope);
    if (outer) scope = outer.parent?.is('global_statement') ? root : scopeOf(scope);
    const table = tables.get(scope) ?? new Map<string, Node[]>();
    tables.set(scope, table.set(name.text, [...(table.get(name.text) ?? []), name]));
  }
}

/** Where the scope itself gives a value to a name. */
export function bindingsIn(scope: Node, name: string): Node[] {
  const root = rootOf(scope);
  if (!indexed.has(root)) index(root);
  return tables.get(scope)?.get(name) ?? [];
}

/** Every place that gives a value to the variable that `name` means at `at`. */
export function bindingsOf(name: string, at: Node): Node[] {
  const first = at.is('module') ? at : scopeOf(at);
  for (let scope = first; ; scope = scopeOf(scope)) {
    const found = scope === first || !scope.is('class_definition') ? bindingsIn(scope, name) : [];
    if (found.length > 0 || scope.is('module')) return found;
  }
}

/** The bindings whose value a name may have where it is read. It may give too many, never too few. */
export function reaching(use: Node): Node[] {
  const all = bindingsOf(use.text, use);
  const scope = scopeOf(use);
  if (all.length < 2 || all.some((one) => !parameterOf(one) && scopeOf(one) !== scope)) return all;
  if (!all.every((one) => scope.holds(one))) return all;
  const found = new Set<Node>();
  const take = (within: Node): void =>
    all.filter((one) => within.holds(one)).forEach((one) => found.add(one));
  const result = (): Node[] => all.filter((one) => found.has(one));
  for (let at = use; at.parent && at !== scope; at = at.parent) {
    const { parent } = at;
    const earlier = parent.children.slice(0, parent.children.indexOf(at)).reverse();
    if (parent.is('block', 'module')) {
      for (const statement of earlier) {
        take(statement);
        if (alwaysBinds(statement, all)) return result();
      }
    } else if (parent.is('for_statement', 'while_statement')) take(parent);
    else if (!parent.is('assignment', 'augmented_assignment')) {
      // The branches of an `if` exclude each other.
      const isBranch = (one: Node): boolean =>
        parent.is('if_statement') && one.role !== 'condition';
      earlier.filter((one) => !isBranch(one)).forEach(take);
    }
    if (parent.is('if_statement')) parent.all('named_expression').forEach(take);
  }
  return result();
}

/** Whether the code after a statement is never reached with an older value of the variable. */
function alwaysBinds(statement: Node, bindings: readonly Node[]): boolean {
  const inBlock = (block: Node | undefined): boolean =>
    block?.children.some((one) => LEAVES.test(one.type) || alwaysBinds(one, bindings)) ?? false;
  if (statement.is('if_statement')) {
    const others = statement.children.filter(({ role }) => role === 'alternative');
    const blocks = [statement.field('consequence'), ...others.map((one) => one.children.at(-1))];
    return others.some((one) => one.is('else_clause')) && blocks.every(inBlock);
  }
  const [assignment] = statement.is('expression_statement') ? statement.children : [];
  return bindings.some((one) => one.parent === assignment && assignedTo(one) !== undefined);
}

/** The `value` of `name = value` and of `name := value`. */
export function assignedTo(binding: Node): Node | undefined {
  const { parent } = binding;
  if (parent?.is('named_expression')) return parent.field('value');
  let value = parent?.is('assignment') ? parent.field('right') : undefined;
  while (value?.is('assignment')) value = value.field('right');
  return value;
}

/** What a name stands for when only one assignment can have set it, or else the expression itself. */
export function valueOf(node: Node): Node {
  const seen = new Set<Node>();
  let value = bare(node);
  while (value.is('identifier') && !seen.has(value)) {
    seen.add(value);
    const [only, other] = reaching(value);
    value = bare((only && !other && assignedTo(only)) || value);
  }
  return value;
}

/** Whether an identifier reads a variable, and is not the name of a field, a keyword or a target. */
export function isRead(name: Node): boolean {
  const isLabel = name.role === 'attribute' || name.role === 'name' || name.role === 'alias';
  return !isLabel && !name.parent?.is('dotted_name') && !isTarget(name) && !parameterOf(name);
}

/** The places that may read the value that a binding gives. */
export function readsOf(binding: Node): Node[] {
  return rootOf(binding)
    .all('identifier')
    .filter((one) => one.text === binding.text && isRead(one) && reaching(one).includes(binding));
}
