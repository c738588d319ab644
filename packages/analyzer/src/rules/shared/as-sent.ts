import type { Lead } from '../../evidence/lead.js';
import type { RuleContext, Words } from '../../rule-context.js';
import type { Policy } from '../../taint/policy.js';
import { unwind } from '../../taint/tracer.js';

/** A method of a class that tests use in place of the real one. */
const STAND_IN = /^(?:Fake|Mock|Stub|Dummy)[A-Z]\w*\./;

/** Remote text as it was sent: neither hashed nor checked against a signature. */
export const AS_SENT: Policy = {
  kind: 'setting',
  vectors: { asSent: { samples: ['a'], live: /a/, needs: 'a' } },
  // A password that has passed a check, such as against its repetition, is the same password.
  check: (state) => state,
};

/** Tells how a request's text gets to `value` unchanged, if it surely does. */
export function sentTo(
  cx: RuleContext,
  value: number,
  site: number,
  words: Words,
): Lead | undefined {
  const { flow } = cx.search(AS_SENT).certain(value);
  if (!flow) return undefined;
  const lead = cx.leadOf(flow, site, words);
  const standIn = unwind(flow.witness)
    .map(({ node }) => cx.locator.symbol(node) ?? '')
    .find((symbol) => STAND_IN.test(symbol));
  if (standIn === undefined) return lead;
  return { ...lead, questions: [...(lead.questions ?? []), `Does ${standIn} run in production?`] };
}
