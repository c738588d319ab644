import type { TraceStep } from '@bug-hunter/contracts/internal';
import { asStep } from '../../../evidence/trace.js';
import { entrancesOf } from '../../../evidence/entry-points.js';
import type { Lead } from '../../../evidence/lead.js';
import { tellStored } from '../../../evidence/stored-story.js';
import { describeTrigger } from '../../../evidence/trigger.js';
import type { Channel } from '../../../models/schema.js';
import { stepOf } from '../../../program/steps.js';
import type { Sink } from '../../../resolve/library-uses.js';
import type { RuleContext } from '../../../rule-context.js';
import { USERS } from '../../../stores/tables.js';
import { CHANNELS } from '../../../taint/channels.js';
import type { Policy, Saved } from '../../../taint/policy.js';
import type { Search } from '../../../taint/search.js';
import { SAFE } from '../../../taint/state.js';
import type { StoredInput } from '../../../taint/stored-input.js';
import type { Flow } from '../../../taint/tracer.js';
import type { FlowRule } from '../../flow-rule.js';
import { HTML_VECTORS } from '../../shared/html-context.js';
import { keptInMemory } from '../../shared/kept-in-memory.js';
import { MESSAGES } from './expressions.js';
import type { Output } from './outputs.js';
import { membersOf, type Rendering } from './renderings.js';

/** A lead, and the name of the record that its input comes from. */
export type OutputLead = Lead & { record: string };

interface Words {
  reaches: string;
  payload: string;
  sink: () => TraceStep;
}

const REQUEST_FIELDS: readonly (readonly [RegExp, Channel])[] = [
  [/^request (?:args|values|GET|query|query_params) \S+( \*)?$/, 'query'],
  [/^request (?:form|POST|json) \S+( \*)?$/, 'body'],
  [/^request (?:view_args|path_params|match_info) \S+$/, 'params'],
  [/^request (?:path|path_info|full_path)$/, 'url'],
];

const NOTES: Readonly<Record<Output['cause'], string>> = {
  marked: 'marked as safe, so written without escaping',
  block: 'written in a block that switches escaping off',
  environment: 'written by an environment that does not escape',
  script: 'written as code of a script, where escaping for HTML does not help',
};

/** Drops what only walks a dictionary or a relation: `.items`, `.values` and `.all`. */
function plainFields(fields: readonly string[]): string[] {
  const text = ` ${fields.join(' ')} `.replaceAll(' items * 1 ', ' * ');
  return text
    .replace(/ (?:values|all)(?= \* )/g, '')
    .trim()
    .split(' ');
}

/** Finds the input behind what a template writes. */
export class OutputLeads {
  private readonly markup: Search;
  private readonly script: Search;
  private readonly stored: StoredInput;

  constructor(
    private readonly cx: RuleContext,
    rule: FlowRule,
    private readonly sinks: readonly Sink[],
  ) {
    this.stored = cx.storedInput(rule.policy);
    const policy: Policy = { ...this.stored.extended(), fromLibrary: () => false };
    this.markup = cx.search(policy);
    // Escaping breaks JSON's own quotes, so the script fails before it reaches the input.
    this.script = cx.search({
      ...policy,
      effect: (state, effect) => (effect === 'json' ? SAFE : state),
    });
  }

  /** Without a rendering, only what every template is given counts. */
  find(output: Output, rendering?: Rendering): OutputLead | undefined {
    const { path: file, tag, cause, unread } = output;
    const fields = plainFields(output.fields);
    const sink = (): TraceStep =>
      this.cx.locator.stepIn('sink', { file, start: tag.start, end: tag.end }, NOTES[cause]);
    const tagged = `${tag.script ? '</script>' : ''}${HTML_VECTORS.tag.payload}`;
    const payload = cause === 'script' ? 'alert(1)' : tagged;
    const reaches =
      cause === 'script'
        ? 'is written into a script as code'
        : 'is written unescaped by a template';
    const words = { reaches, payload, sink };
    const search = cause === 'script' ? this.script : this.markup;
    let lead = this.fromRequest(fields, words, rendering);
    for (const [node, inner] of this.holders(fields, rendering)) {
      if (lead && !lead.questions?.length) break;
      const steps = inner.map((field) => stepOf(this.cx.r.program, field));
      const flow = this.cx.flowInto(search, { node, steps });
      if (flow) lead = this.fromFlow(flow, node, steps, words);
    }
    const saved = lead && !lead.questions?.length ? undefined : this.fromRows(fields, rendering);
    if (saved) lead = this.fromSaved(saved, words);
    if (!lead || unread === undefined) return lead;
    const question = `Does the filter \`${unread}\` make an input such as ${payload} harmless?`;
    return { ...lead, questions: [...(lead.questions ?? []), question] };
  }

  /** The values that may hold a field of the data, each with the way into it. */
  private holders(fields: string[], rendering?: Rendering): (readonly [number, string[]])[] {
    const { program, api, edges } = this.cx.r;
    const [root = '', next = '', ...rest] = fields;
    const given = (variety: string): number[] =>
      this.sinks.filter(({ row }) => row.variety === variety).map(({ node }) => node);
    const isMessage = root === MESSAGES && next === '*' && /^(?:1|message|)$/.test(rest.join());
    const global = /^(?:g|session)$/.test(root) ? api.module('flask').members.get(root) : undefined;
    const kept = global && edges.onToken(global.token)?.named(program.intern(next));
    return [
      ...[...(rendering?.data ?? []), ...given('shared')].map((node) => [node, fields] as const),
      ...(isMessage ? given('message') : []).map((node): [number, string[]] => [node, []]),
      ...(kept ?? []).map(({ from }) => [from, rest] as const),
    ];
  }

  private fromFlow(
    flow: Flow,
    node: number,
    [step = 0]: number[],
    { reaches, payload, sink }: Words,
  ): OutputLead {
    const { cx } = this;
    const [given = node] = cx.r.constants.fieldValues(node, step).filter((at) => at > node);
    const lead = cx.leadOf(flow, given, { reaches, payload, note: 'handed to the template' });
    const kept = keptInMemory(cx.r, flow, lead);
    const record = lead.saved?.record ?? (kept === lead ? 'request' : 'memory');
    return { ...kept, trace: [...lead.trace.map(asStep), sink()], record };
  }

  private fromSaved(saved: Saved, { reaches, payload, sink }: Words): OutputLead {
    const { r, locator } = this.cx;
    const read = { trace: [sink()], tier: 'traced' as const, questions: [], entrances: [] };
    const story = tellStored(r, locator, saved, read, payload);
    const { node, record } = saved;
    return { ...story, claim: `${story.subject} ${reaches}.`, node, record, saved };
  }

  private inRows(table: string, fields: readonly string[]): Saved | undefined {
    const { r, stores } = this.cx;
    const steps = fields.map((field) => stepOf(r.program, field));
    return this.stored.inSlots(stores.inRows(table, steps));
  }

  /** The rows that a template has without being handed them: the user, and a view's own model. */
  private fromRows(fields: string[], rendering?: Rendering): Saved | undefined {
    const { r } = this.cx;
    const [root = '', ...rest] = fields;
    if (root === 'current_user') return this.inRows(USERS, rest);
    if (/^(?:g|request)$/.test(root) && rest[0] === 'user')
      return this.inRows(USERS, rest.slice(1));
    const view = rendering?.view;
    if (view === undefined) return undefined;
    const [rows = -1] = ['model', 'queryset'].flatMap((name) => membersOf(r, view, name));
    const table = this.cx.stores.tables.of(rows);
    const own = membersOf(r, view, 'context_object_name').map((at) => r.constants.text(at));
    const names = ['object', 'object_list', 'page_obj', table, `${table}_list`, ...own];
    return table !== undefined && names.includes(root) ? this.inRows(table, rest) : undefined;
  }

  private fromRequest(
    fields: string[],
    { reaches, payload, sink }: Words,
    rendering?: Rendering,
  ): OutputLead | undefined {
    const channel = REQUEST_FIELDS.find(([form]) => form.test(fields.join(' ')))?.[1];
    if (channel === undefined) return undefined;
    const node = rendering?.site ?? 0;
    const origin = { node, row: { type: 'source', route: '', channel } as const, fields };
    const named = fields.slice(2, 3).filter((field) => field !== '*');
    return {
      claim: `${CHANNELS[channel].name} ${reaches}.`,
      trigger: describeTrigger(origin, named, entrancesOf(this.cx.r, [node])[0], payload),
      tier: 'traced',
      trace: [{ ...sink(), role: 'source', note: 'the template reads the request' }, sink()],
      node,
      record: 'request',
    };
  }
}
