import type { Syntax } from './syntax.js';

const ESCAPE = /\\(?:([0-7]{3})|x([\da-f]{2})|u([\da-f]{4})|U(00[\da-f]{6})|(.))/gis;
const CONTROLS: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

function character([, octal, ...rest]: string[]): string {
  const [byte, short, long, other = ''] = rest;
  const hex = byte ?? short ?? long;
  if (octal === undefined && hex === undefined) return CONTROLS[other] ?? other;
  const code = hex === undefined ? Number.parseInt(octal ?? '', 8) : Number.parseInt(hex, 16);
  return String.fromCodePoint(Math.min(code, 0x10ffff));
}

/** The text that a string or a rune stands for. */
export function textOf({ text }: Syntax): string {
  const inner = text.slice(1, -1);
  if (text.startsWith('`')) return inner.replaceAll('\r', '');
  return inner.replace(ESCAPE, (...groups: string[]) => character(groups));
}

export function isString({ type }: Syntax): boolean {
  return type.endsWith('string_literal');
}
