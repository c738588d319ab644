import type { Node } from 'web-tree-sitter';
import { quoteCode as quote } from '../../quote-code.js';
import { field, parts, unwrap } from '../syntax.js';
import type { Found, Pattern } from './pattern.js';
import { around, comparisonOf, constantOf, isPath, isPure, stringOf } from './shapes.js';

const TESTS = /^(?:if_statement|elif_clause|while_statement|if_clause|not_operator)$/;
const NEW_VALUE = /^(?:list|dictionary|set)(?:_comprehension)?$/;
const NAN = /^(?:float\(['"]nan['"]\)|(?:math|np|numpy)\.nan)$/i;

/** Whether only the truth of an expression matters. */
function isCondition(node: Node): boolean {
  const { parent } = node;
  if (!parent) return false;
  if (/^(?:boolean_operator|parenthesized_expression)$/.test(parent.type))
    return isCondition(parent);
  if (parent.type === 'conditional_expression') return parts(parent)[1]?.id === node.id;
  return parent.type === 'assert_statement'
    ? parts(parent)[0]?.id === node.id
    : TESTS.test(parent.type);
}

function constant(at: Node, result: boolean, trigger: string): Found {
  return {
    kind: 'constant-condition',
    at,
    claim: `${quote(at.text)} is always ${result}.`,
    trigger,
  };
}

/** `x == 'a' or 'b'`, `'a' or 'b' in x`, and `x != 1 or x != 2`. */
export const constantCondition: Pattern = {
  types: ['boolean_operator'],
  check(node) {
    const [left, right] = [field(node, 'left'), field(node, 'right')];
    if (!left || !right) return undefined;
    const [first, second] = [comparisonOf(left), comparisonOf(right)];
    if (!first && !second) return undefined;
    const isOr = field(node, 'operator')?.type === 'or';
    if (!first || !second) {
      const [bare, compared] = first ? [right, first[2]] : [left, second?.[0]];
      const isAlike = bare.type === compared?.type && constantOf(compared) !== undefined;
      const isTruthy = !!stringOf(bare) || (bare.type === 'integer' && Number(bare.text) > 1);
      if (!isOr || !isAlike || !isTruthy || !isCondition(node)) return undefined;
      return constant(
        node,
        true,
        `Any value passes, because ${quote(bare.text)} is tested by itself`,
      );
    }
    const operator = isOr ? '!=' : '==';
    if (first[1] !== operator || second[1] !== operator) return undefined;
    if (first[0].text !== second[0].text || !isPure(first[0])) return undefined;
    const [one, other] = [constantOf(first[2]), constantOf(second[2])];
    if (one === undefined || other === undefined || one === other) return undefined;
    if (first[2].type !== second[2].type) return undefined;
    return constant(node, isOr, `No value of ${quote(first[0].text)} equals both constants`);
  },
};

export const assertedTuple: Pattern = {
  types: ['assert_statement'],
  check(node) {
    const [test] = parts(node);
    if (test?.type !== 'tuple' || !parts(test).some(({ type }) => type !== 'list_splat'))
      return undefined;
    return constant(
      test,
      true,
      'The assertion passes when its test is false: a tuple with elements is truthy',
    );
  },
};

export const impossibleComparison: Pattern = {
  types: ['comparison_operator'],
  check(at) {
    if (!/\bis\b|nan/i.test(at.text)) return undefined;
    const [left, operator, right] = comparisonOf(at) ?? [];
    if (!left || !right) return undefined;
    const kind = 'impossible-comparison';
    if ((operator === '==' || operator === '!=') && NAN.test(right.text)) {
      const claim = `${quote(at.text)} is always ${operator === '!='}.`;
      return { kind, at, claim, trigger: 'Pass a NaN: it is equal to nothing, not even itself' };
    }
    // CPython keeps one copy of small integers, of single characters and of empty values.
    const isCopied =
      NEW_VALUE.test(right.type) ||
      right.type === 'float' ||
      (right.type === 'integer' && Number(right.text) > 256) ||
      (stringOf(right)?.replace(/\\./g, '_').length ?? 0) > 1;
    if (!operator?.startsWith('is') || !isCopied) return undefined;
    return {
      kind,
      at,
      claim: `${quote(at.text)} compares with the identity of a literal, not with its value.`,
      trigger: `A value that equals ${quote(right.text)} but was made elsewhere is taken to differ`,
    };
  },
};

export const identicalOperands: Pattern = {
  types: ['comparison_operator', 'binary_operator'],
  check(at) {
    const [left, right] = [at.firstNamedChild, at.lastNamedChild];
    if (!left || left.text !== right?.text || at.namedChildCount !== 2) return undefined;
    const operator = at.child(1)?.type ?? '';
    // `x != x` tests for NaN, and `x - x` or `x / x` can make a zero or a one of the type of `x`.
    const isField = left.type === 'attribute' || left.type === 'subscript';
    if (!(isField ? /^(?:[<>]=?|-|\/\/?|%|==)$/ : /^[<>]=?$/).test(operator)) return undefined;
    if (!(isField || isPath(left)) || !isPure(left)) return undefined;
    // Tests of an operator, and the query builders that overload one, do this on purpose.
    const isMeant = around(at).some(({ type }) =>
      /^(?:assert_statement|argument_list)$/.test(type),
    );
    if (isMeant || (operator === '==' && at.parent?.type !== 'boolean_operator')) return undefined;
    return {
      kind: 'identical-operands',
      at,
      claim: `${quote(at.text)} has the same operand on both sides.`,
      trigger: `The result is the same whatever ${quote(unwrap(left).text)} holds`,
    };
  },
};
