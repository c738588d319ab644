import type { Node } from 'web-tree-sitter';
import { quoteCode as quote } from '../../quote-code.js';
import { field, parts, argumentsOf } from '../syntax.js';
import type { Pattern } from './pattern.js';
import {
  asStatement,
  bindingsOf,
  calleeOf,
  isExpectedToFail,
  scopeOf,
  stringOf,
} from './shapes.js';

/** Names that hardly any class but `str` and `bytes` gives a method. */
const OF_STRINGS = /^(?:[lr]?strip|lower|upper|casefold|capitalize|remove(?:pre|suf)fix|zfill)$/;
const PURE = new RegExp(`${OF_STRINGS.source}|^(?:replace|sorted|reversed)$`);
const GIVES_TEXT =
  /^(?:\w?['"]|(?:str|input|open)\(|request\.)|\.(?:read\w*|split\w*|decode|join|strip)\([^()]*\)$/;
const EXCEPTION =
  /^(?:(?:[A-Z]\w*)?(?:Error|Exception)|Http404|PermissionDenied|StopIteration|SystemExit)$/;
/** `PrintError` is a function in code that capitalises those. */
const ACTION =
  /^(?:Print|Log|Show|Display|Raise|Report|Handle|Throw|Set|Add|On|Assert|Check|Fatal|Win|Exit)[A-Z]|^Error$/;
const EXCEPTION_MODULE = /(?:^|[._])(?:exc|exceptions?|errors?|forms|serializers|web)$/;
const BRANCH = /^(?:if_statement|(?:elif|else|except|case)_clause)$/;

/** Other classes strip in place, and a widget's `lower()` moves it. */
function isText(value: Node): boolean {
  const fn = scopeOf(value);
  const name = value.text;
  const parameter = parts(fn && field(fn, 'parameters')).find(
    ({ text }) => /^\w+/.exec(text)?.[0] === name,
  );
  const type = parameter && field(parameter, 'type')?.text;
  if (parameter)
    return type ? /\b(?:str|bytes)\b/.test(type) : !/^(?:self|widget|window)$/.test(name);
  return bindingsOf(fn, name).some((binding) =>
    GIVES_TEXT.test(field(binding, 'right')?.text ?? ''),
  );
}

function isPureCall(call: Node, object: Node | undefined, name: string): boolean {
  if (!object) return name === 'sorted' || name === 'reversed';
  const given = argumentsOf(call);
  if (name !== 'replace') {
    const isStripping = /strip|remove|zfill/.test(name);
    return given.length <= Number(isStripping) && isText(object);
  }
  // `os.replace` renames a file, and other classes replace in place; only text is replaced by ''.
  const [sought, put] = given.map(stringOf);
  const isOfText =
    sought !== undefined && put !== undefined && (put === '' || !/\w\w/.test(sought));
  return given.length === 2 && isOfText;
}

export const discardedResult: Pattern = {
  types: ['call'],
  check(at) {
    const [object, name] = calleeOf(at);
    if (!PURE.test(name) || !asStatement(at) || !isPureCall(at, object, name)) return undefined;
    // The call may be there to see whether the value has the method, or for its argument's effect.
    if (object?.text === 'self' || object?.type === 'call' || isExpectedToFail(at))
      return undefined;
    return {
      kind: 'discarded-result',
      at,
      claim: `The result of ${quote(at.text)} is thrown away.`,
      trigger: `${quote(name)} gives a new value, so the code after it still sees the old one`,
    };
  },
};

function isLast(statement: Node, block: Node): boolean {
  let last = block.lastNamedChild;
  while (last?.isExtra) last = last.previousNamedSibling;
  return last?.startIndex === statement.startIndex;
}

export const unraisedException: Pattern = {
  types: ['call'],
  check(at) {
    if (!/^[\w.]*\b[A-Z]/.test(at.text)) return undefined;
    const [object, name] = calleeOf(at);
    if (!EXCEPTION.test(name) || ACTION.test(name)) return undefined;
    const block = (!object || EXCEPTION_MODULE.test(object.text)) && asStatement(at)?.parent;
    if (!block || !isLast(at, block)) return undefined;
    const owner = block.parent;
    const isStub = name === 'NotImplementedError' && !!owner && !!field(owner, 'parameters');
    if (!isStub && !BRANCH.test(owner?.type ?? '')) return undefined;
    if (isExpectedToFail(at) || at.tree.rootNode.text.includes(`def ${name}(`)) return undefined;
    return {
      kind: 'unraised-exception',
      at,
      claim: `${quote(at.text)} is built but not raised.`,
      trigger: 'When this line is reached, the code goes on as if nothing were wrong',
    };
  },
};
