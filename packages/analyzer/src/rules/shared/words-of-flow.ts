import { checksIn, type Check } from '../../checks/knowledge.js';
import { passingInput } from '../../evidence/passing-input.js';
import { wayOf } from '../../evidence/way.js';
import type { Hunt } from '../../hunt.js';
import type { Sink } from '../../resolve/library-uses.js';
import { Bit } from '../../taint/policy.js';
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

/** What a rule says of a flow, with a payload that gets through. */
export function wordsFor(hunt: Hunt, rule: FlowRule, sink: Sink, flow: Flow): Words {
  const { r } = hunt;
  const saving = flow.origin.saved?.flow;
  const { state } = (saving ?? flow).witness;
  const isOpen = (_: unknown, at: number): boolean => (state & Bit.Vectors & (1 << at)) !== 0;
  const ofSink = rule.varietyPayloads?.[(sink.within ?? sink).row.variety ?? ''];
  const open = ofSink === undefined ? rule.payloads.filter(isOpen) : [ofSink];
  const [first = rule.payloads[0] ?? '', ...others] = open;
  const worded = rule.wording?.(state, first);
  const usual = worded?.payload ?? first;
  const search = hunt.search(rule.policy);
  const way = (saving ? [saving, flow] : [flow]).flatMap((half) => wayOf(r, search, half));
  const passing = passingInput(r, way, {
    payloads: usual === first ? [first, ...others] : [usual],
    vectors: rule.policy.vectors.filter(isOpen),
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
