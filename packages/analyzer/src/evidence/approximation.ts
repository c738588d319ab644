import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Invocation } from '../resolve/call-graph.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Fact } from '../taint/facts.js';
import { isSelective } from '../taint/keys.js';

/** How many names an object may have between the code that fills it and the one that reads it. */
const MAX_READERS = 20;

const isDirect = ({ kind }: Invocation): boolean => kind === 'direct';
const rootOf = ({ places }: Resolution, node: number): number => places.root(places.of(node));

/** Whether `read` is of the very object that `write` has filled through `root`. */
function readsBack(r: Resolution, root: number, write: number, read: number): boolean {
  const { program, calls } = r;
  if (root === NONE || read === NONE) return false;
  // A local variable names one object for as long as its call lasts.
  const isLocal = program.op(root) !== Op.This && !program.isAtTop(root);
  const readers = new Set([read]);
  for (const reader of readers) {
    const own = rootOf(r, reader);
    const follows = program.owner(reader) === program.owner(write) && write < reader;
    if (own === root && (isLocal || follows)) return true;
    if (readers.size > MAX_READERS) continue;
    // A method reads its receiver, and a factory or a fluent setter hands its object on.
    const callers = program.op(own) === Op.This ? calls.callers.get(program.owner(own)) : [];
    for (const { site } of callers.filter(isDirect)) readers.add(program.operand(site, 1));
    for (const { fn } of calls.targets.get(own).filter(isDirect))
      for (const value of program.returns(fn)) readers.add(value);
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
  const reader = facts[at + 1];
  // A field that is read by its name may be one that the write has left out.
  const read = !reader || (reader.path.head >= 0 && isSelective(r, site)) ? NONE : reader.node;
  let holder = program.operand(site, program.isCall(site) ? 1 : 0);
  // A setter writes to the receiver of the call by which the input has come in.
  for (let write = site, before = at; ; holder = program.operand(write, 1)) {
    const fn = program.owner(write);
    const root = rootOf(r, holder);
    const isGiven = write === site && program.op(root) === Op.Parameter;
    if ((isGiven && program.owner(root) === fn) || readsBack(r, root, write, read)) return false;
    if (program.op(root) !== Op.This) return true;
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
