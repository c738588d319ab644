import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import type { Fact } from '../taint/facts.js';

/** How many methods may lie between the code that fills an object and the one that reads it. */
const MAX_METHODS = 20;

const rootOf = ({ places }: Resolution, node: number): number => places.root(places.of(node));

/** Whether `read` is of the very object that `write` has filled through `root`. */
function readsBack(r: Resolution, root: number, write: number, read: number): boolean {
  const { program, calls } = r;
  if (root === NONE) return false;
  // A local variable names one object for as long as its call lasts.
  const isLocal = program.op(root) !== Op.This && program.owner(program.owner(root)) !== NONE;
  const readers = new Set([read]);
  for (const reader of readers) {
    const own = rootOf(r, reader);
    const follows = program.owner(reader) === program.owner(write) && write < reader;
    if (own === root && (isLocal || follows)) return true;
    if (program.op(own) !== Op.This || readers.size > MAX_METHODS) continue;
    for (const { site, kind } of calls.callers.get(program.owner(own)))
      if (kind === 'direct') readers.add(program.operand(site, 1));
  }
  return false;
}

function isMaking({ program, calls }: Resolution, fn: number): boolean {
  return (
    /__(?:post_)?init__$/.test(program.text(fn)) ||
    calls.callers.get(fn).some((call) => calls.constructs(call))
  );
}

/**
 * Whether a step goes through a field that is written after its object was made, so that the read may
 * be of another object, or come first. A request and other parameters are known at each call.
 */
function isThroughState(r: Resolution, facts: readonly Fact[], at: number): boolean {
  const { program, calls } = r;
  const { move, site = NONE } = facts[at] ?? {};
  if (move !== 'store' || site === NONE) return false;
  // These are the fields of a literal, and the objects that are spread into it.
  if (program.op(site) === Op.Define || program.op(site) === Op.Copy) return false;
  const read = facts[at + 1]?.node ?? NONE;
  let holder = program.operand(site, program.isCall(site) ? 1 : 0);
  // A setter writes to the receiver of the call by which the input has come in.
  for (let write = site, before = at; ; holder = program.operand(write, 1)) {
    const fn = program.owner(write);
    const root = rootOf(r, holder);
    const isGiven = write === site && program.op(root) === Op.Parameter;
    if ((isGiven && program.owner(root) === fn) || readsBack(r, root, write, read)) return false;
    if (program.op(program.origin(holder)) !== Op.This) return true;
    if (isMaking(r, fn)) return false;
    const enters = ({ move, site = NONE }: Fact): boolean =>
      move === 'argument' && calls.targets.get(site).some((call) => call.fn === fn);
    before = facts.slice(0, before).findLastIndex(enters);
    if (before < 0) return true;
    write = facts[before]?.site ?? NONE;
  }
}

/** Whether a flow rests on a step that is only likely. Within one file, such steps are mostly right. */
export function isApproximate(r: Resolution, facts: readonly Fact[]): boolean {
  const nodes = facts.flatMap(({ node, site = node }) => [node, site]).filter((at) => at !== NONE);
  const files = new Set(nodes.map((node) => r.program.moduleOf(node)));
  return files.size > 1 && facts.some((fact, at) => fact.inferred || isThroughState(r, facts, at));
}
