import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../../program/program.js';
import { wordsOf } from '../../program/words.js';

const PASSWORD = /(?:^| )(?:password|passwd|pass|pwd|pw|passphrase)(?: (?:\d|bytes|text|plain))?$/;
const NOT_THE_TEXT =
  /^(?:has|is|use|show|hashed|hash|encrypted|masked|first|second|render|num)\b|hash|crypt/;

export function namesPassword(name: string): boolean {
  const words = wordsOf(name);
  return PASSWORD.test(words) && !NOT_THE_TEXT.test(words);
}

/** The variable or field that a node reads: `b` for `b`, `a.b` and `a.get('b')`. */
export function nameOf(program: Program, node: number): string {
  const op = program.op(node);
  if (op === Op.Read || op === Op.Member || op === Op.Parameter) return program.text(node);
  const isLookup =
    op === Op.Call && /^(?:get(?:_argument)?|Get(?:Header)?)$/.test(program.spelling(node));
  const key = isLookup ? program.origin(program.argument(node, 0)) : NONE;
  return program.op(key) === Op.String ? program.text(key) : '';
}
