import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import type { Fact } from '../taint/facts.js';

/**
 * Whether a step goes through a field that is written after its object was made, so that the read may
 * be of another object, or come first. A request and other parameters are known at each call.
 */
function isThroughState({ program, places }: Resolution, { move, site = NONE }: Fact): boolean {
  if (move !== 'store' || site === NONE || program.op(site) === Op.Define) return false;
  const root = places.root(places.of(program.operand(site, program.isCall(site) ? 1 : 0)));
  return program.op(root) !== Op.Parameter || program.owner(root) !== program.owner(site);
}

/** Whether a flow rests on a step that is only likely. Within one file, such steps are mostly right. */
export function isApproximate(r: Resolution, facts: readonly Fact[]): boolean {
  const nodes = facts.flatMap(({ node, site = node }) => [node, site]).filter((at) => at !== NONE);
  const files = new Set(nodes.map((node) => r.program.moduleOf(node)));
  return files.size > 1 && facts.some((fact) => fact.inferred || isThroughState(r, fact));
}
