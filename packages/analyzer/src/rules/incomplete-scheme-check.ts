import { NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../program/multi-map.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Rule } from './rule.js';

const SCHEMES = ['javascript', 'data', 'vbscript'];
const FILTER_NAME = /sanit|valid|safe|secur|clean|filter|allow|escape|xss|link|href|ur[il]/i;

/** The texts that a comparison or a modelled test holds a value against. */
function testedTexts({ program, constants, library }: Resolution, node: number): string[] {
  const isComparison = program.is(node, Op.Operator, /^[=!]=$/);
  if (!isComparison && !library.guards.has(node)) return [];
  const operands = program.operands(node, isComparison ? 0 : 1).filter((at) => at !== NONE);
  return operands.flatMap((operand) => {
    const listed = constants.members(operand);
    // A list of bare words names schemes only if it holds more than one of them.
    const schemes = listed.filter((word) => SCHEMES.includes(word));
    const words = schemes.length > 1 ? schemes.map((word) => `${word}:`) : listed;
    const source = constants.regex(operand)?.source ?? '';
    const matched = /javascript[\w|]*\)?\\?:/.test(source)
      ? SCHEMES.filter((word) => source.includes(word))
      : [];
    return [constants.text(operand) ?? '', ...words, ...matched.map((word) => `${word}:`)];
  });
}

export const incompleteSchemeCheck: Rule = {
  id: 'incomplete-scheme-check',
  title: 'Incomplete URL scheme check',
  description:
    'A URL is tested for the `javascript:` scheme, but not for `data:`, which can carry a whole ' +
    'page with its own script, or for `vbscript:`.',
  help: 'Parse the URL and allow only the schemes that you expect, such as https: and mailto:.',
  severity: 'Low',
  category: 'security',
  cwe: 'CWE-184',
  stride: 'Tampering',
  limits: 'It sees the tests of one function, and does not trace where the URL comes from or goes.',
  example: {
    buggy: `export const safeLink = (url) => (url.startsWith('javascript:') ? '#' : url);`,
    fixed: `export const safeLink = (url) => (/^https?:/.test(url) ? url : '#');`,
  },
  run(cx) {
    const { program } = cx.r;
    const texts = program.nodes(Op.String, Op.Regex);
    if (!texts.some((node) => /javascript[\w|]*\)?\\?:|^javascript$/i.test(program.text(node))))
      return;
    const tests = new MultiMap<number, { node: number; scheme: string }>();
    // A function that also looks for tags reads a document, and not the start of a URL.
    const markup = new Set<number>();
    for (const node of program.nodes(Op.Operator, Op.Call)) {
      for (const text of testedTexts(cx.r, node)) {
        const scheme = SCHEMES.find((word) => text.toLowerCase() === `${word}:`);
        if (text.toLowerCase() === '<script') markup.add(program.owner(node));
        if (scheme) tests.add(program.owner(node), { node, scheme });
      }
    }
    for (const [fn, found] of tests.entries()) {
      const first = found.find(({ scheme }) => scheme === 'javascript');
      if (!first || markup.has(fn) || found.some(({ scheme }) => scheme === 'data')) continue;
      // Routers also ask for this scheme, only to leave such links alone.
      if (!FILTER_NAME.test(cx.locator.symbol(first.node) ?? 'link')) continue;
      cx.reportAt(first.node, 'this lets a data: URL through', {
        claim: 'A URL check rejects javascript: but not data:.',
        trigger: 'The URL data:text/html,<script>alert(1)</script> passes this check',
      });
    }
  },
};
