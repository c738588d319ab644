import { HOLE } from '../resolve/constants.js';
import type { Machine } from './machine.js';
import { MAX_TEXT, concatenate, some, verdict } from './operators.js';
import { NULL, flatten, isThing, markOf, scalar, stringOf, textOf, unknown } from './values.js';
import type { Native, Scalar, Value } from './values.js';

const trimmed = (text: string, marks: string, sides: string): string => {
  let [start, end] = [0, text.length];
  if (sides !== 'r') while (start < end && marks.includes(text.charAt(start))) start++;
  if (sides !== 'l') while (end > start && marks.includes(text.charAt(end - 1))) end--;
  return text.slice(start, end);
};

/** The methods of strings, in both languages. A text with holes can be changed, but not tested. */
export function textMethod(m: Machine, base: Scalar, name: string): Native | undefined {
  const text = textOf(base);
  if (text.length > MAX_TEXT) return undefined;
  const made = (value: string | number): Value =>
    `${value}`.length > MAX_TEXT ? unknown(base.mark) : scalar(value, base.mark);
  const patternOf = (value: Value | undefined): ReturnType<typeof m.r.constants.regex> =>
    isThing(value) && value.node >= 0 ? m.r.constants.regex(value.node) : undefined;
  const test =
    (holds: (other: string) => boolean): Native =>
    ({ values: [other] }) => {
      const results = flatten(other).map((one) => {
        const sought = stringOf(one);
        return sought === undefined || (text.includes(HOLE) && !holds(sought))
          ? undefined
          : holds(sought);
      });
      return verdict(some(results, !isThing(other) ? false : other.isPartial), base, other);
    };
  switch (name) {
    case 'toLowerCase':
    case 'lower':
      return () => made(text.toLowerCase());
    case 'toUpperCase':
    case 'upper':
      return () => made(text.toUpperCase());
    case 'removeprefix':
      return ({ values: [start] }) =>
        made(text.startsWith(textOf(start)) ? text.slice(textOf(start).length) : text);
    case 'toString':
      return () => base;
    case 'trim':
    case 'strip':
    case 'lstrip':
    case 'rstrip':
      return ({ values: [marks] }) =>
        made(trimmed(text, stringOf(marks) ?? ' \t\r\n', name.charAt(0)));
    case 'startsWith':
    case 'startswith':
      return test((other) => text.startsWith(other));
    case 'endsWith':
    case 'endswith':
      return test((other) => text.endsWith(other));
    case 'includes':
      return test((other) => text.includes(other));
    case 'indexOf':
    case 'find':
      return ({ values: [other] }) =>
        stringOf(other) === undefined || text.includes(HOLE)
          ? unknown()
          : made(text.indexOf(textOf(other)));
    case 'match':
      return ({ values: [regex = NULL] }) =>
        isThing(regex) && patternOf(regex) ? m.apply(m.member(regex, 'exec'), [base]) : unknown();
    case 'slice':
    case 'substring':
      return ({ values }) => {
        const [start, end] = values.map((value) => Number(textOf(value)));
        return Number.isNaN(start) || Number.isNaN(end) ? unknown() : made(text.slice(start, end));
      };
    case 'split':
      return ({ values: [glue] }) =>
        stringOf(glue) === undefined
          ? unknown()
          : m.list(
              text.split(textOf(glue)).map((part) => (part === HOLE ? unknown() : made(part))),
            );
    case 'replace':
    case 'replaceAll':
      return ({ values: [sought, put] }) => {
        const [pattern, from, to] = [patternOf(sought), stringOf(sought), stringOf(put)];
        if (to === undefined) return unknown();
        const isAll = name === 'replaceAll' || m.r.language.hasPythonObjects;
        const plain =
          from === undefined
            ? undefined
            : isAll
              ? text.split(from).join(to)
              : text.replace(from, () => to);
        const result = pattern ? m.r.patterns.replace([text], pattern, to)?.[0] : plain;
        return result === undefined ? unknown() : made(result);
      };
    case 'join':
      return ({ values: [list] }) =>
        list?.is === 'list' ? m.apply(m.member(list, 'join'), [base]) : unknown(markOf(list));
    case 'concat':
      return ({ values }) => concatenate(m, [base, ...values]);
    case 'format':
      return ({ values, keywords }) => {
        let next = 0;
        const fill = (_: string, key: string): string =>
          textOf(
            /^\d*$/.test(key) ? values[key ? Number(key) : next++] : keywords?.fields?.get(key),
          );
        return made(text.replace(/\{(\w*)\}/g, fill));
      };
    default:
      return undefined;
  }
}
