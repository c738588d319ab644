import type { LineMap } from '@bug-hunter/contracts';
import type { Node, QueryMatch } from 'web-tree-sitter';
import type { CodeSymbol } from '../language.js';
import type { QueryFile } from './query-file.js';

/** One match of a pattern that captures a definition and its `@name`. */
export interface Definition {
  kind: CodeSymbol['kind'];
  start: number;
  end: number;
  name: string;
  nameStart: number;
  /** The type that it belongs to without standing inside it, as in `Store::save`. */
  owner: string | undefined;
}

const KINDS: readonly Definition['kind'][] = [
  'function',
  'method',
  'class',
  'variable',
  'type',
  'namespace',
];
const MAX_NAME = 200;
const MAX_HEAD = 200;
const QUALIFIER = /(?<=([\w$]{0,60})(?:\(\)|<[\w ,]{0,40}>)?(?:\s{0,40}\??(?:\.|->)|::|\\))/y;

/** The name before the `.`, `::`, `->` or `\` that ends at an offset; empty after an expression. */
export function qualifierAt(text: string, offset: number): string | undefined {
  QUALIFIER.lastIndex = offset;
  return QUALIFIER.exec(text)?.[1];
}

export function definitionOf({ captures }: QueryMatch, text: string): Definition | undefined {
  const captured = (name: string): Node | undefined =>
    captures.find((capture) => capture.name === name)?.node;
  const kind = KINDS.find(captured);
  const whole = kind && captured(kind);
  const named = captured('name');
  if (!kind || !whole || !named) return undefined;
  const { startIndex: nameStart, endIndex: nameEnd } = innermostName(named);
  if (nameEnd === nameStart || nameEnd - nameStart > MAX_NAME) return undefined;
  const receiver = captured('owner');
  const qualifier = nameStart > named.startIndex ? qualifierAt(text, nameStart) : undefined;
  return {
    kind,
    start: whole.startIndex,
    end: whole.endIndex,
    name: text.slice(nameStart, nameEnd),
    nameStart,
    owner: (receiver ? innermostName(receiver).text.slice(0, MAX_NAME) : qualifier) || undefined,
  };
}

/** Unwraps pointers, parameters, type arguments and scopes: `*Store<T>::save(int)` is `save`. */
function innermostName(outer: Node): Node {
  for (let node = outer; ;) {
    const inner =
      node.childForFieldName('declarator') ??
      node.childForFieldName('name') ??
      node.childForFieldName('type') ??
      (/_(?:declarator|type)$/.test(node.type) ? node.lastNamedChild : null);
    if (!inner) return node;
    node = inner;
  }
}

/** Nests the definitions by their ranges. Of those that share a name's place, the widest stays. */
export function nestSymbols(
  definitions: readonly Definition[],
  { text, lines, language }: { text: string; lines: LineMap; language: QueryFile },
): CodeSymbol[] {
  const symbols: CodeSymbol[] = [];
  const open: CodeSymbol[] = [];
  const taken = new Set<number>();
  const ordered = definitions.toSorted(
    (a, b) => a.start - b.start || b.end - a.end || a.nameStart - b.nameStart,
  );
  for (const { kind, start, end, name, nameStart, owner } of ordered) {
    if (taken.has(nameStart)) continue;
    taken.add(nameStart);
    while ((open.at(-1)?.end ?? Infinity) < end) open.pop();
    const outer = open.at(-1);
    const isLocal = outer?.kind === 'function' || outer?.kind === 'method';
    const isMember = owner !== undefined || outer?.kind === 'class';
    const head = text.slice(Math.max(start, nameStart - MAX_HEAD), nameStart);
    const symbol: CodeSymbol = {
      name,
      qualifiedName: [outer?.qualifiedName, owner, name].filter(Boolean).join('.'),
      kind: kind === 'function' && isMember ? 'method' : kind,
      // The members of an interface need no modifier.
      exported:
        outer?.kind === 'type' ? outer.exported : !isLocal && language.isExported(name, head),
      start,
      end,
      lineStart: lines.position(start).line,
      lineEnd: lines.position(Math.max(start, end - 1)).line,
    };
    symbols.push(symbol);
    if (kind !== 'variable') open.push(symbol);
  }
  return symbols;
}
