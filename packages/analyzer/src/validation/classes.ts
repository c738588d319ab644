import { Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';

/** The classes that a value is an instance of, with their relatives, each as its `this`. */
export function classesOf({ program, pointsTo, heap }: Resolution, value: number): number[] {
  return pointsTo
    .tokens(value)
    .filter((token) => program.op(token) === Op.This)
    .flatMap((token) => heap.family(token));
}

/** The values that the bodies of these classes give a field. */
export function declaredValues(
  { program, edges }: Resolution,
  classes: readonly number[],
  field: number,
): number[] {
  return classes
    .flatMap((token) => edges.onToken(token)?.named(field) ?? [])
    .filter(({ site }) => program.op(site) === Op.Define)
    .map(({ from }) => from);
}
