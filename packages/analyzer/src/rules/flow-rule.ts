import type { Stride } from '@bug-hunter/contracts/internal';
import type { Check } from '../checks/knowledge.js';
import { withCauses } from '../evidence/causes.js';
import type { Lead } from '../evidence/lead.js';
import type { Attacks } from '../evidence/passing-input.js';
import { MultiMap } from '../program/multi-map.js';
import type { Sink } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';
import type { RuleContext } from '../rule-context.js';
import { Rank, rankOf } from '../taint/channels.js';
import { stateOf } from '../taint/compile.js';
import type { Policy } from '../taint/policy.js';
import type { State } from '../taint/state.js';
import type { Flow } from '../taint/tracer.js';
import type { Rule } from './rule.js';
import { foldDistant } from './shared/fold-distant.js';
import { keptInMemory } from './shared/kept-in-memory.js';
import { sinksOf } from './shared/sinks.js';
import { wordsFor } from './shared/words-of-flow.js';
import { callersOfWrapper } from './shared/wrappers.js';

const UNFITTED =
  'the checks on this path leave an attack open, but the trigger must be adapted to them';

/** A rule that reports input which reaches a sink of its policy's kind. */
export interface FlowRule<V extends string = string, F extends string = string> extends Omit<
  Rule,
  'run' | 'category'
> {
  cwe: string;
  stride: Stride;
  policy: Policy<V, F>;
  /** Completes "A query parameter …". */
  reaches: string;
  /** What the sink does with the text. */
  sinkNote: string;
  /** Inputs that suit a variety of sink better. */
  varietyPayloads?: Readonly<Record<string, string>>;
  /** Other words for a flow that ends in this state, where the usual ones would be untrue. */
  wording?(state: State<NoInfer<V | F>>, payload: string): Wording | undefined;
  /** A payload with what a check on its way misses in it. By default that is put before or after it. */
  fit?: Attacks['fit'];
  /** Other words for a flow that gets past one of these checks, with the payload that passes the others. */
  pastChecks?(
    r: Resolution,
    sink: Sink,
    checks: readonly Check[],
    payload: string,
  ): Wording | undefined;
  /** What the code around a flow adds to its lead: a question that decides it, or another severity. */
  weigh?(r: Resolution, found: Found<NoInfer<V | F>>): Weight;
  /** A question for each flow, where the others show what the program is for. */
  weighTogether?(r: Resolution, all: readonly Found<NoInfer<V | F>>[]): (string | undefined)[];
  /** One check of the input closes all its sinks, whereas an escape serves only one text. */
  isFixedAtInput?: boolean;
  /** No check of the input closes its sinks, so a distant one is a finding of its own. */
  isFixedAtSink?: boolean;
  /** Remote input into a shared wrapper of the sink is reported at each of its callers. */
  reportsCallers?: boolean;
  /** Drops sinks that the code around them makes harmless. */
  isExposed?(r: Resolution, sink: Sink): boolean;
  /** The variety of a sink, where the code says more than its row. */
  varietyOf?(r: Resolution, sink: Sink): string | undefined;
  /** Sinks that no row of the policy's kind names. */
  moreSinks?(r: Resolution): Sink[];
  /** Looks for the same bug where it needs another policy. */
  alsoRun?(cx: RuleContext, rule: FlowRule): Promise<void>;
}

export type Wording = Partial<Pick<FlowRule, 'reaches' | 'severity'> & { payload: string }>;

export interface Found<Name extends string = string> {
  sink: Sink;
  /** What is left of the attack at its source. */
  state: State<Name>;
  lead: Lead;
  /** Those that its input passes. */
  checks: readonly Check[];
}

type Weighed = Lead & { found: Found };

interface Weight {
  failedAt?: Lead['failedAt'];
  question?: string | undefined;
  severity?: Lead['severity'] | undefined;
}

export function flowRule<V extends string, F extends string = never>(
  rule: FlowRule<V, F>,
): Rule & FlowRule<V, F> {
  return { ...rule, category: 'security', run: (cx) => reportFlows(cx, rule) };
}

async function reportFlows(cx: RuleContext, rule: FlowRule): Promise<void> {
  const { r, locator } = cx;
  const search = cx.search(cx.storedInput(rule.policy).extended());
  const sinks = [...sinksOf(r, rule.policy.kind), ...(rule.moreSinks?.(r) ?? [])].filter(
    (sink) => rule.isExposed?.(r, sink) !== false,
  );
  const isProbe = ({ row }: Sink): boolean => row.variety === 'probe';
  const flowInto = (sink: Sink): Flow | undefined =>
    cx.flowInto(search, {
      ...sink,
      variety: rule.varietyOf ? rule.varietyOf(r, sink) : sink.row.variety,
    });
  const leads: Weighed[] = [];
  // Learning whether a file exists is worth a finding only beside code that opens it.
  const opening = new MultiMap<string, number>();
  for (const sink of [...sinks.filter((at) => !isProbe(at)), ...sinks.filter(isProbe)]) {
    const file = locator.file(sink.node);
    if (isProbe(sink) && !opening.has(file)) continue;
    await cx.pause();
    const flow = flowInto(sink);
    if (!flow || (isProbe(sink) && !opening.get(file).includes(flow.origin.node))) continue;
    const lead = leadOf(cx, rule, sink, flow);
    if (rule.reportsCallers && rankOf(flow.origin) === Rank.Remote && !lead.questions?.length) {
      const atCallers = callersOfWrapper(r, sink).flatMap((caller) => {
        const found = flowInto(caller);
        const isRemote = found && rankOf(found.origin) === Rank.Remote;
        return isRemote ? [leadOf(cx, rule, caller, found)] : [];
      });
      leads.push(...atCallers);
      if (atCallers.some(({ questions }) => !questions?.length)) continue;
    }
    leads.push(isProbe(sink) ? { ...lead, severity: 'Medium' } : lead);
    if (!lead.questions?.length) opening.add(file, flow.origin.node);
  }
  const asked =
    rule.weighTogether?.(
      r,
      leads.map(({ found }) => found),
    ) ?? [];
  const distinct = oncePerStore(
    leads.map((lead, at) =>
      asked[at] ? { ...lead, questions: [...(lead.questions ?? []), asked[at]] } : lead,
    ),
  );
  const kept = rule.isFixedAtSink ? distinct : foldDistant(distinct);
  for (const lead of withCauses(r.program, kept, rule.isFixedAtInput ?? false)) cx.report(lead);
  await rule.alsoRun?.(cx, rule);
}

/** A doubt about what a store holds is asked once, however many sinks read it. */
function oncePerStore(leads: readonly Lead[]): Lead[] {
  const asked = new Set<string>();
  return leads.filter(({ saved, tier, questions: [question] = [] }) => {
    if (!saved || (question === undefined && tier === 'stored')) return true;
    const key = `${saved.name} ${question}`;
    return !asked.has(key) && Boolean(asked.add(key));
  });
}

/** What lowers one flow into a sink must not lower those from its other sources. */
function leadOf(cx: RuleContext, rule: FlowRule, sink: Sink, flow: Flow): Weighed {
  let flows: Flow[] | undefined;
  const siblings = (): Flow[] | undefined => (flows ??= flow.siblings?.());
  const first = weighed(cx, rule, sink, { ...flow, siblings });
  const rank = ({ questions, severity, tier }: Lead): number =>
    questions?.length ? 0 : tier === 'inferred' ? 1 : severity === rule.severity ? 3 : 2;
  if (!first.told || rank(first) === 3 || !(rule.weigh || rank(first) === 1)) return first;
  const best = (siblings() ?? [])
    .map((other) => weighed(cx, rule, sink, { ...other, siblings: () => [] }))
    .reduce((one, other) => (rank(other) > rank(one) ? other : one), first);
  return { ...best, told: { ...first.told, story: (best.told ?? first.told).story } };
}

function weighed(cx: RuleContext, rule: FlowRule, sink: Sink, flow: Flow): Weighed {
  const { node } = sink.within ?? sink;
  const state = stateOf(rule.policy, flow.witness);
  const { severity, checks, isFitted, ...words } = wordsFor(cx, rule, sink, flow);
  const told = cx.leadOf(flow, node, words);
  const isPage = rule.policy.kind === 'html';
  const lead = isPage && cx.r.language.hasPythonObjects ? keptInMemory(cx.r, flow, told) : told;
  const found = { sink, state, lead, checks };
  const weight = rule.weigh?.(cx.r, found) ?? {};
  const isLowered = lead.tier !== 'traced' && rule.severity === 'Critical';
  return {
    ...lead,
    // One check of what is saved closes all these, but each page needs an escape of its own.
    ...(lead.saved && !isPage && { cause: lead.saved.name }),
    found,
    failedAt: weight.failedAt,
    ...(!isFitted && { checked: [UNFITTED] }),
    questions: [weight.question, ...(lead.questions ?? [])].filter((one) => one !== undefined),
    severity: severity ?? weight.severity ?? (isLowered ? 'High' : rule.severity),
  };
}
