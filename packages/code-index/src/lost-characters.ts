import type { ParsedSource } from './language.js';
import { ruleOf } from './syntax-rules/index.js';

/** What decoding gives for a byte that is not UTF-8, such as a Latin-1 `é`. */
export const LOST = '\ufffd';

/** The text with a letter for each lost character, so that a name which holds one still parses. */
export function withLetters(text: string): string {
  return text.replaceAll(LOST, 'ª');
}

/** `'é'` and `'è'` read the same once both are lost, which does not make them duplicates. */
export function withoutLookAlikes(parsed: ParsedSource, text: string): ParsedSource {
  if (parsed.status !== 'parsed' || !text.includes(LOST)) return parsed;
  const { ir } = parsed;
  const faults = ir.faults.filter(
    ({ kind, node }) =>
      !ruleOf(kind)?.restsOnEqualText || !text.slice(ir.start[node], ir.end[node]).includes(LOST),
  );
  return { ...parsed, ir: { ...ir, faults } };
}
