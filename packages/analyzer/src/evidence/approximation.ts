import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import type { Fact } from '../taint/facts.js';

/**
 * Whether a step goes through a field that is written after its object was made, so that the read may
 * be of another object, or come first. A request and other parameters are known at each call.
 */
function isThroughState(r: Resolution, { move, site = NONE }: Fact): boolean {
  const { program, places, calls } = r;
  if (move !== 'store' || site === NONE) return false;
  // These are the fields of a literal, and the objects that are spread into it.
  if (program.op(site) === Op.Define || program.op(site) === Op.Copy) return false;
  const fn = program.owner(site);
  const holder = program.origin(program.operand(site, program.isCall(site) ? 1 : 0));
  const isMaking =
    program.op(holder) === Op.This &&
    (program.text(fn).endsWith('__init__') ||
      calls.callers.get(fn).some((call) => calls.constructs(call)));
  const root = places.root(places.of(holder));
  return !isMaking && (program.op(root) !== Op.Parameter || program.owner(root) !== fn);
}

/** Whether a flow rests on a step that is only likely. Within one file, such steps are mostly right. */
export function isApproximate(r: Resolution, facts: readonly Fact[]): boolean {
  const nodes = facts.flatMap(({ node, site = node }) => [node, site]).filter((at) => at !== NONE);
  const files = new Set(nodes.map((node) => r.program.moduleOf(node)));
  return files.size > 1 && facts.some((fact) => fact.inferred || isThroughState(r, fact));
}
