import { Op } from '@bug-hunter/code-index/internal';
import type { Program } from './program.js';

/** A step into a value: an interned field name, or one of these. */
export const Step = {
  /** Any element or field. */
  Element: -2,
  /** Any of its keys. */
  Key: -3,
  /** What calling it gives. */
  Result: -4,
  /** The value itself, or anything inside it at any depth. */
  Deep: -5,
  /** The end of a path that grew too long: a field that no write names. */
  Lost: -6,
  /** The first part of a tuple that the code writes out. No list, dictionary or input has one. */
  First: -7,
  /** What the file holds that the value names, or has open. Of a folder, what any file in it holds. */
  Content: -8,
  /** What the call throws. */
  Thrown: -9,
} as const;

/** How a library model writes `Step.Content`. */
export const CONTENT = '<file>';

export function isDigit(text: string): boolean {
  return text.length === 1 && text >= '0' && text <= '9';
}

/** Whether a step names a field, and no position. */
export function namesField(program: Program, step: number | undefined): boolean {
  return step !== undefined && step >= 0 && !isDigit(program.string(step));
}

/** The step for a field's name, where `*` is any element and `**` anything inside. */
export function stepOf(program: Program, field: string): number {
  if (field === '*') return Step.Element;
  if (field === CONTENT) return Step.Content;
  return field === '**' ? Step.Deep : program.intern(field);
}

/** The fields that `a[key]` may read: those whose names the key chooses between, or else any. */
export function keysOf(program: Program, index: number): number[] {
  const keys = program.candidates(program.operand(index, 1));
  const areWritten = keys.length > 0 && keys.every((key) => program.op(key) === Op.String);
  return areWritten ? keys.map((key) => program.name(key)) : [Step.Element];
}
