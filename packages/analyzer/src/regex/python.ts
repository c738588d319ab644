import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';
import type { Reach, RegexDialect, Values } from './dialect.js';
import { translatePattern, translateTemplate } from './python-syntax.js';

const MAX_FLAG_DEPTH = 10;
const FLAGS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    i: 'I IGNORECASE',
    m: 'M MULTILINE',
    s: 'S DOTALL',
    x: 'X VERBOSE',
    '': 'A ASCII U UNICODE L LOCALE NOFLAG DEBUG',
  }).flatMap(([letter, names]) => names.split(' ').map((name) => [name, letter] as const)),
);

interface Signature {
  reach: Reach;
  /** Those of the module's function. A compiled pattern's method lacks the first and the last. */
  parameters: readonly string[];
}

const SEARCHING = ['pattern', 'string', 'flags'];
const REPLACING = ['pattern', 'repl', 'string', 'count', 'flags'];
const FUNCTIONS: ReadonlyMap<string, Signature> = new Map<string, Signature>([
  ['compile', { reach: 'own', parameters: ['pattern', 'flags'] }],
  ['search', { reach: 'own', parameters: SEARCHING }],
  ['match', { reach: 'start', parameters: SEARCHING }],
  ['fullmatch', { reach: 'whole', parameters: SEARCHING }],
  ['findall', { reach: 'all', parameters: SEARCHING }],
  ['finditer', { reach: 'all', parameters: SEARCHING }],
  ['split', { reach: 'all', parameters: ['pattern', 'string', 'maxsplit', 'flags'] }],
  ['sub', { reach: 'all', parameters: REPLACING }],
  ['subn', { reach: 'all', parameters: REPLACING }],
]);

/** `name` for a value that is `re.name`, however it was imported. */
function memberOfRe(program: Program, node: number): string | undefined {
  const member = program.origin(node);
  if (program.op(member) !== Op.Member) return undefined;
  const module = program.origin(program.operand(member, 0));
  const isRe = program.is(module, Op.Import, 're');
  return isRe ? program.text(member) : undefined;
}

function functionAt(program: Program, node: number): string | undefined {
  return program.op(node) === Op.Call ? memberOfRe(program, program.operand(node, 0)) : undefined;
}

function passed(program: Program, call: number, names: readonly string[], name: string): number {
  const position = names.indexOf(name);
  if (position < 0) return NONE;
  const value = program.argument(call, position);
  return value === NONE ? program.keyword(call, name) : value;
}

function flagsOf(program: Program, values: Values, node: number, depth = 0): string | undefined {
  if (node === NONE) return '';
  const at = values.definition(node);
  const op = program.op(at);
  if (op === Op.Number) return program.text(at) === '0' ? '' : undefined;
  const isUnion = op === Op.Concat || (op === Op.Operator && program.text(at) === 'arithmetic');
  if (!isUnion) return FLAGS.get(memberOfRe(program, at) ?? '');
  if (depth > MAX_FLAG_DEPTH || program.arity(at) < 2) return undefined;
  const letters = program.operands(at).map((part) => flagsOf(program, values, part, depth + 1));
  return letters.includes(undefined) ? undefined : [...new Set(letters.join(''))].join('');
}

/** The standard library's `re`. */
export const pythonRegexes: RegexDialect = {
  isRegex: (program, node) => functionAt(program, node) === 'compile',
  read(program, values, node) {
    const { parameters } = FUNCTIONS.get(functionAt(program, node) ?? '') ?? {};
    if (!parameters) return undefined;
    const source = values.text(passed(program, node, parameters, 'pattern'));
    const flags = flagsOf(program, values, passed(program, node, parameters, 'flags'));
    if (source === undefined || flags === undefined) return undefined;
    return translatePattern(source, flags);
  },
  useAt(program, values, site) {
    const direct = functionAt(program, site);
    const name = direct ?? program.spelling(site);
    const signature = FUNCTIONS.get(name);
    if (!signature || name === 'compile') return undefined;
    const names = direct ? signature.parameters : signature.parameters.slice(1, -1);
    const given = (parameter: string): number => passed(program, site, names, parameter);
    const pattern = direct ? given('pattern') : program.operand(site, 1);
    const subject = given('string');
    if (pattern === NONE || subject === NONE) return undefined;
    const made = values.definition(pattern);
    const op = program.op(made);
    const isText = op === Op.String || op === Op.Concat || program.spelling(made) === 'join';
    if (isText && !direct) return undefined;
    const isCounted = given('count') !== NONE && values.text(given('count')) !== '0';
    const template = values.text(given('repl'));
    return {
      regex: isText ? site : pattern,
      subject,
      reach: isCounted ? 'own' : signature.reach,
      replacement: template === undefined ? undefined : translateTemplate(template),
      extracts: signature.parameters === SEARCHING,
    };
  },
  repeat: (literal, times) => `${literal} * ${times}`,
};
