import { harmlessLogLine, harmlessText } from './harmless-text.js';

/** Forges make mentions, references, links, emoji and maths of these after reading the escapes. */
const LINKED: RegExp = /[@$]|:\/\/|www\.|[#!&%~]\d|\bGH-\d|:[\w+-]+:/i;
/** A word stops at a pipe and a backtick, so its code span is also safe in a table. */
const PIECE: RegExp = /[^\s|`]+|[|`]/g;

/** A quote stands between spaces and punctuation, so no other code span can touch its own. */
const QUOTE: RegExp = /(?<=(?:^|\s)\(?)`([^\s`].{0,299}?)`(?=(?:'s)?[.,;:?)]{0,3}(?:\s|$))/;

function backticksAround(text: string, least: number): string {
  const runs = text.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), least));
}

/** A code span. It is not for table cells, which end at a pipe even inside code. */
export function markdownCode(text: string): string {
  const code = harmlessLogLine(harmlessText(text)) || ' ';
  const ticks = backticksAround(code, 1);
  const padding = /^[ `]|[ `]$/.test(code) && /[^ ]/.test(code) ? ' ' : '';
  return ticks + padding + code + padding + ticks;
}

function escapePiece(piece: string): string {
  if (piece === '`') return '&#96;';
  return LINKED.test(piece) ? markdownCode(piece) : piece.replace(/[\\*_[\]<>&|~#{}]/g, '\\$&');
}

function oneLine(text: string): string {
  return harmlessText(text.replace(/\r?\n/g, ' ')).trim();
}

function escapeStart(line: string): string {
  return line.replace(/^[-+=:/]/, '\\$&').replace(/^(\d+)([.)])/, '$1\\$2');
}

/** Prose as one line that stays text in a paragraph, heading, list item or table cell. */
export function markdownText(text: string): string {
  return escapeStart(oneLine(text).replace(PIECE, escapePiece));
}

/** As `markdownText`, but what it quotes in backticks is set as code. It is not for table cells. */
export function markdownProse(text: string): string {
  const parts = oneLine(text)
    .split(QUOTE)
    .map((part, at) => (at % 2 === 1 ? markdownCode(part) : part.replace(PIECE, escapePiece)));
  return escapeStart(parts.join(''));
}

/** A fenced block that its content cannot close. `language` must not come from a repository. */
export function markdownBlock(text: string, language: string = 'text'): string {
  const code = text
    .split(/\r?\n/)
    .map((line) => harmlessLogLine(harmlessText(line.replaceAll('\t', '  '))))
    .join('\n');
  const fence = backticksAround(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}
