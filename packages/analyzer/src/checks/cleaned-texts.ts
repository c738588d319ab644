import { NONE, Op } from '@bug-hunter/code-index/internal';
import { groupOf } from '../regex/groups.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Test } from './knowledge.js';

const FINDS_ONE = /^(?:exec|match|fullmatch|search|Find(?:String)?Submatch)$/;

/** What a loop over a written-out list or text is given. */
export function elementsOf({ constants }: Resolution, list: number): string[] {
  const text = constants.text(list);
  return text === undefined ? constants.members(list) : [...text];
}

/** What holds of a text because of how it was cleaned. */
export function cleanedOf(r: Resolution, node: number): Test[] {
  const { program, constants } = r;
  const made = program.origin(node);
  if (program.op(made) === Op.Read) return replacedInLoop(r, made);
  if (program.op(made) === Op.Member || program.spelling(made) === 'group')
    return captured(r, made);
  const strips = program.is(made, Op.Call, /^(?:l?strip|Trim(?:Left)?)$/);
  const marks = strips ? constants.text(program.argument(made, 0)) : undefined;
  return [...(marks ?? '')].map((text) => ({ is: 'unprefixed', text }));
}

/** `match[1]`, `match.groups.id` and Python's `match.group(1)`. */
function captured({ program, constants }: Resolution, read: number): Test[] {
  const isCall = program.isCall(read);
  const key = isCall ? constants.text(program.argument(read, 0)) : program.text(read);
  let match = program.origin(program.operand(read, isCall ? 1 : 0));
  const isNamed = program.is(match, Op.Member, 'groups');
  if (isNamed) match = program.origin(program.operand(match, 0));
  if (key === undefined || !(isCall || isNamed || /^\d$/.test(key))) return [];
  const name = program.spelling(match);
  const use = FINDS_ONE.test(name) ? constants.regexUse(match) : undefined;
  const whole = use && constants.regex(use.regex);
  if (!whole || (isCall && program.arguments(read).length > 1)) return [];
  // With the flag `g`, `match` lists whole matches.
  const pattern = groupOf(whole, name === 'match' && whole.flags.includes('g') ? '0' : key);
  return pattern ? [{ is: 'matched', pattern }] : [];
}

/** All the texts that a table holds, in a row. */
function replacementsIn({ constants, edges }: Resolution, table: number): string | undefined {
  const texts = edges.fieldsOf(constants.definition(table)).map(({ from }) => constants.text(from));
  return texts.includes(undefined) ? undefined : texts.join('');
}

/** A variable after `for mark in '/\\': name = name.replace(mark, '_')`. */
function replacedInLoop(r: Resolution, variable: number): Test[] {
  const { program, constants, language } = r;
  const replaces = language.hasPythonObjects ? 'replace' : /^[rR]eplaceAll$/;
  const values = program.operands(variable).map((value) => program.origin(value));
  const call = values.length === 2 ? (values[1] ?? NONE) : NONE;
  if (!program.is(call, Op.Call, replaces)) return [];
  const [mark = NONE, replacement = NONE, count] = program.arguments(call);
  const element = program.origin(mark);
  // A table may give each mark its own replacement.
  const isKey = language.isTyped && program.op(element) === Op.Key;
  const put = isKey ? replacementsIn(r, program.operand(element, 0)) : constants.text(replacement);
  if (!(isKey || program.isElement(element)) || put === undefined || count !== undefined) return [];
  // Each round must work on the result of the one before.
  const earlier = program.candidates(program.operand(call, 1));
  if (!earlier.includes(call) || program.guard(call) !== program.guard(element)) return [];
  return elementsOf(r, program.operand(element, 0))
    .filter((text) => text.length === 1 && !put.includes(text))
    .map((text) => ({ is: 'without', text }));
}
