import { literalAt, matchAt, type Literal, type SourceText } from './source-text.js';

/** Bounds the work for each name. A key of a hundred joined lines still fits. */
const MOST_TOKENS = 220;
const MOST_NAMES = 16;

const TOKEN =
  /(\s{0,200})(?:([bruBRU]{0,2}|[fF][rR]?|[@$]|r#)(?=\\?["'`])|([\w$]{1,80}!?)|(\|\||\?\?|\?:|\?\.|[=!]==?|=>|->|::|\S))/y;
const FALLBACK = /^(?:\|\||\?\?|\?:?|or|else)$/;
const TESTED = / ?[=!]=| (?:not )?in /y;
const JOINS_LINES = /^(?:\|\||\?\?|\?:?|[:+.\\])$/;
/** A call that gives back the string that it takes. */
const WRAPPER =
  /^(?:|from|byte|bytes|bytearray|str|string|some|new|of|encode|getbytes|secretstr|secret|fernet|atob|b64decode|fromhex|unhexlify|decodestring|unwrap_or|unwrap_or_else|orelse|getorelse|default|convertto-securestring)$/i;
/** A call whose second argument stands in for what it does not find. */
export const LOOKUP: RegExp =
  /env|^(?:get|fetch|config|setting|str|setdefault|pop|getattr|coalesce|get_?(?:property|string|value|ordefault|config|setting))$/i;

export interface Given extends Literal {
  /** It is one of a list, which is as often a list of rules as of credentials. */
  isListed: boolean;
}

interface Call {
  /** Whether a string can be the expression's value from inside this call. */
  passes: boolean;
  isLookup: boolean;
  isList: boolean;
}

/**
 * The strings that the expression at an offset may give: itself, the parts that it joins, the
 * members of its list, and its fallbacks. The names that it looks up are none of them.
 */
export function stringsOf(source: SourceText, from: number): Given[] {
  const { text } = source;
  const strings: Given[] = [];
  const calls: Call[] = [];
  let isConditional = false;
  let [at, names, last, isValue, wasValue] = [from, 0, '', true, false];
  for (let count = 0; count < MOST_TOKENS && names < MOST_NAMES; count++) {
    const [all, space = '', prefix, word, sign = ''] = matchAt(TOKEN, text, at) ?? [];
    if (all === undefined) break;
    const goesOn =
      count === 0 || calls.length > 0 || JOINS_LINES.test(last) || JOINS_LINES.test(sign);
    if (/[\r\n]/.test(space) && !goesOn) break;
    at += all.length;
    const call = calls.at(-1);
    const literal = prefix === undefined ? undefined : literalAt(text, at);
    if (literal) {
      if (closesString(source, at, from)) break;
      const isTaken: boolean = (isValue || wasValue) && call?.passes !== false;
      const brace = /[fF$]/.test(prefix ?? '') ? text.slice(at, literal.end).indexOf('{') : -1;
      const isGiven = isTaken && brace < 0 && !matchAt(TESTED, text, literal.next);
      if (isGiven) strings.push({ ...literal, isListed: call?.isList === true });
      [at, last, isValue, wasValue] = [literal.next, '"', false, isTaken];
      continue;
    }
    if (word !== undefined) {
      names += 1;
      [isValue, wasValue] = [FALLBACK.test(word) || word === 'new', false];
    } else if (sign === '(' || sign === '[' || sign === '{') {
      const callee = /^[\w$]/.test(last) && !FALLBACK.test(last) ? last : '';
      const isList: boolean = sign !== '(' && (isValue || last === 'string') && text[at] !== '{';
      const isLookup = sign === '(' && LOOKUP.test(callee);
      const wraps: boolean = sign === '(' && !isLookup && WRAPPER.test(callee);
      const passes = call?.passes !== false && (sign === '[' ? isList : sign === '(');
      calls.push({
        passes: passes && (isList || isLookup || wraps || /^Field$/.test(callee)),
        isLookup,
        isList,
      });
      [isValue, wasValue] = [isList || wraps, false];
    } else if (sign === ')' || sign === ']' || sign === '}') {
      if (calls.pop() === undefined) break;
      [isValue, wasValue] = [false, false];
    } else if (sign === ',' || sign === ';') {
      if (call === undefined || sign === ';') break;
      [isValue, wasValue] = [call.isLookup || call.isList, false];
    } else if (sign === '=' || sign === ':') {
      if (call === undefined && sign === '=') break;
      isValue = call ? /^(?:default|fallback)/i.test(last) : isConditional;
      wasValue = false;
    } else {
      isValue = FALLBACK.test(sign) || (isValue && /^[&*\\]$/.test(sign));
      wasValue &&= /^[+.\\]$/.test(sign);
    }
    last = word ?? sign;
    isConditional ||= last === '?';
  }
  return strings;
}

/** In `"password=" + x + "&"`, the quote after the name ends a string, and code follows it. */
function closesString(source: SourceText, quote: number, from: number): boolean {
  const { text } = source;
  if (text[quote] === '`' && /`[\w-]+=$/.test(source.before(quote))) return true;
  const around = source.literalAround(from - 1);
  if (around === undefined || around.end > quote + 2) return false;
  if (around.end < quote) return around.end >= from;
  return !/^[\w]/.test(text.slice(around.next, around.next + 1));
}
