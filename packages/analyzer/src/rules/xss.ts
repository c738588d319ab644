import { NONE, Op } from '@bug-hunter/code-index/internal';
import { HOLE } from '../resolve/constants.js';
import type { Sink } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';
import { Bit, isCrossSite, isText, withVectors } from '../taint/policy.js';
import { openQuote } from './quoting.js';
import type { FlowRule } from './rule.js';

const TAG = 0b001;
const DOUBLE_QUOTE = 0b010;
const SINGLE_QUOTE = 0b100;
/** The sink sends text as HTML, but a record as JSON. */
const RESPONSE = Bit.Own;

/** Whether a browser would render the response, going by the content types set near the sink. */
function isRendered(
  { program, library, constants }: Resolution,
  { site, node, row }: Sink,
): boolean {
  if (!row.variety?.endsWith('response')) return true;
  const at = site === NONE ? node : site;
  const types = library.marks
    .get('content-type')
    // A decorator's mark is on the method that it applies to.
    .filter(({ node: on, site: by }) =>
      program.isInside(at, program.op(on) === Op.Function ? on : program.owner(by)),
    )
    .filter((mark) => program.isUnder(at, program.guard(mark.site)))
    .map((mark) => constants.template(mark.node));
  if (types.some((type) => /html|svg/i.test(type))) return true;
  if (types.length > 0 || row.variety === 'typed-response') return false;
  // A `sniffed-response` with no type is HTML only if it starts with a tag.
  const start = constants.template(node).trimStart();
  return row.variety === 'response' || start.startsWith('<') || start.startsWith(HOLE);
}

export const xss: FlowRule = {
  id: 'xss',
  title: 'Cross-site scripting',
  description:
    'Input becomes part of a page as markup, so whoever supplies it runs script in the browser of ' +
    'whoever opens the page.',
  help: 'Escape the input for the place where it goes, or render it through a template that escapes.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-79',
  stride: 'Tampering',
  reaches: 'reaches a page as HTML',
  sinkNote: 'the browser reads this as markup',
  payloads: ['<img src=x onerror=alert(1)>', '" onfocus="alert(1)', "' onfocus='alert(1)"],
  isExposed: isRendered,
  policy: {
    kind: 'html',
    vectors: [
      { samples: ['a<i>b<i>', '<<i>img src=x>'], live: /<[a-z]/, needs: '<' },
      { samples: ['a"b"c'], live: /"/, needs: '"' },
      { samples: ["a'b'c"], live: /'/, needs: "'" },
    ],
    cleaners: /escape|sanit|purif|encode|^esc$|xss|strip/i,
    initial: (variety) => TAG | (variety?.endsWith('response') ? RESPONSE : 0),
    concat(state, before) {
      const tag = /<[a-z][^<>]*$/i.exec(before.replaceAll(HOLE, 'a'))?.[0];
      const quote = tag === undefined ? undefined : openQuote(tag);
      if (!quote) return state;
      return withVectors(state, quote === '"' ? DOUBLE_QUOTE : SINGLE_QUOTE);
    },
    // A body that is nothing but JSON is not rendered, whatever its type.
    effect: (state, effect) =>
      effect === 'json' && state & RESPONSE && !(state & Bit.Built) ? 0 : state,
    fromRemote: (state, origin) => (isCrossSite(origin) && isText(state, origin) ? state : 0),
  },
};
