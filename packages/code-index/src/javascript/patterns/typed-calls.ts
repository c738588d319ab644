import { ts } from '../typescript.js';
import { isList, STRING_METHODS, typeOf } from './known-types.js';
import { methodCall } from './shapes.js';
import type { Pattern } from './walk.js';

const ARRAY_METHODS: readonly string[] = [
  'concat',
  'slice',
  'join',
  'flat',
  'toSorted',
  'toReversed',
  'toSpliced',
];

export const discardedResult: Pattern = {
  kinds: [ts.SyntaxKind.ExpressionStatement],
  check({ expression }: ts.ExpressionStatement, walk) {
    const call = methodCall(expression);
    if (!call) return;
    const { name, receiver, values } = call;
    const [onString, onArray] = [STRING_METHODS.includes(name), ARRAY_METHODS.includes(name)];
    if (!onString && !onArray) return;
    // With a function, `replace` is a way to loop over matches.
    if (name.startsWith('replace') && !(values[1] && typeOf(values[1], walk) === 'string')) return;
    const type = typeOf(receiver, walk);
    if (!(onString && type === 'string') && !(onArray && isList(type))) return;
    walk.report(
      'discarded-result',
      expression,
      `The result of ${name}() is thrown away, and the call changes nothing.`,
      `After this line ${walk.quote(receiver)} still has its old value`,
    );
  },
};

export const numericSort: Pattern = {
  kinds: [ts.SyntaxKind.CallExpression],
  check(node: ts.CallExpression, walk) {
    const call = node.arguments.length === 0 ? methodCall(node) : undefined;
    if (call?.name !== 'sort' && call?.name !== 'toSorted') return;
    if (typeOf(call.receiver, walk) !== 'numbers') return;
    // A joined list usually serves as a key, for which any fixed order will do.
    if (ts.isPropertyAccessExpression(walk.parent) && walk.parent.name.text === 'join') return;
    walk.report(
      'numbers-sorted-as-text',
      node,
      `${walk.quote(call.receiver)} holds numbers, which ${call.name}() orders as text.`,
      'The numbers 2, 9 and 10 come out as 10, 2, 9',
    );
  },
};
