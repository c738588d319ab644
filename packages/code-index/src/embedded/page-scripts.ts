import type { LineMap } from '@bug-hunter/contracts';
import { findServerTags, maskServerTags, type EmbeddedCode } from '@bug-hunter/sources/internal';
import { SWALLOWED } from '../error-gaps.js';
import { parseScript } from '../javascript/language.js';
import { parseTree } from '../javascript/syntax-tree.js';
import type { ParsedSource } from '../language.js';

/** The scripts of a page as one program: they share their global names, as in a browser. */
export function parsePageScripts(
  path: string,
  { code: { text }, blocks }: EmbeddedCode,
  lines: LineMap,
): ParsedSource {
  let code = '';
  const templated: EmbeddedCode['blocks'] = [];
  for (const { start, end } of blocks) {
    const written = text.slice(start, end);
    const tags = findServerTags(written);
    if (tags.length === 0) continue;
    templated.push({ start, end });
    // JavaScript has `{{` of its own, and the branches of a condition may be values.
    const masked = maskServerTags(written, tags);
    const readings = [written, masked, maskServerTags(written, tags, true)];
    const valid = readings.find((one) => parseTree(path, one, false)?.errors.length === 0);
    code += text.slice(code.length, start) + (valid ?? masked);
  }
  code += text.slice(code.length);

  const parsed = parseScript({ path, text: code, language: 'javascript' }, lines);
  if (parsed.status !== 'parsed') return parsed;
  // What looks constant, repeated or unused there depends on what the server fills in.
  const { ir } = parsed;
  const faults = ir.faults.filter(({ node }) => {
    const at = ir.start[node] ?? 0;
    return !templated.some(({ start, end }) => start <= at && at < end);
  });
  // A short script that only the server can complete is everyday code, and stays a gap.
  const isLost = templated.length === 0 && parsed.lostToErrors === SWALLOWED;
  return { ...parsed, ir: { ...ir, faults }, lostToErrors: isLost ? SWALLOWED : undefined };
}
