import { Op } from '@bug-hunter/code-index/internal';
import { groupBy, memoized } from '@bug-hunter/contracts/internal';
import { asStep } from '../../../evidence/trace.js';
import { Step, stepOf } from '../../../program/steps.js';
import type { Sink } from '../../../resolve/library-uses.js';
import type { RuleContext } from '../../../rule-context.js';
import { STEP_BUDGET, type Search } from '../../../taint/search.js';
import type { FlowRule } from '../../flow-rule.js';
import { HTML_VECTORS } from '../../shared/html-context.js';
import { typesAt } from '../../shared/rendered.js';
import { sinksOf } from '../../shared/sinks.js';
import { wordsFor } from '../../shared/words-of-flow.js';
import { SNIFFED } from '../../shared/written-replies.js';
import type { Output } from './actions.js';
import { TemplateSet, type Template } from './template-set.js';

/** An output that nothing escapes, with the variety of sink that it is. */
type RawOutput = Output & { template: Template; variety: string };

const GIVEN = { type: 'source', route: '', channel: 'message' } as const;
/** Beego brings this one. */
const BUILT_IN = 'str2html';
const OF_CODE = /(?:JS|Js|Script|CSS|Css|Stylesheet)$/;
const MAX_SEARCHES = 2000;

/** For the name of a template's function, the sink at which it vouches for what it is given. */
function trustingFunctions(cx: RuleContext, rule: FlowRule): (name: string) => string | undefined {
  const { program, heap, calls } = cx.r;
  const conversions = groupBy(
    sinksOf(cx.r, 'html').filter(({ row }) => !row.variety?.endsWith('response')),
    ({ site }) => program.owner(site),
  );
  const varietyIn = (fn: number): string | undefined => {
    if (!conversions.has(fn)) return undefined;
    const search = cx.search({
      ...rule.policy,
      sourceAt: ({ node }) =>
        program.isParameterOf(node, fn) ? { node, row: GIVEN, fields: [] } : undefined,
    });
    return conversions
      .get(fn)
      ?.find(({ node, steps, row }) => search.within(STEP_BUDGET, node, steps, row.variety).flow)
      ?.row.variety;
  };
  return memoized((name: string) => {
    const functions = [Op.Define, Op.Store]
      .flatMap((op) => program.named(op, program.intern(name)))
      .filter((entry) => program.text(program.operand(entry, 0)) !== 'prototype')
      .flatMap((entry) => heap.functionsAt(program.operand(entry, 1)));
    // A wrapper may only hand its parameter on.
    const wrapped = functions
      .flatMap((fn) => program.returns(fn))
      .filter((call) =>
        program.arguments(call).some((one) => program.op(program.origin(one)) === Op.Parameter),
      )
      .flatMap((call) => calls.targets.get(call).map(({ fn }) => fn));
    if (functions.length === 0) return name === BUILT_IN ? 'raw' : undefined;
    return [...functions, ...wrapped].map(varietyIn).find(Boolean);
  });
}

/** Whether text/template, which escapes nothing, writes a page. */
function writesPage({ r }: RuleContext, site: number, templates: readonly Template[]): boolean {
  if (!r.isA(r.program.argument(site, 0), 'ResponseWriter')) return false;
  const types = typesAt(r, site);
  if (types.length > 0) return types.some((type) => /html|svg/i.test(type));
  return templates.length === 0 || templates.some(({ text }) => SNIFFED.test(text));
}

function reportOutput(
  cx: RuleContext,
  rule: FlowRule,
  search: Search,
  view: Sink,
  { template, start, end, fields, variety }: RawOutput,
  isMistakable: boolean,
): void {
  const { program, constants } = cx.r;
  const isField = program.op(view.site) === Op.Store;
  const steps = fields.slice(Number(isField)).map((field) => stepOf(program, field));
  const flow = cx.flowInto(search, { node: view.node, steps, variety });
  if (!flow) return;
  const [given = view.node] = constants
    .fieldValues(view.node, steps[0] ?? Step.Element)
    .filter((at) => at > view.node && at < view.site);
  const { path: file } = template;
  const lead = cx.leadOf(flow, given, {
    payload: wordsFor(cx, rule, view, flow).payload,
    reaches: `is written unescaped by ${file === undefined ? 'a template' : `the template ${file}`}`,
    note: 'handed to the template',
  });
  const questions = [
    ...(isMistakable
      ? [`Is ${file} the template that gets this data? Another escapes the field.`]
      : []),
    ...(OF_CODE.test(fields.at(-1) ?? '')
      ? ['Is this field meant to hold code, which only its author gets to run?']
      : []),
    ...(lead.questions ?? []),
  ];
  if (file === undefined) return cx.report({ ...lead, questions });
  const trace = lead.trace.map(asStep);
  // A template is not among the scanned files, so the finding stays in the code.
  const anchor = trace.findLast(({ location }) => cx.inScope(location.file));
  trace.push(cx.locator.stepIn('sink', { file, start, end }, 'written without escaping'));
  if (anchor) cx.report({ ...lead, trace, anchor, questions });
}

/** Reports the fields that text/template writes into a page, and those that a function vouches for. */
export async function reportActions(cx: RuleContext, rule: FlowRule): Promise<void> {
  const { r } = cx;
  const { program } = r;
  const views = sinksOf(r, 'view');
  if (views.length === 0) return;
  const set = new TemplateSet(r, cx.files);
  const trusting = trustingFunctions(cx, rule);
  const search = cx.search(cx.storedInput(rule.policy).extended());
  const rawIn = (templates: readonly Template[], isPlain: boolean): RawOutput[] => {
    const outputs = templates.flatMap((template) =>
      template.outputs.flatMap((output) => {
        const variety = output.through ? trusting(output.through) : isPlain && 'raw';
        return variety ? [{ ...output, template, variety }] : [];
      }),
    );
    return [...groupBy(outputs, ({ fields }) => fields.join()).values()].flatMap((all) =>
      all.slice(0, 1),
    );
  };
  // Where the code does not say which template it renders, the name of a field is all that links them.
  const anywhere = rawIn(set.all, false).filter(({ fields }) => fields.length > 0);
  const byField = groupBy(anywhere, ({ fields }) => fields[0]);
  const escaped = new Set(
    set.all.flatMap(({ outputs }) =>
      outputs.flatMap(({ fields, through }) => (through ? [] : fields.join())),
    ),
  );
  let searches = 0;
  for (const view of views) {
    const { site } = view;
    const isField = program.op(site) === Op.Store;
    const templates = isField ? set.namedIn(program.owner(site)) : set.renderedBy(site);
    const isPlain = !isField && r.isA(program.operand(site, 1), 'TextTemplate');
    if (isPlain && !writesPage(cx, site, templates)) continue;
    if (isPlain && templates.length === 0) {
      const flow = cx.flowInto(search, { node: view.node, steps: [Step.Deep], variety: 'raw' });
      const words = {
        reaches: 'is handed to text/template',
        note: 'escapes nothing',
        payload: HTML_VECTORS.tag.payload,
      };
      const questions = ['Does the template write this value into a page?'];
      if (flow) cx.report({ ...cx.leadOf(flow, view.node, words), questions });
      continue;
    }
    const guessed = isField ? (byField.get(program.text(site)) ?? []) : anywhere;
    for (const output of templates.length > 0 ? rawIn(templates, isPlain) : guessed) {
      if (isField && output.fields[0] !== program.text(site)) continue;
      if (++searches > MAX_SEARCHES)
        return cx.giveUp(site, 'its templates write too many fields unescaped');
      await cx.pause();
      const isMistakable = templates.length === 0 && escaped.has(output.fields.join());
      reportOutput(cx, rule, search, view, output, isMistakable);
    }
  }
}
