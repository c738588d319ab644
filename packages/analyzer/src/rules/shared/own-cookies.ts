import { NONE } from '@bug-hunter/code-index/internal';
import { readOfSource } from '../../evidence/trace.js';
import type { Sink } from '../../resolve/library-uses.js';
import type { RuleContext } from '../../rule-context.js';
import type { Saved } from '../../taint/policy.js';
import { STEP_BUDGET } from '../../taint/search.js';
import { SAFE } from '../../taint/state.js';
import { unwind, type Flow } from '../../taint/tracer.js';
import type { FlowRule } from '../flow-rule.js';
import { optionOf } from './library-facts.js';
import { givenAs, sinksOf } from './sinks.js';
import { wordsFor } from './words-of-flow.js';

/** No other site can set a victim's cookie, but the application may fill one from a link. */
export async function reportOwnCookies(cx: RuleContext, rule: FlowRule): Promise<void> {
  const { r } = cx;
  const { program, constants } = r;
  const writes = [...givenAs(r, 'cookie'), ...givenAs(r, 'cookie-name')].flatMap((sink) => {
    const name = constants.text(sink.node);
    const values = program.arguments(sink.site);
    const node = values[values.indexOf(sink.node) + 1] ?? optionOf(r, sink.site, 'value') ?? NONE;
    return name === undefined || node === NONE ? [] : [{ name, node }];
  });
  if (writes.length === 0) return;
  const fromLink = cx.search(rule.policy);
  const fromCookie = cx.search({
    ...rule.policy,
    fromRemote: (state, { row }) => (row.channel === 'cookie' ? state : SAFE),
  });
  const savedFor = ({ origin, witness }: Flow): Saved | undefined => {
    // `getCookie(context, name)`
    const given = program.isCall(origin.node) ? program.argument(origin.node, 1) : NONE;
    const [read = constants.text(given)] = readOfSource(r, origin, unwind(witness)).fields;
    for (const { name, node } of writes.filter(({ name }) => name === read)) {
      const flow = fromLink.resumed(node, [], witness.state);
      if (flow) return { record: name, name: `the cookie ${name}`, node, flow, isShared: false };
    }
    return undefined;
  };
  const flowInto = (sink: Sink): Flow | undefined => {
    const variety = rule.varietyOf?.(r, sink);
    const { flow } = fromCookie.within(STEP_BUDGET, sink.node, sink.steps, variety);
    const saved = flow && savedFor(flow);
    return flow && saved && { origin: { ...flow.origin, saved }, witness: flow.witness };
  };
  for (const sink of sinksOf(r, rule.policy.kind)) {
    await cx.pause();
    const flow = rule.isExposed?.(r, sink) === false ? undefined : flowInto(sink);
    if (!flow) continue;
    const lead = cx.leadOf(flow, sink.node, wordsFor(cx, rule, sink, flow));
    // Both requests are the victim's own.
    cx.report({ ...lead, saved: undefined });
  }
}
