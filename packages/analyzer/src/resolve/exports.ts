import { Flag, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from './resolution.js';

const MAX_DEPTH = 5;

/** Finds the functions that a published package's users can call, each with the way to call it. */
export function findExported(r: Resolution): void {
  const packages = r.packages.all;
  const { program, pointsTo, heap, exported } = r;
  const byPath = new Map(program.modules.map((module) => [module.path, module]));
  const reached = new Map<number, { label: string; depth: number }>();
  const listed = new Set<number>();
  const reach = (node: number, label: string, depth: number): void => {
    if (pointsTo.isSaturated(node)) return;
    for (const token of pointsTo.tokens(node)) {
      if (token >= 0 && !reached.has(token)) reached.set(token, { label, depth });
    }
  };
  for (const { entries, private: isPrivate } of packages) {
    for (const entry of isPrivate ? [] : entries) {
      const module = byPath.get(entry);
      if (module) reach(module.exports, '', 0);
    }
  }
  for (const [token, { label, depth }] of reached) {
    const isFunction = heap.isFunction(token);
    if (isFunction && program.flag(token) & Flag.Private) continue;
    const name =
      label === '' && isFunction ? program.text(token).replace(/^(exports|default)$/, '') : label;
    if (isFunction) exported.set(token, name || 'the export');
    if (depth >= MAX_DEPTH) continue;
    if (isFunction) {
      const self = program.operand(token, 0);
      if (pointsTo.tokens(self).includes(self) && !reached.has(self)) {
        reached.set(self, { label: `new ${name || 'Export'}(…)`, depth: depth + 1 });
      }
      for (const value of program.returns(token)) reach(value, `${name}()`, depth + 1);
    }
    // What an instance keeps in its fields is its own business; its methods are not.
    const isInstance = program.op(token) === Op.This;
    for (const [step, slot] of heap.fieldsOf(token, listed)) {
      const field = program.string(step);
      if (/^[_#[]/.test(field)) continue;
      // In Python, that goes for the objects that a class keeps too.
      const isKept = r.language.hasPythonObjects && program.op(token) !== Op.Object;
      if (isKept && !pointsTo.tokens(slot).some((one) => heap.isFunction(one))) continue;
      const path = field === 'default' || field === '' ? name : `${name && `${name}.`}${field}`;
      reach(slot, path, isInstance ? Math.max(depth + 1, MAX_DEPTH - 2) : depth + 1);
    }
  }
}
