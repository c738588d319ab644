import { LineMap } from '@bug-hunter/contracts';
import { MOSTLY_ERRORS, SWALLOWED, errorGaps, errorsFillHalf } from '../error-gaps.js';
import type { ParsedSource, SourceText } from '../language.js';
import { collectFacts } from './facts.js';
import { lowerJavaScript } from './lower/index.js';
import { findPatterns } from './patterns/index.js';
import { rawHtmlOf } from './lower/markup.js';
import { extractScripts } from './script-blocks.js';
import { swallowsCode } from './swallowed.js';
import { parseTree } from './syntax-tree.js';
import { ts } from './typescript.js';

export function parseScript(
  { path, text, language }: Required<SourceText>,
  lines: LineMap = new LineMap(text),
): ParsedSource {
  const { code, typed, uses } =
    language !== 'javascript' && language !== 'typescript'
      ? extractScripts(text, language)
      : { code: text, typed: language === 'typescript', uses: undefined };
  const tree = parseTree(path, code, typed);
  if (!tree) throw new RangeError('over the nesting limit');

  // A tree that was repaired after an error has shapes that nobody wrote.
  const found = tree.errors.length === 0 ? findPatterns(tree.file) : undefined;
  const markup = uses && { language, uses };
  const ir = lowerJavaScript(tree.file, found, markup);
  const facts = collectFacts(tree.file, lines, ir.specifiers);
  const errors = tree.errors.map(({ start, messageText }) => ({
    start,
    detail: ts.flattenDiagnosticMessageText(messageText, ' '),
  }));
  const gaps = errorGaps(errors, { path, lines, symbols: facts.symbols });
  const read = markup && rawHtmlOf(tree.file, markup);
  const unread = uses?.find((use) => use.kind === 'raw-html' && !read?.has(use));
  if (unread) {
    const detail = 'The markup writes raw HTML from an expression that could not be read.';
    gaps.push({
      file: path,
      line: lines.position(unread.start).line,
      reason: 'unknown-construct',
      detail,
    });
  }
  const lostToErrors = errorsFillHalf(errors, code)
    ? MOSTLY_ERRORS
    : swallowsCode(tree) && SWALLOWED;
  return { status: 'parsed', ...facts, gaps, ir, ...(lostToErrors && { lostToErrors }) };
}
