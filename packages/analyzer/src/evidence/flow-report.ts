import type { Claim, Hypothesis, TraceStep } from '@bug-hunter/contracts';
import type { Resolution } from '../resolve/resolution.js';
import type { FlowRule } from '../rules/rule.js';
import type { Doubt } from '../taint/facts.js';
import { Bit, isRemote } from '../taint/policy.js';
import { unwind, type Flow } from '../taint/tracer.js';
import type { Locator } from './locator.js';
import { middleSteps, readOfSource } from './trace.js';
import { CHANNEL_NAMES, describeCall, describeTrigger, endpointOf } from './trigger.js';

/** A flow with more doubts than this is too far-fetched to be worth a reader's time. */
const MAX_DOUBTS = 2;

const QUESTIONS: Readonly<Record<Doubt, (code: string, payload: string) => string>> = {
  'unknown-call': (code, payload) => `Does \`${code}\` pass an input such as ${payload} on?`,
  'shared-state': (code) => `Can an attacker make \`${code}\` write the field that is read here?`,
  'guessed-call': (code) => `Does \`${code}\` really call the function in this trace?`,
  'unread-check': (code, payload) =>
    `Does what guards \`${code}\` stop an input such as ${payload}?`,
  'unread-cleaner': (code, payload) =>
    `Does \`${code}\` make an input such as ${payload} harmless?`,
};

export interface Reporting {
  r: Resolution;
  locator: Locator;
  inScope(path: string): boolean;
}

const reference = ({ location }: TraceStep): string => `${location.file}:${location.startLine}`;

/** Words a flow as a claim, or as a hypothesis if a step of it is in doubt. */
export function reportFlow(
  { r, locator, inScope }: Reporting,
  rule: FlowRule,
  sinkNode: number,
  { origin, witness }: Flow,
): { claim?: Claim; hypothesis?: Hypothesis } {
  const facts = unwind(witness);
  const read = readOfSource(r, origin, facts);
  const endpoint = endpointOf(r, origin.node);
  const sender = endpoint ? `calls ${endpoint.method ?? 'the route'} ${endpoint.path}` : 'sends it';
  const api = isRemote(origin) ? undefined : r.exported.get(r.program.owner(origin.node));
  const note = api === undefined ? `set by whoever ${sender}` : `set by whoever calls ${api}`;
  const source = locator.step('source', read.node, note);
  const sink = locator.step('sink', sinkNode, rule.sinkNote);
  const trace = [source, ...middleSteps(r, locator, facts, source, sink), sink];
  const anchor = trace.findLast(({ location }) => inScope(location.file));
  if (!anchor) return {};
  const { location } = anchor;
  const vector = Math.log2(witness.state & Bit.Vectors & -witness.state);
  const payload = rule.payloads[vector] ?? rule.payloads[0] ?? '';
  const symbol = anchor === sink ? locator.symbol(sinkNode) : undefined;
  const id = `${rule.id}:${reference(anchor)}:${location.startColumn}`;
  const common = {
    ruleId: rule.id,
    file: location.file,
    lines: `${location.startLine}`,
    claim: `${CHANNEL_NAMES[origin.row.channel]} ${rule.reaches}.`,
    crossReferences: [...new Set(trace.map(reference))],
    trace,
  };
  const doubts = [
    ...new Map(facts.flatMap(({ doubt }) => (doubt ? [[doubt.site, doubt]] : []))).values(),
  ];
  const [doubt] = doubts;
  if (doubts.length > MAX_DOUBTS) return {};
  if (doubt) {
    const question = QUESTIONS[doubt.reason](locator.quote(doubt.site), payload);
    const priority = (rule.severity === 'Critical' ? 90 : 75) - 15 * doubts.length;
    return { hypothesis: { ...common, id, question, priority, symbols: symbol ? [symbol] : [] } };
  }
  const isInferred = facts.some(({ inferred }) => inferred);
  return {
    claim: {
      ...common,
      bugId: id,
      severity: api !== undefined && rule.severity === 'Critical' ? 'High' : rule.severity,
      category: rule.category,
      stride: rule.stride,
      cwe: rule.cwe,
      location,
      symbol,
      evidence: `Input read at ${reference(source)} arrives at ${reference(sink)}, where ${rule.sinkNote}.\n\n\`\`\`\n${anchor.code}\n\`\`\``,
      runtimeTrigger:
        api === undefined
          ? describeTrigger(origin, read.fields, endpoint, payload)
          : describeCall(r, origin, api, payload),
      confidenceScore: isInferred || api !== undefined ? 75 : 90,
      checked: [
        'no guard or sanitizer on this path stops the trigger',
        ...(isInferred ? ['one call was matched by its unique name'] : []),
      ],
      suggestedFix: rule.help,
    },
  };
}
