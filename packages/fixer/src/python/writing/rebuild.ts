import type { Edit } from '../../edits.js';
import type { Builder } from '../program/builders.js';
import { isHole, type Part } from '../program/literals.js';
import { readsOf, reaching, scopeOf, valueOf } from '../program/scopes.js';
import { bare, operands, type Node } from '../program/syntax.js';
import { patternOf } from '../program/text-parts.js';
import { decline, isRepeatable, replace } from '../site.js';
import { writeText, type Filled } from './strings.js';
import type { Writer } from './writer.js';

/** The edits after which a builder makes `parts`. */
export function rebuild(
  writer: Writer,
  { node, parts: old, binding }: Builder,
  parts: readonly (Part | Filled)[],
): Edit[] {
  const holes = old.filter(isHole).map((hole) => hole.node);
  if (holes.some((one, at) => holes.indexOf(one) !== at && !isRepeatable(one))) {
    decline('a value that is used twice is made by a call that may do more');
  }
  const [first, ...rest] = parts;
  if (isHole(first) && first.by === '+' && first.node.text === binding?.text) {
    return [replace(node, `${binding.text} + ${writeText(rest, node, writer.quote)}`)];
  }
  const [apart] = patternsApart(node);
  if (!apart) return [replace(node, writeText(parts, node, writer.quote))];
  // The text stays in its variable, and is no longer filled in.
  const [definition] = reaching(apart);
  const isOwn =
    definition && readsOf(definition).length === 1 && scopeOf(definition) === scopeOf(apart);
  if (!isOwn || patternOf(node) !== apart || parts.some(isHole))
    decline('the text is a pattern that is kept elsewhere');
  const literal = valueOf(apart);
  return [replace(literal, writeText(parts, literal, writer.quote)), replace(node, apart.text)];
}

/** The variables that hold the patterns which an expression fills in. */
function patternsApart(node: Node): Node[] {
  const value = bare(node);
  const pattern = patternOf(value);
  if (pattern) return bare(pattern).is('identifier') ? [pattern] : [];
  return operands(value, '+')?.flatMap(patternsApart) ?? [];
}
