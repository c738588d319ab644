import { LineMap } from '@bug-hunter/contracts';
import { languageOf } from '../catalog.js';
import type { EmbeddedCode } from './embedded-code.js';
import { readNotebook } from './notebook.js';
import { readPage, readPug } from './page.js';

/** These hold a program of their own, or are no HTML, so every line of them needs a model. */
const SERVER_PAGE = /\.(?:jspx?|aspx?|ascx|cshtml|vbhtml|razor|cfml?|haml|slim|marko)$/i;

interface FileText {
  path: string;
  language: string;
  text: string;
}

/** Undefined for a file that is code from start to end. */
export function embeddedCode({ path, language, text }: FileText): EmbeddedCode | undefined {
  if (language === 'notebook') return readNotebook(text);
  if (language === 'html' || language === 'jinja') return readPage(text, language === 'jinja');
  if (language !== 'template' || SERVER_PAGE.test(path)) return undefined;
  return /\.(?:pug|jade)$/i.test(path) ? readPug(text) : readPage(text, true);
}

/** The numbers of the file's lines that hold code. */
export function codeLines(text: string, { places }: EmbeddedCode): Set<number> {
  const lines = new LineMap(text);
  const numbers = new Set<number>();
  for (const { start, end } of places) {
    const last = lines.position(Math.max(start, end - 1)).line;
    for (let line = lines.position(start).line; line <= last; line++) numbers.add(line);
  }
  return numbers;
}

/**
 * What a model is shown. A plain page's markup and a notebook's prose and outputs become empty
 * lines. `shown` is the text with its secrets masked.
 */
export function textToReview(path: string, text: string, shown: string = text): string {
  const language = languageOf(path, text);
  const isPlain = language === 'html' && !/\{[{%]|<%/.test(text);
  const embedded =
    isPlain || language === 'notebook' ? embeddedCode({ path, language, text }) : undefined;
  if (embedded === undefined || embedded.problem !== undefined) return shown;
  const kept = codeLines(text, embedded);
  return shown
    .split(/\r\n?|\n/)
    .map((line, at) => (kept.has(at + 1) ? line : ''))
    .join('\n');
}
