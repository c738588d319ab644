import type { AST } from '@eslint-community/regexpp';
import { LAST_LINE_END } from './dialect.js';
import { parsePattern, type Pattern } from './pattern.js';
import type { Patterns } from './patterns.js';

const ANY = '\u0001';
const MAX_LENGTH = 100;
const FOREIGN = 'evil.example';

/** A short text in which a pattern is found. */
export interface Example {
  /** What comes before the first repeat that has no limit, and after the last. Without one, all of it. */
  head: string;
  tail: string;
  whole: string;
  isAtStart: boolean;
  isAtEnd: boolean;
}

export function exampleOf(patterns: Patterns, pattern: Pattern): Example | undefined {
  const edges = new Set<string>();
  const spell = (node: AST.Element | AST.Pattern): string => {
    switch (node.type) {
      case 'Pattern':
      case 'Group':
      case 'CapturingGroup':
        return node.alternatives[0]?.elements.map(spell).join('') ?? '';
      case 'Character':
        return String.fromCodePoint(node.value);
      case 'Assertion':
        edges.add(node.raw === LAST_LINE_END ? 'end' : node.kind);
        return '';
      case 'Quantifier': {
        // The `s` of `https?`.
        const times = node.element.raw === 's' ? 1 : Math.min(node.min, MAX_LENGTH);
        const least = times === 0 ? '' : spell(node.element).slice(0, MAX_LENGTH).repeat(times);
        return node.max === Infinity ? `${ANY}${least}${ANY}` : least;
      }
      default: {
        const atom = { source: node.raw, flags: pattern.flags };
        const fits = (one: string): boolean => patterns.test(atom, one) === true;
        // A lone dot mostly stands for itself.
        const isLoneDot = node.raw === '.' && node.parent.type !== 'Quantifier';
        return isLoneDot ? '.' : ([...'a1A/-._ '].find(fits) ?? '');
      }
    }
  };
  const tree = parsePattern(pattern);
  const parts = tree ? spell(tree).split(ANY) : [];
  const whole = parts.join('');
  if (!tree || whole.length > MAX_LENGTH) return undefined;
  const [head = '', tail = ''] = [parts[0], parts.at(-1)];
  return { head, tail, whole, isAtStart: edges.has('start'), isAtEnd: edges.has('end') };
}

/** Whether anyone can register a name that ends in this one, as `evil-example.com` does. */
export function isRegistrable(name: string): boolean {
  return /^[\w-]+\.(?:(?:com?|org|ac|gov)\.)?[a-z]+$/i.test(name);
}

/** An address of another site that matches a pattern which is written for a domain, or for a path. */
export function foreignMatch(patterns: Patterns, pattern: Pattern): string | undefined {
  const example = /\\\.|^\^[(?:]*\\?\//.test(pattern.source) && exampleOf(patterns, pattern);
  if (!example) return undefined;
  const { head, tail, whole } = example;
  const fixed = head === whole ? whole : head + tail;
  const [, scheme = '', name = ''] = /^(\w+:\/\/)?([^/]*)/.exec(fixed) ?? [];
  const candidates = [
    ...(head === '/' ? [`//${FOREIGN}/`, `/\\${FOREIGN}/`] : []),
    ...(/^(?:\w+:\/\/)?[\w.-]*\.[a-z]+$/i.test(whole) ? [`${whole}.${FOREIGN}`] : []),
    ...(isRegistrable(name) ? [`${scheme}evil${fixed.slice(scheme.length)}`] : []),
    ...(head.endsWith('://') ? ['/', '?'].map((mark) => `${head}${FOREIGN}${mark}${tail}`) : []),
  ];
  return candidates.find((text) => patterns.test(pattern, text));
}
