import { NONE } from '@bug-hunter/code-index/internal';
import type { RowOf } from '../models/schema.js';
import { parsePosition } from '../models/selector.js';
import { Step } from '../program/steps.js';
import type { Input } from '../resolve/call-graph.js';
import type { Resolution } from '../resolve/resolution.js';
import { select } from '../resolve/selection.js';

export type StoreRow = RowOf<'read' | 'write'>;

export function isPosition(store: string | undefined): store is string {
  return store?.startsWith('(') ?? false;
}

/** The values of a call that a row's position names. */
export function valuesAt({ program }: Resolution, call: number, position?: string): Input[] {
  if (position === undefined) return [];
  const { base, steps: written } = parsePosition(position);
  const steps = written.map((step) =>
    step.startsWith('.') ? program.intern(step.slice(1)) : Step.Element,
  );
  const own = base === 'this' ? program.operand(call, 1) : call;
  const nodes = typeof base === 'object' ? select(program, call, base) : [own];
  return nodes.filter((node) => node !== NONE).map((node) => ({ node, steps }));
}
