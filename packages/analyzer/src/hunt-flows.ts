import { Op } from '@bug-hunter/code-index/internal';
import type { Claim, Gap, Hypothesis } from '@bug-hunter/contracts';
import { reportFlow, type Reporting } from './evidence/flow-report.js';
import type { Sink } from './resolve/library-uses.js';
import type { Resolution } from './resolve/resolution.js';
import type { FlowRule } from './rules/rule.js';
import { Filters } from './taint/filters.js';
import type { Guards } from './taint/guards.js';
import { Path } from './taint/paths.js';
import type { Patterns } from './taint/patterns.js';
import { Bit } from './taint/policy.js';
import { Stepper } from './taint/stepper.js';
import { Tracer } from './taint/tracer.js';

/** Steps for each sink. Counting steps, not time, keeps results the same on every machine. */
const STEP_BUDGET = 40_000;
const HYPOTHESIS_BUDGET = 1_500;

export interface Analysis {
  claims: Claim[];
  hypotheses: Hypothesis[];
  gaps: Gap[];
}

export interface Hunt extends Reporting {
  guards: Guards;
  patterns: Patterns;
  /** Called between sinks; it throws when the analysis is to stop. */
  pause(): Promise<void>;
}

/** A field of an object that is written out at the call is reported where it is written. */
function narrow({ program, edges }: Resolution, sink: Sink): Sink {
  const [step, ...rest] = sink.steps;
  if (step === undefined || program.op(sink.node) !== Op.Object) return sink;
  const written = edges.atPlace(sink.node)?.named(step).at(-1);
  return written ? { ...sink, node: written.from, steps: rest } : sink;
}

/** Traces every sink of one rule, and reports each at most once. */
export async function huntFlows(hunt: Hunt, rule: FlowRule, into: Analysis): Promise<void> {
  const { r, locator } = hunt;
  const { policy } = rule;
  const stepper = new Stepper(r, new Filters(r, hunt.guards, hunt.patterns, policy), policy);
  const strict = new Tracer(r.program, stepper, policy, false);
  const lenient = new Tracer(r.program, stepper, policy, true);
  const empty = Path.empty();
  const sinks = r.library.sinks
    .filter(({ row, byName, site }) => row.kind === policy.kind && !(byName && r.isOutranked(site)))
    // A callee that may be almost anything is no evidence of one library.
    .filter(({ site }) => !r.pointsTo.isSaturated(r.program.operand(site, 0)))
    .filter((sink) => sink.node < r.program.size && (rule.isExposed?.(r, sink) ?? true))
    .map((sink) => narrow(r, sink))
    .sort((a, b) => a.node - b.node);
  const found: { claim: Claim; source: number | undefined; isProbe: boolean }[] = [];
  const claimed = new Set<number>();
  const hypotheses = new Map<number, Hypothesis>();
  const exhausted = new Set<number>();
  for (const { node, steps, row } of sinks) {
    if (claimed.has(node)) continue;
    await hunt.pause();
    const state = policy.initial(row.variety) | Bit.Unvetted;
    const start = { node, path: empty.prependAll(steps), state };
    const outcome = strict.trace(start, STEP_BUDGET);
    if (outcome.exhausted) exhausted.add(node);
    const flow = outcome.flow ?? lenient.trace(start, HYPOTHESIS_BUDGET).flow;
    const { claim, hypothesis } = flow ? reportFlow(hunt, rule, node, flow) : {};
    if (hypothesis) hypotheses.set(node, hypothesis);
    if (!claim) continue;
    claimed.add(node);
    found.push({ claim, source: flow?.origin.node, isProbe: row.variety === 'probe' });
  }
  // Learning whether a file exists is worth a finding only where the input also opens one.
  const opening = new Set(found.filter(({ isProbe }) => !isProbe).map(({ source }) => source));
  into.claims.push(...found.filter(({ source }) => opening.has(source)).map(({ claim }) => claim));
  for (const [node, hypothesis] of hypotheses) {
    if (!claimed.has(node)) into.hypotheses.push(hypothesis);
  }
  for (const node of exhausted) {
    const { file, startLine: line } = locator.locate(node);
    if (claimed.has(node) || !hunt.inScope(file)) continue;
    const detail = `${rule.id}: the search for a source stopped after ${STEP_BUDGET} steps`;
    into.gaps.push({ file, line, symbol: locator.symbol(node), reason: 'over-budget', detail });
  }
}
