import type { Node } from 'web-tree-sitter';
import { calleeOf, isExpectedToFail, stringOf } from '../python/shapes.js';
import { argumentsOf, field, parts, unwrap } from '../python/syntax.js';
import { quoteCode as quote } from '../quote-code.js';
import { pythonForm, type Found, type SyntaxRule } from './rule.js';

const PERCENT_SLOT = /%(?:\(([^()]*)\))?[-#0 +]*(\*|[1-9]\d*)?(?:\.(\*|\d*))?[hlL]?([^]?)/g;
const ONE_VALUE = /^(?:(?:concatenated_)?string|integer|float|list|list_comprehension)$/;
const LOG_LEVEL = /^(?:debug|info|warning|warn|error|exception|critical)$/;
const LOGGER = /(?:^|[._])log(?:ger|ging)?$/i;

export const formatMismatch: SyntaxRule = {
  id: 'format-mismatch',
  title: 'Format string does not fit its arguments',
  description:
    'A `%` format, a `str.format` call or a log message asks for other values than it is given.',
  severity: 'Medium',
  category: 'logic',
  cwe: 'CWE-685',
  limits:
    'The string and the arguments must be written out in one expression. Types are not checked.',
  language: 'python',
  ...pythonForm(
    'Give one value for each slot, or use an f-string.',
    `def address(host, port):\n    return '{}:{}'.format(host)`,
    '(host)',
    '(host, port)',
  ),
  tier: 'shown',
  note: 'the slots and the values differ',
  python: { binary_operator: percentFormat, call: formatCall },
};

const isSplat = ({ type }: Node): boolean => /splat$/.test(type);

interface Slots {
  count: number;
  keys: string[];
}

/** Nothing for a text whose escapes or slots could be misread. */
function percentSlots(format: string | undefined): Slots | undefined {
  if (format === undefined || /\\(?:x25|045|u0025)/.test(format)) return undefined;
  const slots: Slots = { count: 0, keys: [] };
  for (const [whole, key, width, precision, kind = ''] of format.matchAll(PERCENT_SLOT)) {
    if (whole === '%%') continue;
    if (!/[diouxXeEfFgGcrsab]/.test(kind)) return undefined;
    if (key !== undefined) slots.keys.push(key);
    else slots.count += 1 + Number(width === '*') + Number(precision === '*');
  }
  return slots;
}

function mismatch(at: Node, problem: string, result: string): Found | undefined {
  if (isExpectedToFail(at)) return undefined;
  const claim = `The format string in ${quote(at.text)} ${problem}.`;
  return { at, claim, trigger: `Whenever this line runs, ${result}` };
}

const counted = (wanted: number, given: number): string =>
  `takes ${wanted} ${wanted === 1 ? 'value' : 'values'} and is given ${given}`;

function percentFormat(at: Node): Found | undefined {
  const [left, written] = field(at, 'operator')?.type === '%' ? parts(at) : [];
  const slots = left && percentSlots(stringOf(unwrap(left)));
  if (!slots || !written) return undefined;
  const right = unwrap(written);
  const values = right.type === 'tuple' || right.type === 'dictionary' ? parts(right) : [right];
  if (values.some(isSplat)) return undefined;
  if (right.type === 'dictionary') {
    const keys = values.map((pair) => stringOf(field(pair, 'key')));
    const missing = slots.keys.find((key) => !keys.includes(key));
    if (missing === undefined || keys.includes(undefined)) return undefined;
    return mismatch(at, `is given no ${quote(missing)}`, 'it raises a KeyError');
  }
  const isCounted = right.type === 'tuple' || (ONE_VALUE.test(right.type) && slots.count > 0);
  if (!isCounted || slots.keys.length > 0 || slots.count === values.length) return undefined;
  return mismatch(at, counted(slots.count, values.length), 'it raises a TypeError');
}

function braceFormat(at: Node, format: string): Found | undefined {
  const given = argumentsOf(at);
  if (given.some(isSplat) || /\\N\{|\\\n/.test(format)) return undefined;
  const named = given.flatMap((value) =>
    value.type === 'keyword_argument' ? [field(value, 'name')?.text] : [],
  );
  const count = given.length - named.length;
  let [next, wanted] = [0, 0];
  for (const [, name] of format.matchAll(/\{\{|\{(\w*)(?=[}.[!:])/g)) {
    if (name === undefined) continue;
    if (/^\d*$/.test(name)) wanted = Math.max(wanted, (name ? Number(name) : next++) + 1);
    else if (!named.includes(name))
      return mismatch(at, `is given no ${quote(name)}`, 'it raises a KeyError');
  }
  return wanted > count
    ? mismatch(at, counted(wanted, count), 'it raises an IndexError')
    : undefined;
}

function logFormat(at: Node): Found | undefined {
  const given = argumentsOf(at);
  const [format, ...values] = given.filter(({ type }) => type !== 'keyword_argument');
  const text = stringOf(format);
  const slots = percentSlots(text);
  // Other logging libraries take braces, or values that the text does not mention.
  if (!slots?.count || slots.keys.length > 0 || given.some(isSplat) || text?.includes('{'))
    return undefined;
  if (values.length === 0 || values.length === slots.count) return undefined;
  return mismatch(at, counted(slots.count, values.length), 'logging fails and the message is lost');
}

function formatCall(at: Node): Found | undefined {
  const [object, name] = calleeOf(at);
  if (!object) return undefined;
  if (LOG_LEVEL.test(name)) return LOGGER.test(object.text) ? logFormat(at) : undefined;
  const format = name === 'format' ? stringOf(unwrap(object)) : undefined;
  return format === undefined ? undefined : braceFormat(at, format);
}
