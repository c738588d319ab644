import { NONE } from '@bug-hunter/code-index/internal';
import type { TraceStep } from '@bug-hunter/contracts/internal';
import type { Resolution } from '../resolve/resolution.js';
import type { Saved } from '../taint/policy.js';
import { unwind } from '../taint/tracer.js';
import { isApproximate } from './approximation.js';
import { titleOf } from './entry-points.js';
import { tellFlow, type FlowStory } from './flow-story.js';
import type { Locator } from './locator.js';
import { asStep } from './trace.js';

/** Both halves of stored input as one story. `read` is the half from the store to the sink. */
export function tellStored(
  r: Resolution,
  locator: Locator,
  { name, node, flow, isShared }: Saved,
  read: Pick<FlowStory, 'trace' | 'tier' | 'questions' | 'entrances'>,
  payload: string,
): FlowStory {
  const { program } = r;
  const write = tellFlow(r, locator, flow, locator.step('sink', node, `saved as ${name}`), payload);
  const reading = read.trace.map((step): TraceStep =>
    step.role === 'source' ? { ...step, role: 'step', note: `${name} is read back` } : step,
  );
  // The fields of the record that is saved are written just before.
  const onWay = unwind(flow.witness).filter(
    ({ move, site = NONE }) => move !== 'store' || program.owner(site) !== program.owner(node),
  );
  const [reader] = read.entrances;
  const later =
    reader?.kind === 'http' ? `have ${titleOf(reader)} called` : 'wait until it is used';
  const which = `Is the input the very entry that is read from ${name}?`;
  return {
    ...write,
    subject: `${write.subject} is saved as ${name}, and later`,
    trace: [...write.trace.map(asStep), ...reading],
    trigger: `${write.trigger}, then ${later}`,
    tier: read.tier === 'inferred' || isApproximate(r, onWay) ? 'inferred' : 'stored',
    questions: [...write.questions, ...read.questions, ...(isShared ? [which] : [])],
  };
}
