import { NONE } from '@bug-hunter/code-index/internal';
import type { RuleContext } from '../../rule-context.js';
import type { Rule } from '../rule.js';
import { replaceChains, type ReplaceChain } from './replacements.js';
import { unescapedQuotes } from './unescaped-quotes.js';

type Link = ReplaceChain['links'][number];

interface Flaw {
  link: Link;
  claim: string;
  input: string;
}

/** Runs the links from `from` on, or just up to `to`. */
type Run = (input: string, from?: number, to?: number) => string;

const METACHARACTERS = ["'", '"', '<', '>', '&', '\\', '`'];
/** What a replacement looks like when it escapes: a backslash, an entity, a URL escape or doubling. */
const ESCAPE = /^(\\.{1,5}|&#?\w+;|%[0-9a-f]{2}|''|"")$/i;
const NESTED = [
  { plain: 'a/../b', input: 'a/....//b', dangerous: '../' },
  {
    plain: 'a<script>b</script>',
    input: '<scr<script></script>ipt>b</script>',
    dangerous: '<script',
  },
];

/** A metacharacter is escaped or removed, but only its first occurrence. */
function firstOnly({ links }: ReplaceChain, run: Run): Flaw | undefined {
  for (const [at, link] of links.entries()) {
    if (link.pattern.flags.includes('g') || link.text === undefined) continue;
    for (const character of [...METACHARACTERS, '../']) {
      const removes = link.text === '' && (character === '../' || /['"]/.test(character));
      if (
        !(removes || ESCAPE.test(link.text)) ||
        !link.pattern.source.replaceAll('\\.', '.').includes(character.slice(0, 2))
      )
        continue;
      const input = `a${character}b${character}c`;
      const once = run(input, at, at + 1);
      const isFirstOnly = once !== input && once.length <= input.length + 6 && /^a[^]*b/.test(once);
      if (isFirstOnly && run(input).endsWith(`b${character}c`)) {
        return { link, input, claim: `Only the first ${character} is replaced.` };
      }
    }
  }
  return undefined;
}

/** One pass removes a sequence, and what is left on either side forms it again. */
function reassembled({ links, takesBaseName }: ReplaceChain, run: Run): Flaw | undefined {
  if (takesBaseName) return undefined;
  for (const [at, link] of links.entries()) {
    if (link.text !== '' || !/script|\.\\?\./i.test(link.pattern.source)) continue;
    for (const { plain, input, dangerous } of NESTED) {
      const removes = !run(plain, at, at + 1).includes(dangerous);
      if (removes && run(input).includes(dangerous)) {
        return { link, input, claim: `Removing ${dangerous} once lets it form again.` };
      }
    }
  }
  return undefined;
}

/** `&amp;` is decoded before the other entities, so text is decoded twice. */
function decodedTwice({ links }: ReplaceChain, run: Run): Flaw | undefined {
  const link = links.find(({ text, pattern }) => text === '&' && pattern.source.includes('amp'));
  const input = '&amp;lt;&amp;quot;';
  if (!link || !/[<"]/.test(run(input))) return undefined;
  return { link, input, claim: 'Decoding &amp; first makes the later steps decode text twice.' };
}

/** Expanding `<x/>` with a pattern also rewrites the inside of attribute values. */
function expandsTags({ links }: ReplaceChain, run: Run): Flaw | undefined {
  const link = links.find(({ text }) => text !== undefined && /><\/\$\d>/.test(text));
  const input = '<img alt="<x" title="/><img src=x onerror=alert(1)>">';
  if (!link || run(input) === input) return undefined;
  return { link, input, claim: 'Expanding self-closing tags changes what sanitized HTML means.' };
}

/** An escape that puts back what it matched, as when a backslash is lost in a string literal. */
function changesNothing({ links }: ReplaceChain): Flaw | undefined {
  const link = links.find(
    ({ pattern, text }) =>
      text !== undefined &&
      /^[^\w\s$]$/.test(text) &&
      pattern.source.replace(/^\\/, '') === text &&
      text !== '.',
  );
  if (link?.text === undefined) return undefined;
  return { link, input: `a${link.text}b`, claim: `${link.text} is replaced with itself.` };
}

const FLAWS = [firstOnly, reassembled, decodedTwice, expandsTags, changesNothing];

function runner({ r: { patterns } }: RuleContext, { links }: ReplaceChain): Run {
  return (input, from = 0, to = links.length) =>
    links
      .slice(from, to)
      .reduce(
        (text, link) => patterns.replace([text], link.pattern, link.text ?? '_')?.[0] ?? text,
        input,
      );
}

export const incompleteSanitizer: Rule = {
  id: 'incomplete-sanitizer',
  title: 'Incomplete sanitizer',
  description:
    'A replacement is meant to escape or remove dangerous text, and a sample shows that it does ' +
    'not: it handles only the first occurrence, lets `../` or `<script` form again, decodes twice, leaves the quote of an attribute, ' +
    'or changes nothing.',
  help: 'Use a well-kept escaping library, or replace single characters with a global pattern.',
  severity: 'Medium',
  category: 'security',
  cwe: 'CWE-116',
  stride: 'Tampering',
  limits:
    'It runs the replacements on samples, and does not trace where the text comes from or goes.',
  example: {
    buggy: `export const escape = (text) => text.replace('<', '&lt;');`,
    fixed: `export const escape = (text) => text.replaceAll('<', '&lt;');`,
  },
  run(cx) {
    const escapers = new Map<number, (text: string) => string>();
    for (const chain of replaceChains(cx.r)) {
      if (chain.repeats || chain.isPartial) continue;
      const run = runner(cx, chain);
      const isEscaper = chain.links.some(({ text }) => text === '&lt;');
      if (isEscaper) escapers.set(chain.links.at(-1)?.site ?? NONE, run);
      for (const find of FLAWS) {
        const flaw = find(chain, run);
        if (!flaw) continue;
        // In a chain that spans lines, the pattern is on the line of its own call.
        const pattern = cx.r.program.argument(flaw.link.site, 0);
        cx.reportAt(pattern, 'this leaves dangerous text behind', {
          claim: flaw.claim,
          trigger: `The input ${flaw.input} becomes ${run(flaw.input)}`,
        });
      }
    }
    for (const lead of unescapedQuotes(cx, escapers)) cx.report(lead);
  },
};
