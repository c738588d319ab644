import { memoized } from '@bug-hunter/contracts/internal';
import { asStep } from '../../evidence/trace.js';
import { stepOf, Step } from '../../program/steps.js';
import type { RuleContext } from '../../rule-context.js';
import { flowRule, type FlowRule } from '../flow-rule.js';
import type { Rule } from '../rule.js';
import { HTML_VECTORS } from '../shared/html-context.js';
import { withSenders } from '../shared/senders.js';
import { sinksOf } from '../shared/sinks.js';
import { findTemplate } from './find-template.js';
import { reportActions } from './go/report-actions.js';
import { reportTemplates } from './jinja/report-templates.js';
import { reportLiveParsers } from './live-parsers.js';
import { isTemplate, readTemplate } from './raw-outputs.js';

async function reportViews(cx: RuleContext, rule: FlowRule): Promise<void> {
  const { r, locator, files } = cx;
  const { program, constants } = r;
  const templates = files.paths.filter(isTemplate);
  const read = memoized((path: string) => readTemplate(path, files.read(path)));
  const search = cx.search(cx.storedInput(rule.policy).extended());
  for (const { node, site } of sinksOf(r, 'view')) {
    const name = constants.text(program.argument(site, 0));
    const view = name === undefined ? undefined : findTemplate(templates, name, locator.file(site));
    const reached = new Set(view === undefined ? [] : [view]);
    for (const path of reached) {
      const template = read(path);
      for (const included of template.includes) {
        reached.add(findTemplate(templates, included, path) ?? path);
      }
      for (const { start, end, fields } of template.outputs) {
        await cx.pause();
        const steps = fields.map((field) => stepOf(program, field));
        const flow = cx.flowInto(search, { node, steps });
        if (!flow) continue;
        const [given = node] = constants
          .fieldValues(node, steps[0] ?? Step.Element)
          .filter((at) => at > node && at < site);
        const lead = cx.leadOf(flow, given, {
          reaches: `is written unescaped by the template ${path}`,
          note: 'handed to the template',
          payload: `${fields.includes('**') ? '</script>' : ''}${HTML_VECTORS.tag.payload}`,
        });
        const trace = lead.trace.map(asStep);
        // A template is not among the scanned files, so the finding stays in the code.
        const anchor = trace.findLast(({ location }) => cx.inScope(location.file));
        trace.push(locator.stepIn('sink', { file: path, start, end }, 'written without escaping'));
        if (anchor) cx.report({ ...lead, trace, anchor });
      }
    }
  }
}

const BY_TEMPLATES = { node: reportViews, jinja: reportTemplates, go: reportActions };

/** Extends a rule for HTML to the fields that a server's templates write unescaped. */
export function withViews(rule: Rule & FlowRule): Rule & FlowRule {
  return {
    ...rule,
    async run(cx) {
      const inBrowser = flowRule(withSenders(cx.r, rule));
      await inBrowser.run(cx);
      reportLiveParsers(cx);
      await BY_TEMPLATES[cx.r.language.templates](cx, inBrowser);
    },
  };
}
