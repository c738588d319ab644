import type { Node } from 'web-tree-sitter';
import { quoteCode as quote } from '../../quote-code.js';
import { field, parts } from '../lower/syntax.js';
import type { Pattern } from './pattern.js';
import { argumentsOf, asStatement, calleeOf, isExpectedToFail, stringOf } from './shapes.js';

/** Names that hardly any class but `str` and `bytes` gives a method. */
const OF_STRINGS = /^(?:[lr]?strip|lower|upper|casefold|capitalize|remove(?:pre|suf)fix|zfill)$/;
const PURE = new RegExp(`${OF_STRINGS.source}|^(?:replace|sorted|reversed)$`);
const EXCEPTION =
  /^(?:(?:[A-Z]\w*)?(?:Error|Exception)|Http404|PermissionDenied|StopIteration|SystemExit)$/;
/** `PrintError` is a function in code that capitalises those. */
const ACTION =
  /^(?:Print|Log|Show|Display|Raise|Report|Handle|Throw|Set|Add|On|Assert|Check|Fatal|Win|Exit)[A-Z]|^Error$/;
const EXCEPTION_MODULE = /(?:^|[._])(?:exc|exceptions?|errors?|forms|serializers|web)$/;
const BRANCH = /^(?:if_statement|(?:elif|else|except|case)_clause)$/;

function isPureCall(call: Node, object: Node | undefined, name: string): boolean {
  if (!object) return name === 'sorted' || name === 'reversed';
  const given = argumentsOf(call);
  if (name !== 'replace') {
    const isStripping = /strip|remove|zfill/.test(name);
    // A widget's `lower()` moves it.
    const isWidget = name === 'lower' && /\b[tT]k(?:inter)?\b|Qt/.test(call.tree.rootNode.text);
    return OF_STRINGS.test(name) && !isWidget && given.length <= Number(isStripping);
  }
  // `os.replace` renames a file, and other classes replace in place; only text is replaced by ''.
  const [sought, put] = given.map(stringOf);
  const isText = sought !== undefined && put !== undefined && (put === '' || !/\w\w/.test(sought));
  return given.length === 2 && isText;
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

export const unraisedException: Pattern = {
  types: ['call'],
  check(at) {
    if (!/^[\w.]*\b[A-Z]/.test(at.text)) return undefined;
    const [object, name] = calleeOf(at);
    if (!EXCEPTION.test(name) || ACTION.test(name)) return undefined;
    const block = (!object || EXCEPTION_MODULE.test(object.text)) && asStatement(at)?.parent;
    if (!block || parts(block).at(-1)?.startIndex !== at.startIndex) return undefined;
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
