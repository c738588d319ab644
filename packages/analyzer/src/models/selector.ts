import { CONTENT } from '../program/steps.js';

/** Which arguments of a call: one, the last, or all from one on; and the name that passes it too. */
export interface Arguments {
  first: number;
  last: number;
  /** `**` is the object of all named arguments, and `this` the receiver. */
  keyword?: string | undefined;
}

/** A test of a call's arguments, as in `?(1.shell)` or `?(!0=data|end)`. */
export interface Condition {
  negated: boolean;
  arguments: Arguments;
  field: string | undefined;
  /** Without values, the argument must be present and not false. */
  values: string[] | undefined;
}

export type SelectorStep =
  | { step: 'member'; names: string[] }
  | { step: 'result' | 'assigned' }
  | { step: 'argument'; text: string; arguments: Arguments }
  | { step: 'parameter'; text: string; arguments: Arguments }
  | { step: 'condition'; text: string; condition: Condition };

/** How a row names a value of a library: a root, and the steps from it. */
export interface Selector {
  root: 'module' | 'type' | 'any' | 'global';
  names: string[];
  steps: SelectorStep[];
}

/** One end of a flow: a value of a call, and the way into it. */
export interface Position {
  base: 'this' | 'result' | Arguments;
  /** A parameter of the callback at `base`, or `EACH_PARAMETER`. */
  parameter: number | undefined;
  /** `()` what it returns, `(0)` what it is called with, `[]`, `{}`, `**`, `[0]`, `[on 0]`, `[path 0]`, `.name`. */
  steps: string[];
}

/** The step, and the name of the member, for what a loop over a value gives. */
export const ITERATED = '[]';
/** The same for the keys of an object. */
export const KEYS = '{}';
/** The member of a call's result that stands for the input with which it fills an argument. */
export const FILLING = '$filling';
/** `<*>` in a flow: each parameter takes the field of its name or of its position. */
export const EACH_PARAMETER = -1;

const ARGUMENTS = String.raw`\*\*|(?:\d+(?:\.\.)?|\*|last)(?:\|\w+)?|[A-Za-z_]\w*`;
const NAMES = String.raw`\{[^{}]+\}|[\w$-]+|\*`;
/** A file's path may have brackets of its own, as in `./app/[id]/selector`. */
const OWN_FILE = String.raw`\./(?:[^[\]]|\[[^[\]]*\]|\[\[[^[\]]*\]\])*`;
const ROOT = new RegExp(String.raw`^(?:\[(${OWN_FILE}|[^\]]+)\]|#(${NAMES})|(\*))`);
const STEP = new RegExp(
  String.raw`^(?:\.(${NAMES})|(\(\))|\((${ARGUMENTS})\)|<(\d+(?:\.\.)?|\*|this)>|(=)|` +
    String.raw`\?\((!?)(${ARGUMENTS})(?:\.([\w$]+))?(?:=([^)]*))?\))`,
);
const POSITION_STEP = String.raw`\(0?\)|\[(?:(?:on |path )?\d)?\]|\{\}|\*\*|\.[\w$]+|${CONTENT}`;
const POSITION = new RegExp(
  String.raw`^(?:(this)|\(\)|\((${ARGUMENTS})\))(?:<(\d+|\*)>)?((?:${POSITION_STEP})*)$`,
);

function parseNames(text: string): string[] {
  return text.startsWith('{')
    ? text
        .slice(1, -1)
        .trim()
        .split(/\s*,\s*/)
    : [text];
}

function parseArguments(text: string): Arguments {
  const [position = '', keyword] = text.split('|');
  if (position === 'last') return { first: -1, last: -1, keyword };
  if (!/^(?:\d|\*$)/.test(position)) return { first: 0, last: -1, keyword: position };
  const first = position === '*' ? 0 : Number.parseInt(position, 10);
  return { first, last: /^\d+$/.test(position) ? first : Infinity, keyword };
}

/** The positions that `selection` picks among `count` arguments. */
export function selectArguments(selection: Arguments, count: number): number[] {
  if (selection.first < 0) return count > 0 ? [count - 1] : [];
  const positions: number[] = [];
  for (let at = selection.first; at <= selection.last && at < count; at++) positions.push(at);
  return positions;
}

function parseStep(match: RegExpExecArray): SelectorStep {
  const [text, names, result, argument, parameter, assigned, not, tested, field, values] = match;
  if (names) return { step: 'member', names: parseNames(names) };
  if (result) return { step: 'result' };
  if (assigned) return { step: 'assigned' };
  if (argument) return { step: 'argument', text, arguments: parseArguments(argument) };
  if (parameter) return { step: 'parameter', text, arguments: parseArguments(parameter) };
  const condition = {
    negated: not === '!',
    arguments: parseArguments(tested ?? '*'),
    field,
    values: values?.split('|'),
  };
  return { step: 'condition', text, condition };
}

/** Parses a selector such as `[child_process].{exec,execSync}(0)`. */
export function parseSelector(text: string): Selector {
  const [prefix = '', modules, types, any] = ROOT.exec(text) ?? [];
  const selector: Selector = { root: 'global', names: [''], steps: [] };
  if (modules) Object.assign(selector, { root: 'module', names: modules.split('|') });
  else if (types) Object.assign(selector, { root: 'type', names: parseNames(types) });
  else if (any) selector.root = 'any';
  let rest = prefix ? text.slice(prefix.length) : `.${text}`;
  while (rest) {
    const part = [ITERATED, KEYS, CONTENT].find((one) => rest.startsWith(one));
    if (part !== undefined) {
      selector.steps.push({ step: 'member', names: [part] });
      rest = rest.slice(part.length);
      continue;
    }
    const match = STEP.exec(rest);
    if (!match) throw new SyntaxError(`cannot read the selector "${text}" from "${rest}" on`);
    selector.steps.push(parseStep(match));
    rest = rest.slice(match[0].length);
  }
  return selector;
}

/** Whether a selector's root names a file of the repository, and not a package. */
export function isOwnFile(root: string): boolean {
  return root.startsWith('./');
}

/** Parses a position such as `(0).where`. */
export function parsePosition(text: string): Position {
  const match = POSITION.exec(text);
  if (!match)
    throw new SyntaxError(
      `cannot read the position "${text}": write it like "(0)", "this" or "()"`,
    );
  const [, self, argument, parameter, steps = ''] = match;
  const index = parameter === '*' ? EACH_PARAMETER : Number(parameter);
  return {
    base: argument ? parseArguments(argument) : self ? 'this' : 'result',
    parameter: parameter === undefined ? undefined : index,
    steps: steps.match(new RegExp(POSITION_STEP, 'g')) ?? [],
  };
}

/** Parses a flow such as `this[] -> (0)<0>`. */
export function parseFlow(text: string): { from: Position; to: Position } {
  const [from, to, ...extra] = text.split('->').map((side) => side.trim());
  if (!from || !to || extra.length > 0) throw new SyntaxError(`"${text}" is not "from -> to"`);
  return { from: parsePosition(from), to: parsePosition(to) };
}
