import { merged } from '../../merged.js';
import { breakBetween, fixedText, isHole, literalParts, type Part } from './literals.js';
import { valueOf } from './scopes.js';
import {
  bare,
  calledName,
  hasStars,
  keyword,
  operands,
  positionals,
  receiverOf,
} from './syntax.js';
import type { Node } from './syntax.js';

const PERCENT = /(%(?:\([^)]*\))?[^a-zA-Z%]*[a-zA-Z%]?)/;
const BRACES = /(\{\{|\}\}|\{[^{}]*\}|[{}])/;

/** The pieces of a text that an f-string, `+`, `%` or `format` builds. Undefined for anything else. */
export function partsOf(node: Node): Part[] | undefined {
  const value = bare(node);
  const sum = value.is('binary_operator') ? operands(value, '+') : undefined;
  if (sum) {
    const [left = [], right = []] = sum.map(
      (side): Part[] => partsOf(side) ?? [{ node: side, format: '', by: '+' }],
    );
    return merged([...left, ...breakBetween(...sum), ...right]);
  }
  const pattern = patternOf(value);
  if (!pattern) return literalParts(value);
  const pieces = literalParts(valueOf(pattern));
  if (!pieces || pieces.some(isHole)) return undefined;
  const [splitter, fill] = value.is('call')
    ? [BRACES, byFormat(value)]
    : [PERCENT, byPercent(value)];
  const parts = pieces.flatMap((piece): (Part | undefined)[] =>
    typeof piece === 'string'
      ? piece.split(splitter).map((text, at) => (at % 2 === 0 ? text : fill(text)))
      : [piece],
  );
  return parts.every((part) => part !== undefined) ? merged(parts) : undefined;
}

/** The `pattern` of `pattern % values` and of `pattern.format(values)`. */
export function patternOf(node: Node): Node | undefined {
  if (node.is('call')) return calledName(node) === 'format' ? receiverOf(node) : undefined;
  return node.is('binary_operator') ? operands(node, '%')?.[0] : undefined;
}

type Fill = (field: string) => Part | undefined;

function hole(node: Node | undefined, format: string): Part | undefined {
  return node && !node.is('list_splat') ? { node, format, by: 'formatting' } : undefined;
}

function byPercent(node: Node): Fill {
  const given = bare(node.field('right') ?? node);
  const values = given.is('tuple') ? [...given.children] : [given];
  return (field) => {
    if (field === '%%') return '%';
    const [, key, letter] = /^%(?:\((\w+)\))?([sdi])$/.exec(field) ?? [];
    if (letter === undefined) return undefined;
    const format = letter === 's' ? '' : ':d';
    if (key === undefined) return hole(values.shift(), format);
    const pairs = given.is('dictionary') ? given.children : [];
    const pair = pairs.findLast((one) => !one.is('pair') || fixedText(one.field('key')) === key);
    return hole(pair?.field('value'), format);
  };
}

function byFormat(call: Node): Fill {
  let next = 0;
  return (field) => {
    if (field === '{{' || field === '}}') return field.charAt(0);
    const [, name, format = ''] = /^\{(\w*)([!:].*)?\}$/.exec(field) ?? [];
    if (name === undefined || hasStars(call)) return undefined;
    if (!/^\d*$/.test(name)) return hole(keyword(call, name), format);
    return hole(positionals(call)[name === '' ? next++ : Number(name)], format);
  };
}
