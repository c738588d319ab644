import { unwrap } from '../syntax.js';
import { Kind, ts } from '../typescript.js';
import { binary, methodCall, pathOf } from './shapes.js';
import type { Walk } from './walk.js';

const MAX_DEPTH = 6;

export type KnownType = 'string' | 'number' | 'numbers' | 'array';

/** Methods of a string that give a new string and change nothing. */
export const STRING_METHODS: readonly string[] = [
  'trim',
  'trimStart',
  'trimEnd',
  'toLowerCase',
  'toUpperCase',
  'replace',
  'replaceAll',
  'slice',
  'substring',
  'substr',
  'concat',
  'padStart',
  'padEnd',
  'repeat',
];
const SAME_ELEMENTS: readonly string[] = ['slice', 'filter', 'reverse'];
const RESULTS: ReadonlyMap<string, KnownType> = new Map([
  ['String', 'string'],
  ['JSON.stringify', 'string'],
  ['Number', 'number'],
  ['parseInt', 'number'],
  ['parseFloat', 'number'],
  ['Number.parseInt', 'number'],
  ['Number.parseFloat', 'number'],
  ['Date.now', 'number'],
  ['Date.parse', 'number'],
  ['Object.keys', 'array'],
  ['Object.values', 'array'],
  ['Object.entries', 'array'],
  ['Array.from', 'array'],
]);

export function isList(type: KnownType | undefined): boolean {
  return type === 'array' || type === 'numbers';
}

function listOf(element: KnownType | undefined): KnownType {
  return element === 'number' ? 'numbers' : 'array';
}

function declaredType(type: ts.TypeNode | undefined): KnownType | undefined {
  if (!type) return undefined;
  if (type.kind === Kind.StringKeyword) return 'string';
  if (type.kind === Kind.NumberKeyword) return 'number';
  if (ts.isArrayTypeNode(type)) return listOf(declaredType(type.elementType));
  if (ts.isTypeOperatorNode(type) && type.operator === Kind.ReadonlyKeyword)
    return declaredType(type.type);
  const isArray =
    ts.isTypeReferenceNode(type) &&
    ts.isIdentifier(type.typeName) &&
    type.typeName.text === 'Array';
  return isArray ? listOf(declaredType(type.typeArguments?.[0])) : undefined;
}

function resultType(call: ts.CallExpression, walk: Walk, depth: number): KnownType | undefined {
  const builtIn = RESULTS.get(pathOf(call.expression) ?? '');
  const method = methodCall(call);
  if (builtIn !== undefined || !method) return builtIn;
  const {
    name,
    values: [first],
  } = method;
  if (name === 'map' && first && RESULTS.get(pathOf(first) ?? '') === 'number') return 'numbers';
  const receiver = typeOf(method.receiver, walk, depth);
  if (receiver === 'string')
    return name === 'split' ? 'array' : STRING_METHODS.includes(name) ? 'string' : undefined;
  if (!isList(receiver)) return undefined;
  if (name === 'join') return 'string';
  if (name !== 'map') return SAME_ELEMENTS.includes(name) ? receiver : undefined;
  // The callback's own names are not in scope here, so none is looked up.
  const result = first && onlyResultOf(first);
  return listOf(result && typeOf(result, walk, MAX_DEPTH));
}

/** The expression that a function gives, when it has one way out. */
function onlyResultOf(fn: ts.Expression): ts.Expression | undefined {
  if (!ts.isArrowFunction(fn) && !ts.isFunctionExpression(fn)) return undefined;
  if (!ts.isBlock(fn.body)) return fn.body;
  const isExit = (node: ts.Node): boolean =>
    ts.isReturnStatement(node) || (!ts.isFunctionLike(node) && node.forEachChild(isExit) === true);
  const exit = fn.body.statements.find(isExit);
  return exit && ts.isReturnStatement(exit) ? exit.expression : undefined;
}

/** The type that an annotation, a literal or a built-in gives the expression. */
export function typeOf(
  expression: ts.Expression,
  walk: Walk,
  depth: number = 0,
): KnownType | undefined {
  if (depth > MAX_DEPTH) return undefined;
  const node = unwrap(expression);
  if (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node)) return 'string';
  if (ts.isNumericLiteral(node) || binary(node, ['-', '*', '/'])) return 'number';
  if (ts.isPropertyAccessExpression(node))
    return node.name.text === 'length' ? 'number' : undefined;
  if (ts.isCallExpression(node)) return resultType(node, walk, depth + 1);
  if (ts.isArrayLiteralExpression(node)) {
    const isNumeric = (element: ts.Expression): boolean =>
      ts.isSpreadElement(element)
        ? typeOf(element.expression, walk, depth + 2) === 'numbers'
        : typeOf(element, walk, depth + 2) === 'number';
    return node.elements.length > 0 && node.elements.slice(0, 8).every(isNumeric)
      ? 'numbers'
      : 'array';
  }
  const sum = binary(node, ['+']);
  if (sum)
    return [sum.left, sum.right].some((side) => typeOf(side, walk, depth + 1) === 'string')
      ? 'string'
      : undefined;
  const binding =
    ts.isIdentifier(node) && depth < MAX_DEPTH ? walk.scopes.nearest(node.text) : undefined;
  if (!binding?.declaration || !ts.isIdentifier(binding.declaration.name)) return undefined;
  const { type, initializer } = binding.declaration;
  const known = type ? declaredType(type) : initializer && typeOf(initializer, walk, depth + 1);
  return known && !walk.scopes.mayBeHidden(binding) ? known : undefined;
}
