import { ts } from 'ts-morph';
import type { Edit } from '../edits.js';
import { bare } from '../program/source-file.js';
import { keyOf } from '../program/syntax.js';
import { decline, insert, replace } from './site.js';

/** A value that leaves the text of a query. */
export interface Value {
  code: string;
  /** Its name, where placeholders have names. */
  name: string;
  /** How many of the query's own placeholders stand before it. */
  place: number;
}

/** How one call takes values beside its text. */
export interface Parameters {
  /** Matches the placeholders that the text may have already. */
  marks: RegExp | undefined;
  /** How many of those it must have, where they go by their order. */
  count?: number;
  /** For the new value with this index. */
  placeholder(index: number, name: string): string;
  pass(values: readonly Value[]): Edit[];
}

/** `$1` or `?`. */
export type Marking = 'numbered' | 'ordered';

const UNREADABLE = 'the parameters that the query has already are not written out in the call';

/** Values in a list that ends at `end`, and may hold some already. */
export function inList(
  marking: Marking,
  given: readonly ts.Node[],
  end: (codes: string) => Edit,
): Parameters {
  if (given.some(ts.isSpreadElement)) decline(UNREADABLE);
  const isNumbered = marking === 'numbered';
  const last = given.at(-1);
  const codesOf = (values: readonly Value[]): string => values.map(({ code }) => code).join(', ');
  return {
    marks: last && (isNumbered ? /\$\d+/g : /\?\??/g),
    ...(!isNumbered && { count: given.length }),
    placeholder: (index) => (isNumbered ? `$${given.length + index + 1}` : '?'),
    pass(values) {
      if (last === undefined) return [end(codesOf(values))];
      const before = (at: number): Value[] =>
        values.filter(({ place }) => (isNumbered ? given.length : place) === at);
      const trailing = before(given.length);
      return [
        ...given.flatMap((one, at) =>
          before(at).length > 0 ? insert(one.getStart(), `${codesOf(before(at))}, `) : [],
        ),
        ...(trailing.length > 0 ? [insert(last.end, `, ${codesOf(trailing)}`)] : []),
      ];
    },
  };
}

/** Values in the array `given`, or in a new one that `add` puts into the call. */
export function inArray(
  marking: Marking,
  given: ts.Node | undefined,
  add: (array: string) => Edit,
): Parameters {
  const array = given && bare(given);
  if (array === undefined) return inList(marking, [], (codes) => add(`[${codes}]`));
  if (!ts.isArrayLiteralExpression(array)) decline(UNREADABLE);
  return inList(marking, array.elements, (codes) => replace(array, `[${codes}]`));
}

/** Values in the object `given`, or in a new one. `sigil` starts a placeholder. */
export function inObject(
  sigil: ':' | '$',
  given: ts.Node | undefined,
  add: (object: string) => Edit,
): Parameters {
  const object = given && plainObject(given);
  return {
    marks: object && (sigil === '$' ? /\$\w+/g : undefined),
    placeholder: (_, name) => sigil + name,
    pass(values) {
      const fields = values.map(({ name, code }) => `${name}: ${code}`).join(', ');
      return [object ? addField(object, fields) : add(`{ ${fields} }`)];
    },
  };
}

/** An object whose every field can be read off it. */
export function plainObject(node: ts.Node): ts.ObjectLiteralExpression {
  const object = bare(node);
  return ts.isObjectLiteralExpression(object) &&
    object.properties.every(({ name }) => name && !ts.isComputedPropertyName(name))
    ? object
    : decline(UNREADABLE);
}

export function fieldIn(object: ts.ObjectLiteralExpression, key: string): ts.Node | undefined {
  const field = object.properties.find(({ name }) => keyOf(name) === key);
  return field && ts.isPropertyAssignment(field) ? field.initializer : field;
}

export function addField(object: ts.ObjectLiteralExpression, code: string): Edit {
  const last = object.properties.at(-1);
  if (last === undefined) return replace(object, `{ ${code} }`);
  const gap = /\r?\n[ \t]*$/.exec(last.getFullText().slice(0, last.getLeadingTriviaWidth()));
  return insert(last.end, `,${gap?.[0] ?? ' '}${code}`);
}
