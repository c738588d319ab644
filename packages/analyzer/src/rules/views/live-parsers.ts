import { Op } from '@bug-hunter/code-index/internal';
import type { Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { RuleContext } from '../../rule-context.js';
import { sinksOf } from '../shared/sinks.js';

const CLEANS =
  /clean|saniti[sz]|strip|purif|(?:html|tags).*(?:text|plain)|(?:text|plain).*html|(?:decode|unescape).*(?:html|entit)|html_?(?:decode|unescape)/i;
/** Nothing in these is loaded or run. */
const INERT = /^(?:template|textarea)$/i;

/** Whether a function that is named like a cleaner parses its parameter in an element of the live page. */
function parsesLive({ program, constants }: Resolution, { site, node }: Sink): boolean {
  if (program.op(site) !== Op.Store || program.op(program.origin(node)) !== Op.Parameter)
    return false;
  const element = program.origin(program.operand(site, 0));
  return (
    CLEANS.test(program.text(program.owner(site)).replace(/.*\./, '')) &&
    program.spelling(element) === 'createElement' &&
    program.text(program.origin(program.operand(element, 1))) === 'document' &&
    !INERT.test(constants.text(program.argument(element, 0)) ?? 'template')
  );
}

/** An element of the page loads its images and runs their handlers, also while it is not attached. */
export function reportLiveParsers(cx: RuleContext): void {
  const { r, locator } = cx;
  for (const { node, site } of sinksOf(r, 'html').filter((sink) => parsesLive(r, sink))) {
    const name = r.program.text(r.program.owner(site));
    // The repair is to make the element in another document.
    const element = r.program.origin(r.program.operand(site, 0));
    const anchor = locator.step('source', element, 'this element belongs to the live page');
    cx.report({
      node,
      anchor,
      trace: [anchor, locator.step('sink', node, 'its handlers run before anything is taken out')],
      claim: `${name} runs the HTML that it is to make harmless, as it parses that in the live page.`,
      trigger: `${name}("<img src=x onerror=alert(1)>")`,
      tier: 'structural',
    });
  }
}
