import { decline } from '../../mechanical/site.js';
import { isHole, type Part } from './literals.js';
import { assignedTo, isRead, reaching, readsOf, scopeOf } from './scopes.js';
import { bare, calledName, callTaking, type Node } from './syntax.js';
import { partsOf } from './text-parts.js';

/** An expression that starts a text, or adds to its end. */
export interface Builder {
  node: Node;
  parts: Part[];
  appends: boolean;
  /** The variable that it is assigned to. */
  binding?: Node;
}

const LOGS = /^(print|debug|info|warn|warning|error|exception|log)$/;

/**
 * The expressions that build the text of an argument, in the order of the source. It declines a
 * variable whose text goes anywhere else than there and into a log.
 */
export function buildersOf(argument: Node, what: string): Builder[] {
  const use = bare(argument);
  const read = (node: Node): Part[] =>
    partsOf(node) ?? decline(`the ${what} is not put together here from fixed text and values`);
  if (!use.is('identifier')) return [{ node: use, parts: read(use), appends: false }];

  const builders = new Map<Node, Builder>();
  const reads = [use];
  for (const name of reads) {
    for (const binding of reaching(name).filter((one) => !builders.has(one))) {
      const isAdded = binding.parent?.field('operator')?.text === '+=';
      const value = isAdded ? binding.parent?.field('right') : assignedTo(binding);
      if (
        !value ||
        scopeOf(binding) !== scopeOf(use) ||
        !binding.parent?.parent?.is('expression_statement') ||
        binding.parent.field('right') !== value
      ) {
        decline(`the ${what} is not put together here from fixed text and values`);
      }
      const parts = read(value);
      const [first] = parts;
      const itself = isHole(first) && first.node.text === use.text ? first.node : undefined;
      if (itself) reads.push(itself);
      if (
        value
          .all('identifier')
          .some((one) => one !== itself && one.text === use.text && isRead(one))
      ) {
        decline(`\`${use.text}\` names both the ${what} and a value in it`);
      }
      builders.set(binding, {
        node: bare(value),
        parts,
        appends: isAdded || itself !== undefined,
        binding,
      });
    }
  }
  const others = [...builders.keys()].flatMap(readsOf).filter((one) => !reads.includes(one));
  if (builders.size === 0 || !others.every(isLogged))
    decline(`the text of the ${what} is used elsewhere too`);
  return [...builders.values()].sort((a, b) => a.node.start - b.node.start);
}

export function isLogged(node: Node): boolean {
  for (let at: Node | undefined = node; at && !at.is('block'); at = at.parent) {
    const call = callTaking(at);
    if (call && calledName(call) !== 'format') return LOGS.test(calledName(call));
  }
  return false;
}
