import type { Program } from '../program/program.js';
import type { Pattern } from './pattern.js';

/** The end of a text, or the place before a line break that ends it. */
export const LAST_LINE_END = String.raw`(?=\n?$)`;

/** Where a call looks: as the pattern says, at the start, over the whole text, or for every match. */
export type Reach = 'own' | 'start' | 'whole' | 'all';

/** A call that runs a regular expression on a text. */
export interface RegexUse {
  /** The call itself, when it is given the text of the pattern. */
  regex: number;
  subject: number;
  reach: Reach;
  /** What it puts in place of a match, in ECMAScript's notation, if that is written out. */
  replacement?: string | undefined;
  /** Its result holds nothing but text that the pattern has matched. */
  extracts?: boolean;
}

/** What a dialect may ask about values. */
export interface Values {
  definition(node: number): number;
  text(node: number): string | undefined;
}

/** How a language makes and runs regular expressions. Patterns come out in ECMAScript's syntax. */
export interface RegexDialect {
  /** Whether a node's value is a new regular expression. */
  isRegex(program: Program, node: number): boolean;
  /** The pattern that a node makes. Nothing when it is unknown or has no translation. */
  read(program: Program, values: Values, node: number): Pattern | undefined;
  useAt(program: Program, values: Values, site: number): RegexUse | undefined;
  /** The expression that repeats a string literal. */
  repeat(literal: string, times: number): string;
}

/** The pattern whose plain search does what a call of this reach does. */
export function withReach({ source, flags }: Pattern, reach: Reach): Pattern {
  if (reach === 'own') return { source, flags };
  if (reach === 'all') return { source, flags: `${flags}g` };
  return { source: `^(?:${source})${reach === 'whole' ? '$' : ''}`, flags };
}
