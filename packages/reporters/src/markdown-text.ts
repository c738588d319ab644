import { harmlessLogLine, harmlessText } from './harmless-text.js';

/** Forges make mentions, references, links, emoji and maths of these after reading the escapes. */
const LINKED: RegExp = /[@$]|:\/\/|www\.|[#!&%~]\d|\bGH-\d|:[\w+-]+:/i;
/** A word stops at a pipe and a backtick, so its code span is also safe in a table. */
const PIECE: RegExp = /[^\s|`]+|[|`]/g;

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

/** Prose as one line that stays text in a paragraph, heading, list item or table cell. */
export function markdownText(text: string): string {
  return harmlessText(text.replace(/\r?\n/g, ' '))
    .trim()
    .replace(PIECE, escapePiece)
    .replace(/^[-+=:/]/, '\\$&')
    .replace(/^(\d+)([.)])/, '$1\\$2');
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
