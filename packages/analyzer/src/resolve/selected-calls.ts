import { posix } from 'node:path';
import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';
import type { Resolution } from './resolution.js';

/** The exports of the modules in the folder of the package that `imported` names. */
export function modulesBeside(program: Program, imported: number): number[] {
  const own = program.origin(imported);
  if (program.op(own) !== Op.Object) return [];
  const folder = posix.dirname(program.moduleOf(own).path);
  return program.modules
    .filter(({ path, exports }) => exports !== own && posix.dirname(path) === folder)
    .map(({ exports }) => exports);
}

/** A call of `object['on_' + name]` may run each of the object's functions that is named so. */
export function callSelected({ program, pointsTo, heap, calls }: Resolution): void {
  for (const [selection, sites] of calls.selections.entries()) {
    const seen = new Set<number>();
    const functions = pointsTo
      .tokens(program.operand(selection, 0))
      .flatMap((token) => (token < 0 ? [] : [...heap.fieldsOf(token, seen)]))
      .filter(([name]) => name > NONE && program.string(name).startsWith(program.text(selection)))
      .flatMap(([, slot]) => heap.functionsAt(slot));
    for (const site of sites) {
      for (const fn of new Set(functions)) calls.invoke({ site, fn, kind: 'selected' });
    }
  }
}
