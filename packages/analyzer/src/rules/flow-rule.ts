import { Op } from '@bug-hunter/code-index/internal';
import type { Hunt, Lead } from '../hunt.js';
import type { Sink } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';
import { Bit, type Policy } from '../taint/policy.js';
import { STEP_BUDGET } from '../taint/search.js';
import type { Rule, RuleDescription } from './rule.js';

/** A rule that reports input which reaches a sink of its policy's kind. */
export interface FlowRule extends RuleDescription {
  policy: Policy;
  /** Completes "A query parameter …". */
  reaches: string;
  /** What the sink does with the text. */
  sinkNote: string;
  /** An input for each of the policy's vectors. */
  payloads: readonly string[];
  /** Inputs that suit a variety of sink better. */
  varietyPayloads?: Readonly<Record<string, string>>;
  /** Drops sinks that the code around them makes harmless. */
  isExposed?(r: Resolution, sink: Sink): boolean;
}

export function flowRule(rule: FlowRule): Rule {
  return { ...rule, hunt: (hunt) => huntFlows(hunt, rule) };
}

/** A field of an object that is written out at the call is reported where it is written. */
function narrow({ program, edges }: Resolution, sink: Sink): Sink {
  const [step, ...rest] = sink.steps;
  if (step === undefined || program.op(sink.node) !== Op.Object) return sink;
  const written = edges.atPlace(sink.node)?.named(step).at(-1);
  return written ? { ...sink, node: written.from, steps: rest } : sink;
}

/** The sinks of one kind that resolution is sure of, in the order of the source. */
export function sinksOf(r: Resolution, kind: Policy['kind']): Sink[] {
  return (
    r.library.sinks
      .filter(({ row, byName, site }) => row.kind === kind && !(byName && r.isOutranked(site)))
      .filter(({ node }) => node < r.program.size)
      // A callee that may be almost anything is no evidence of one library.
      .filter(({ site }) => !r.pointsTo.isSaturated(r.program.operand(site, 0)))
      .map((sink) => narrow(r, sink))
      .sort((a, b) => a.node - b.node)
  );
}

async function huntFlows(hunt: Hunt, rule: FlowRule): Promise<void> {
  const search = hunt.search(rule.policy);
  const probes: { lead: Lead; source: number }[] = [];
  const opening = new Set<number>();
  for (const sink of sinksOf(hunt.r, rule.policy.kind)) {
    const { node, steps, row } = sink;
    if (rule.isExposed?.(hunt.r, sink) === false) continue;
    await hunt.pause();
    const { flow, exhausted } = search.any(node, steps, row.variety);
    if (exhausted) hunt.giveUp(rule, node, `no source was found within ${STEP_BUDGET} steps`);
    if (!flow) continue;
    const { state } = flow.witness;
    const payload =
      rule.varietyPayloads?.[row.variety ?? ''] ??
      rule.payloads[Math.log2(state & Bit.Vectors & -state)] ??
      rule.payloads[0] ??
      '';
    const lead = hunt.leadOf(flow, node, { reaches: rule.reaches, note: rule.sinkNote, payload });
    if (lead.tier !== 'traced' && rule.severity === 'Critical') lead.severity = 'High';
    if (row.variety === 'probe') {
      probes.push({ lead: { ...lead, severity: 'Medium' }, source: flow.origin.node });
    } else {
      hunt.report(rule, lead);
      if (!lead.questions?.length) opening.add(flow.origin.node);
    }
  }
  // Learning whether a file exists is worth a finding only where the input also opens one.
  for (const { lead, source } of probes) if (opening.has(source)) hunt.report(rule, lead);
}
