import {
  classOf,
  decoratorsOf,
  hasStars,
  keyword,
  parameterName,
  positionals,
  type Node,
} from './syntax.js';

const ROUTE = /^@.*\b(route|get|post|put|patch|delete|api_route|api_view|websocket|expose)\(/;
const NUMBER_TYPE = /^(Optional\[|Annotated\[)?(int|float|bool|(uuid\.)?UUID)\b(?! *\| *[^N ])/;

export function functionOf(parameter: Node): Node | undefined {
  const fn = parameter.parent?.parent;
  return fn?.is('function_definition') ? fn : undefined;
}

export function isRouted(fn: Node): boolean {
  return decoratorsOf(fn).some(({ text }) => ROUTE.test(text));
}

/** Whether a framework may call the function with what a request holds. */
export function isHandler(fn: Node): boolean {
  const names = fn.field('parameters')?.children.map((one) => parameterName(one).text) ?? [];
  const isVerb = /^(get|post|put|patch|delete)$/.test(fn.field('name')?.text ?? '');
  return isRouted(fn) || names.slice(0, 2).includes('request') || (isVerb && !!classOf(fn));
}

/** What a framework gives to a parameter of a handler. */
export function kindGiven(parameter: Node, fn: Node): 'input' | 'plain' | 'other' {
  const name = parameterName(parameter).text;
  const routes = decoratorsOf(fn)
    .map(({ text }) => text)
    .join();
  if (NUMBER_TYPE.test(parameter.field('type')?.text ?? '')) return 'plain';
  if (routes.includes(`<int:${name}>`)) return 'plain';
  // A decorator hands over the user who has logged in.
  return name === 'current_user' && !routes.includes(name) ? 'other' : 'input';
}

/** What a call gives to a parameter: arguments, or the default. Undefined if that is not certain. */
export function argumentsFor(call: Node, parameter: Node): Node[] | undefined {
  const fn = functionOf(parameter);
  if (!fn || hasStars(call) || parameter.text.startsWith('**')) return undefined;
  const isBound = classOf(fn) && !decoratorsOf(fn).some(({ text }) => text === '@staticmethod');
  const earlier = parameter.parent?.children.filter(({ start }) => start < parameter.start) ?? [];
  const position = earlier.filter(({ text }) => text !== '/').length - (isBound ? 1 : 0);
  const rest = earlier.some(({ text }) => text.startsWith('*'))
    ? []
    : positionals(call).slice(position);
  if (parameter.text.startsWith('*')) return rest;
  const given = keyword(call, parameterName(parameter).text) ?? rest[0] ?? parameter.field('value');
  return given && [given];
}
