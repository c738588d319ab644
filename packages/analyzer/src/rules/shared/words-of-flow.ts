import { checksIn, type Check } from '../../checks/knowledge.js';
import { passingInput } from '../../evidence/passing-input.js';
import { wayOf } from '../../evidence/way.js';
import type { Sink } from '../../resolve/library-uses.js';
import type { RuleContext } from '../../rule-context.js';
import { stateOf } from '../../taint/compile.js';
import type { Vector } from '../../taint/policy.js';
import type { Flow } from '../../taint/tracer.js';
import type { FlowRule, Wording } from '../flow-rule.js';

interface Words extends Wording {
  reaches: string;
  payload: string;
  note: string;
  /** Those that the input passes. */
  checks: Check[];
  /** The payload passes them all, as far as they can be tried. */
  isFitted: boolean;
}

const payloadOf = ({ payload, samples }: Vector): string => payload ?? samples[0] ?? '';

/** What a rule says of a flow, with a payload that gets through. */
export function wordsFor(cx: RuleContext, rule: FlowRule, sink: Sink, flow: Flow): Words {
  const { r } = cx;
  const saving = flow.origin.saved?.flow;
  const state = stateOf(rule.policy, (saving ?? flow).witness);
  const all = Object.entries(rule.policy.vectors);
  const vectors = all.filter(([name]) => state.has(name)).map(([, vector]) => vector);
  const ofSink = rule.varietyPayloads?.[(sink.within ?? sink).row.variety ?? ''];
  const [first = '', ...others] = ofSink === undefined ? vectors.map(payloadOf) : [ofSink];
  const worded = rule.wording?.(state, first);
  const usual = worded?.payload ?? first;
  const search = cx.search(rule.policy);
  const way = (saving ? [saving, flow] : [flow]).flatMap((half) => wayOf(r, search, half));
  const passing = passingInput(r, way, {
    payloads: usual === first ? [first, ...others] : [usual],
    vectors,
    fit: rule.fit,
  });
  const payload = passing ?? usual;
  const checks = way
    .flatMap((passage) => (passage.is === 'check' ? checksIn(passage.knowledge) : []))
    .map(({ check }) => check);
  return {
    reaches: rule.reaches,
    note: rule.sinkNote,
    ...worded,
    payload,
    ...rule.pastChecks?.(r, sink, checks, payload),
    checks,
    isFitted: passing !== undefined,
  };
}
