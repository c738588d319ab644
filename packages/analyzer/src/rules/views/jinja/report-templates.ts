import type { RuleContext } from '../../../rule-context.js';
import type { FlowRule } from '../../flow-rule.js';
import { HTML_VECTORS } from '../../shared/html-context.js';
import { sinksOf } from '../../shared/sinks.js';
import { OutputLeads, type OutputLead } from './output-leads.js';
import { Outputs, type Output, type Template } from './outputs.js';
import { findRenderings, givesText, isMailed, type Rendering, type Setting } from './renderings.js';
import { TemplateFiles } from './template-files.js';

const FLASK_ESCAPES = /\.(?:html?|xml|xhtml|svg)$/;

function reportSetting(cx: RuleContext, { node }: Setting, { path, tag }: Output): void {
  const lead = cx.leadAt(node, 'nothing that this environment renders is escaped', {
    claim: 'Pages are rendered by a template environment whose autoescape is off.',
    trigger: `Any text with ${HTML_VECTORS.tag.payload} that reaches a page such as ${path}`,
  });
  const example = cx.locator.stepIn('step', { file: path, ...tag }, 'written without escaping');
  cx.report({ ...lead, trace: [example, ...lead.trace], severity: 'Medium' });
}

/** Reports what Jinja and Django templates write unescaped, at the template's line. */
export async function reportTemplates(cx: RuleContext, rule: FlowRule): Promise<void> {
  const sinks = sinksOf(cx.r, 'view');
  const files = new TemplateFiles(cx);
  const leads = new OutputLeads(cx, rule, sinks);
  const rendered = new Set<Template>();
  // Where one switch is the cause, a template has one finding for each record that it shows.
  const groups = new Map<string, Map<number, OutputLead>>();
  const walk = (template: Template, escapes: boolean): Outputs => {
    const outputs = new Outputs(template, escapes, (name, from) => files.find(name, from));
    if (outputs.isExhausted)
      cx.findings.giveUpOn(
        template.path,
        1,
        'over-budget',
        `${rule.id}: the template is too large to follow to its end`,
      );
    return outputs;
  };
  const follow = async (
    output: Output,
    rendering?: Rendering,
    doubt?: string,
  ): Promise<boolean> => {
    await cx.pause();
    const lead = leads.find(output, rendering);
    if (!lead) return false;
    const isCertain = !lead.questions?.length;
    if (doubt) lead.questions = [...(lead.questions ?? []), doubt];
    if (output.cause !== 'environment' || lead.questions?.length) cx.report(lead);
    else {
      const key = `${output.path}\n${lead.record}`;
      groups.set(
        key,
        (groups.get(key) ?? new Map<number, OutputLead>()).set(output.tag.start, lead),
      );
    }
    return isCertain;
  };

  for (const rendering of findRenderings(cx.r, sinks)) {
    const { setting, escapes } = rendering;
    for (const template of files.of(rendering)) {
      const isEscaped = escapes === 'by-extension' ? FLASK_ESCAPES.test(template.path) : escapes;
      const { found, reached } = walk(template, isEscaped);
      for (const one of reached) rendered.add(one);
      const isPage = [...reached].some((one) => one.isPage) || (rendering.isSource && isEscaped);
      // Such a text is as often a chat message or the subject of a mail.
      const isPlain =
        givesText(cx.r, rendering) &&
        ![...reached].some(({ path }) => /<[a-z!]/i.test(cx.files.read(path)));
      for (const output of isPage ? found : []) {
        const doubt = isPlain
          ? `Is ${output.path}, which holds no markup, shown as HTML?`
          : isMailed(cx.r, rendering.site)
            ? `Can a stranger put markup into a mail that ${output.path} makes for someone else?`
            : undefined;
        const isReached = (await follow(output, rendering, doubt)) && !isPlain;
        // One template in a string is no environment, and its own finding says it all.
        if (!setting || (rendering.isSource && !setting.isWritten)) continue;
        if (isReached || (setting.isWritten && output.cause === 'environment'))
          reportSetting(cx, setting, output);
      }
    }
  }
  for (const path of files.paths.filter((at) => cx.inScope(at))) {
    const template = files.read(path);
    if (rendered.has(template) || !template.isPage) continue;
    for (const output of walk(template, true).found) {
      if (output.path !== path || (await follow(output))) continue;
      const { startLine } = cx.locator.stepIn('step', { file: path, ...output.tag }, '').location;
      const detail = `${rule.id}: no code that renders this template was found, so what it writes unescaped is not known`;
      cx.findings.giveUpOn(path, startLine, 'unknown-construct', detail);
    }
  }
  for (const group of groups.values()) {
    const [first, ...alsoReaches] = [...group].sort(([a], [b]) => a - b).map(([, lead]) => lead);
    if (first) cx.report({ ...first, alsoReaches });
  }
}
