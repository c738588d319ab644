import type { Node } from 'web-tree-sitter';
import {
  around,
  bindingsOf,
  literalOf,
  MAX_CANDIDATES,
  scopeOf,
  usesOf,
} from '../python/shapes.js';
import { argumentsOf, field, parts } from '../python/syntax.js';
import { quoteCode as quote } from '../quote-code.js';
import { pythonForm, type Found, type SyntaxRule } from './rule.js';

const MUTABLE = /^(?:[[{]|(?:list|dict|set|(?:collections\.)?(?:defaultdict|OrderedDict|deque))\()/;
const EMPTY = /^(?:\[\]|\{\}|[\w.]+\(\))$/;
const GROWS = /^(?:append|appendleft|extend|insert|add|update|setdefault)$/;
const SHRINKS = /^(?:pop|popleft|popitem|remove|clear)$/;
/** A default is a known way to keep state between calls. */
const KEPT = /^_|cache|memo|registry|static|counter|warned/i;
/** A web framework passes its handlers a copy. */
const HANDLER = /^@[\w.]+\.(?:get|post|put|patch|delete|api_route)\(/m;

export const mutatedDefault: SyntaxRule = {
  id: 'mutated-default',
  title: 'Default argument is changed',
  description:
    'A default list, dict or set is made once, when the function is defined. What one call ' +
    'puts into it is still there for the next.',
  severity: 'Medium',
  category: 'logic',
  cwe: 'CWE-665',
  limits:
    'The change must be in the function itself. It is silent when the name suggests a cache, ' +
    'and gives a hypothesis when every known caller passes the argument.',
  language: 'python',
  ...pythonForm(
    'Default to None and make the value in the function, or change a copy.',
    `def tagged(tag, tags=[]):\n    tags.append(tag)\n    return tags`,
    'tags.append(tag)',
    'tags = [*tags, tag]',
  ),
  tier: 'structural',
  note: 'this changes the value that later calls get',
  python: { default_parameter: inPython, typed_default_parameter: inPython },
};

const isConditional = (node: Node): boolean =>
  around(node).some(({ type }) => type === 'if_statement');

/** Whether a call of `update` writes out all its keys. */
function hasFixedKeys(call: Node): boolean {
  const entries = parts(field(call, 'arguments')).flatMap((given) =>
    given.type === 'dictionary' ? parts(given) : [given],
  );
  return entries.every(
    (entry) =>
      entry.type === 'keyword_argument' ||
      (entry.type === 'pair' && literalOf(field(entry, 'key')) !== undefined),
  );
}

/** The expression that changes the value at `use` in a way that a later call could notice. */
function mutationAt(use: Node, initial: string, isReturned: boolean): Node | undefined {
  const { parent } = use;
  const outer = parent?.parent;
  if (!parent || !outer || parent.startIndex !== use.startIndex) return undefined;
  if (parent.type === 'augmented_assignment')
    return /^(?:\[|list)/.test(initial) ? parent : undefined;
  if (outer.startIndex !== use.startIndex) return undefined;
  if (parent.type === 'attribute' && outer.type === 'call') {
    const method = field(parent, 'attribute')?.text ?? '';
    if (SHRINKS.test(method)) return EMPTY.test(initial) ? undefined : outer;
    const isFixed = /^(?:add|setdefault)$/.test(method) && argumentsOf(outer).every(literalOf);
    if (method === 'update' && hasFixedKeys(outer) && !isConditional(outer) && !isReturned) return;
    return GROWS.test(method) && !isFixed ? outer : undefined;
  }
  if (parent.type !== 'subscript' || initial.startsWith('[')) return undefined;
  if (outer.type !== 'assignment') return outer.type === 'augmented_assignment' ? outer : undefined;
  if (literalOf(field(parent, 'subscript')) === undefined) return outer;
  // A key that every call writes anew shows only in what earlier calls have returned.
  const value = field(outer, 'right');
  if (!literalOf(value) && !/^(?:true|false|none)$/.test(value?.type ?? ''))
    return isConditional(outer) || isReturned ? outer : undefined;
  // A fixed mark carries nothing of an earlier call, and matters only to who looks for it.
  const key = field(parent, 'subscript')?.text.replace(/['"]/g, '') ?? '';
  const isRead = isReturned || (scopeOf(use)?.text.split(key).length ?? 0) > 2;
  return isConditional(outer) && isRead ? outer : undefined;
}

function inPython(node: Node): Found | undefined {
  const initial = field(node, 'value')?.text ?? '';
  if (!MUTABLE.test(initial)) return undefined;
  const name = field(node, 'name')?.text ?? '';
  const fn = scopeOf(node);
  // The default of an inner function is new for each call of the outer one.
  if (!fn || KEPT.test(name) || scopeOf(fn)?.type === 'function_definition') return undefined;
  const decorators =
    fn.parent?.type === 'decorated_definition' ? parts(fn.parent).slice(0, -1) : [];
  if (decorators.some(({ text }) => HANDLER.test(text))) return undefined;
  const body = field(fn, 'body');
  const end = bindingsOf(body, name)[0]?.startIndex ?? Infinity;
  const uses = usesOf(body, name).filter(
    (use) => use.startIndex < end && scopeOf(use)?.id === fn.id,
  );
  const isReturned = uses.some((use) => use.parent?.type === 'return_statement');
  // What is taken out again, as from a stack, leaves the default as it was.
  const isRestored =
    EMPTY.test(initial) &&
    usesOf(body, name).some((use) => SHRINKS.test(use.nextNamedSibling?.text ?? ''));
  const isSkipped = (use: Node): boolean =>
    EMPTY.test(initial) && around(use).some((outer) => field(outer, 'condition')?.text === name);
  const [at] = uses
    .slice(0, MAX_CANDIDATES)
    .flatMap((use) => (isSkipped(use) ? [] : (mutationAt(use, initial, isReturned) ?? [])));
  if (!at || isRestored) return undefined;
  return {
    at,
    omitted: name,
    claim: `${quote(at.text)} changes the default value of ${quote(name)}, which all calls share.`,
    trigger: `Call the function twice without ${quote(name)}: the second call starts with what the first has left`,
  };
}
