import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import { LONG_TEXT } from './knowledge.js';

const MAX_STEPS = 6;
/** These give the same result each time, the first of their receiver and the second of an argument. */
const METHODS =
  /^(?:r?split|r?partition|slice|substring|substr|replace|replaceAll|[lr]?strip|join|Split|ReplaceAll|Trim(?:Prefix|Suffix)?)$/;
const FUNCTIONS =
  /^(?:extname|splitext|basename|dirname|normalize|normpath|abspath|realpath|(?:Pure)?(?:Posix)?Path|urlparse|urlsplit|URL|unquote|decodeURIComponent|Clean|Abs|Base|Dir|Ext)$/;
/** A test of what these give speaks of their receiver too. */
const TIDIES =
  /^(?:trim|strip|lower|upper|casefold|to(?:Lower|Upper)Case|TrimSpace|ToLower|ToUpper)$/;
const SPLITS = /^(?:r?split|Split|Fields|splitlines|readlines|findall|list|sorted)$/;
const CUTS = /^(?:slice|substring|substr|__getslice__)$/;
/** The spellings of a text's last piece, and of a file's extension. */
const LAST_PIECE =
  /\.(?:r?split\(("[^"]+")\)\.-1|rsplit\(("[^"]+"),"1"\)\.-?1|rpartition\(("[^"]+")\)\.(?:2|-1))$/;
const EXTENSION = /\.(?:extname\(\)|splitext\(\)\.-?1|\w*Path\(\)\.suffix)$/;

/** A value that is computed from one other, so that writing it again gives the same. */
export interface Expression {
  base: number;
  /** The same for all spellings of one computation. */
  steps: string;
}

export function expressionOf(
  r: Resolution,
  node: number,
  depth: number = 0,
): Expression | undefined {
  const { program, constants, calls } = r;
  const at = program.origin(node);
  const op = program.op(at);
  if (depth > MAX_STEPS) return undefined;
  const extend = (inner: number, step: string, mayStart: boolean): Expression | undefined => {
    const made = expressionOf(r, inner, depth + 1);
    if (!made && !mayStart) return undefined;
    const steps = `${made?.steps ?? ''}${step}`
      .replace(LAST_PIECE, '.last($1$2$3)')
      .replace(EXTENSION, '.extension');
    return { base: made?.base ?? inner, steps };
  };
  if (op === Op.Member || op === Op.Index) {
    const holder = program.operand(at, 0);
    if (!program.isCall(program.origin(holder))) return undefined;
    const key = op === Op.Member ? program.text(at) : indexOf(r, at);
    return key === undefined ? undefined : extend(holder, `.${key}`, false);
  }
  if (!program.isCall(at) || program.keywords(at) !== NONE) return undefined;
  const name = program.spelling(at);
  const receiver = program.operand(at, 1);
  const [first = NONE, ...others] = program.arguments(at);
  const [target, ...rivals] = calls.targets.get(at);
  if (target) {
    const isPlain = first !== NONE && others.length === 0 && rivals.length === 0;
    return isPlain ? extend(first, `.${target.fn}()`, true) : undefined;
  }
  if (FUNCTIONS.test(name) && first !== NONE)
    return others.length === 0 ? extend(first, `.${name}()`, true) : undefined;
  if (receiver === NONE) return undefined;
  if (first === NONE && TIDIES.test(name)) return extend(receiver, '', false);
  if (name === 'at') return extend(receiver, `.${constants.text(first) ?? `#${at}`}`, false);
  // Of a list in a variable, each call takes another element.
  if (first === NONE && /^(?:pop|shift)$/.test(name) && program.isCall(receiver))
    return extend(receiver, name === 'pop' ? '.-1' : '.0', false);
  const mark = CUTS.test(name) ? markBefore(r, first, receiver) : undefined;
  if (mark !== undefined && others.length === 0) return extend(receiver, `.last("${mark}")`, true);
  if (!METHODS.test(name)) return undefined;
  const texts = program.arguments(at).map((value) => writtenOut(r, value));
  return texts.includes(undefined)
    ? undefined
    : extend(receiver, `.${name.replace('Split', 'split')}(${texts.join()})`, true);
}

/** The key of `list[key]`. Where no index is negative, the last is written `len(list) - 1`. */
function indexOf(
  { program, constants, places, language }: Resolution,
  index: number,
): string | undefined {
  const key = program.origin(program.operand(index, 1));
  const length = program.origin(program.operand(key, 0));
  const isLast =
    language.isTyped &&
    program.op(key) === Op.Operator &&
    program.flag(key) === Flag.Subtracts &&
    program.is(length, Op.Member, 'length') &&
    places.of(program.operand(length, 0)) === places.of(program.operand(index, 0));
  return isLast && constants.text(program.operand(key, 1)) === '1' ? '-1' : constants.text(key);
}

/** The `/` of `text.lastIndexOf('/') + 1`. An extension may keep its dot. */
function markBefore(
  { program, constants, places }: Resolution,
  start: number,
  text: number,
): string | undefined {
  const sum = program.origin(start);
  const isPast = program.op(sum) === Op.Concat && constants.text(program.operand(sum, 1)) === '1';
  const search = isPast ? program.origin(program.operand(sum, 0)) : sum;
  if (!program.is(search, Op.Call, /^(?:lastIndexOf|LastIndex(?:Byte)?)$/)) return undefined;
  const mark = constants.text(program.argument(search, 0));
  const isOwn = places.of(program.operand(search, 1)) === places.of(text);
  return isOwn && (mark === '.' || (isPast && mark === '/')) ? mark : undefined;
}

function writtenOut(r: Resolution, value: number): string | undefined {
  const { program, constants } = r;
  const made = constants.definition(value);
  if (program.op(made) === Op.Regex) return `"${splitsPath(r, made) ? '/' : `#${made}`}"`;
  const text = constants.template(value) === '/' ? '/' : constants.text(value);
  return text === undefined ? undefined : JSON.stringify(text);
}

/** Whether a separator is the slash, or a class of characters with it. */
export function splitsPath({ constants, patterns }: Resolution, separator: number): boolean {
  if (separator === NONE) return false;
  const pattern = constants.regex(separator);
  if (!pattern) return constants.template(separator) === '/';
  return /^[[\]\\/|+]+$/.test(pattern.source) && patterns.test(pattern, 'a/b') === true;
}

/** The character that a value cannot hold: it follows the last one, or is made of what lies between. */
export function lackedBy({ steps }: Expression): string | undefined {
  const piece = /\.split\("([./])"\)\.(?:\d|join\("[\w-]*"\))$/;
  return (piece.exec(steps) ?? /\.last\("(.)"\)$/.exec(steps))?.[1];
}

/** Whether a value starts as the text does that it is cut from. */
export function keepsStart({ program, constants }: Resolution, node: number): boolean {
  const at = program.origin(node);
  const isSplit = (list: number): boolean => {
    const made = program.origin(list);
    return program.is(made, Op.Call, /^(?:r?(?:split|partition)|SplitN?)$/);
  };
  if (program.op(at) === Op.Member)
    return program.text(at) === '0' && isSplit(program.operand(at, 0));
  if (program.op(at) !== Op.Call) return false;
  const first = program.argument(at, 0);
  if (program.spelling(at) === 'Cut') return true;
  if (program.spelling(at) === 'join') return isSplit(program.operand(at, 1)) || isSplit(first);
  return CUTS.test(program.spelling(at)) && /^(?:0|null)$/.test(constants.text(first) ?? '');
}

/** Whether a call cuts its receiver, which is no list, to a fixed length. */
export function cutsShort({ program, constants }: Resolution, call: number): boolean {
  if (program.op(call) !== Op.Call) return false;
  const name = program.spelling(call);
  if (name === 'charAt') return true;
  const end = CUTS.test(name) ? program.argument(call, 1) : NONE;
  const whole = program.origin(program.operand(call, 1));
  if (end === NONE || program.op(whole) === Op.Array) return false;
  if (program.isCall(whole) && SPLITS.test(program.spelling(whole))) return false;
  const isCap = (value: number): boolean => {
    const length = Number(constants.text(value));
    return (length >= 0 && length < LONG_TEXT) || /max|limit/i.test(program.text(value));
  };
  // `slice(0, width || 15)` is a cap as well, but a counter that starts at 1 is none.
  const made = program.origin(end);
  const hasDefault = program.op(made) === Op.Operator || program.flag(made) === Flag.Default;
  const ends = program.candidates(end);
  return hasDefault ? ends.some(isCap) : ends.length > 0 && ends.every(isCap);
}
