import type { CodeSymbol } from './language.js';

/** The innermost symbol that holds an offset. */
export function enclosingSymbol(
  symbols: readonly CodeSymbol[],
  offset: number,
): CodeSymbol | undefined {
  return symbols.findLast((symbol) => symbol.start <= offset && offset < symbol.end);
}
