import { Op } from '@bug-hunter/code-index/internal';
import type { Lead } from '../../evidence/lead.js';
import type { RuleContext } from '../../rule-context.js';
import { attributeQuote } from '../shared/html-context.js';

const MAX_PREFIX = 300;

/**
 * The places where text goes into a quoted attribute after an HTML escaper that leaves that quote.
 * `escapers` has the last call of each escaper, and a way to run it.
 */
export function* unescapedQuotes(
  cx: RuleContext,
  escapers: ReadonlyMap<number, (text: string) => string>,
): Generator<Lead> {
  const { program, constants, calls } = cx.r;
  for (const node of escapers.size > 0 ? program.nodes(Op.Concat) : []) {
    let before = '';
    for (const part of program.operands(node)) {
      const made = program.origin(part);
      const returned = calls.resultsOf(made);
      const lasts = [made, ...returned.flatMap((value) => program.candidates(value))].filter(
        (value) => escapers.has(value),
      );
      const [last] = lasts;
      const quote = last !== undefined && attributeQuote(before);
      before = (before + constants.template(part)).slice(-MAX_PREFIX);
      const input = `a${quote} onfocus=${quote}alert(1)`;
      // Which of several escapers runs, or which branch of one, is not known.
      const leavesQuote = (one: number): boolean =>
        escapers.get(one)?.(input).startsWith(`a${quote}`) ?? false;
      if (last === undefined || !quote || !lasts.every(leavesQuote)) continue;
      const lead = cx.leadAt(part, `a ${quote} in this text ends the attribute`, {
        claim: `Text in an attribute is escaped for HTML, but its ${quote} is not.`,
        trigger: `The text ${input}`,
      });
      yield {
        ...lead,
        trace: [cx.locator.step('step', last, `this leaves ${quote} as it is`), ...lead.trace],
      };
    }
  }
}
