import type { Node } from 'web-tree-sitter';
import { callIn, parameterType, pathOf, type Names } from '../go/shapes.js';
import { lastName, type Syntax } from '../go/syntax.js';
import { isList, STRING_METHODS, typeOf } from '../javascript/patterns/known-types.js';
import { methodCall } from '../javascript/patterns/shapes.js';
import type { Walk } from '../javascript/patterns/walk.js';
import type { ts } from '../javascript/typescript.js';
import {
  asStatement,
  bindingsOf,
  calleeOf,
  isExpectedToFail,
  scopeOf,
  stringOf,
} from '../python/shapes.js';
import { argumentsOf, field, parts } from '../python/syntax.js';
import { quoteCode as quote } from '../quote-code.js';
import { goForm, pythonForm, type Found, type SyntaxRule } from './rule.js';

const ARRAY_METHODS: readonly string[] = [
  'concat',
  'slice',
  'join',
  'flat',
  'toSorted',
  'toReversed',
  'toSpliced',
];
/** Names that hardly any class but `str` and `bytes` gives a method. */
const OF_STRINGS = /^(?:[lr]?strip|lower|upper|casefold|capitalize|remove(?:pre|suf)fix|zfill)$/;
const PURE = new RegExp(`${OF_STRINGS.source}|^(?:replace|sorted|reversed)$`);
const GIVES_TEXT =
  /^(?:\w?['"]|(?:str|input|open)\(|request\.)|\.(?:read\w*|split\w*|decode|join|strip)\([^()]*\)$/;
/** What may be taken to change its argument. `go vet` knows those of `fmt`, `context` and `slices`. */
const PURE_PACKAGES = /^(?:strings|bytes|path|path\/filepath|html|net\/url)\./;
const PURE_IN_GO =
  /^(?:Trim|To[A-Z]|Replace|Title|Join|Clean|Base|Dir|Abs|FromSlash)|[eE]scape(?:String)?$/;

export const discardedResult: SyntaxRule = {
  id: 'discarded-result',
  title: 'Result of a pure method is thrown away',
  description: 'A method that gives a new string or array is called as if it changed the old one.',
  help: 'Assign the result.',
  severity: 'Medium',
  category: 'logic',
  cwe: 'CWE-252',
  limits:
    'The type must show in an annotation, a literal or a built-in call in the same file. ' +
    'In Python it goes by the name of a string method, called on a parameter or on evident text. In Go it knows functions of the standard library.',
  example: {
    buggy: `export function label(id) {
  let text = 'item ' + id;
  text.trim();
  return text;
}`,
    fixed: `export function label(id) {
  let text = 'item ' + id;
  text = text.trim();
  return text;
}`,
  },
  alsoFor: {
    python: pythonForm(
      'Assign the result.',
      `def label(text):\n    text.strip()\n    return text`,
      'text.strip',
      'text = text.strip',
    ),
    go: goForm(
      'Assign the result.',
      `import "strings"

func Label(text string) string {
	strings.TrimSpace(text)
	return text
}`,
      '\tstrings',
      '\ttext = strings',
    ),
  },
  tier: 'shown',
  note: 'nothing keeps this result',
  isUsualInCells: true,
  javascript: { ExpressionStatement: inJavaScript },
  python: { call: inPython },
  go: { expression_statement: inGo },
};

function inJavaScript({ expression }: ts.ExpressionStatement, walk: Walk): void {
  const call = methodCall(expression);
  if (!call) return;
  const { name, receiver, values } = call;
  const [onString, onArray] = [STRING_METHODS.includes(name), ARRAY_METHODS.includes(name)];
  if (!onString && !onArray) return;
  // With a function, `replace` is a way to loop over matches.
  if (name.startsWith('replace') && !(values[1] && typeOf(values[1], walk) === 'string')) return;
  const type = typeOf(receiver, walk);
  if (!(onString && type === 'string') && !(onArray && isList(type))) return;
  walk.report(
    expression,
    `The result of ${name}() is thrown away, and the call changes nothing.`,
    `After this line ${walk.quote(receiver)} still has its old value`,
  );
}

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

function inPython(at: Node): Found | undefined {
  const [object, name] = calleeOf(at);
  if (!PURE.test(name) || !asStatement(at) || !isPureCall(at, object, name)) return undefined;
  // The call may be there to see whether the value has the method, or for its argument's effect.
  if (object?.text === 'self' || object?.type === 'call' || isExpectedToFail(at)) return undefined;
  return {
    at,
    claim: `The result of ${quote(at.text)} is thrown away.`,
    trigger: `${quote(name)} gives a new value, so the code after it still sees the old one`,
  };
}

function inGo(statement: Syntax, names: Names): Found<Syntax> | undefined {
  const at = callIn(statement);
  const callee = at?.parts[0];
  if (!at || callee?.type !== 'selector_expression') return undefined;
  const [receiver] = callee.parts;
  const name = lastName(callee);
  if (/^(?:Set|Add|Del)$/.test(name) && receiver?.type === 'call_expression') {
    if (!/(?:\.URL|^u|[uU]rl|URL)\.Query$/.test(pathOf(receiver.parts[0]) ?? '')) return undefined;
    return {
      at,
      claim: `${quote(at.text)} changes a copy of the query, which is thrown away.`,
      trigger: 'After this line the URL still has its old query',
    };
  }
  const isOfRequest =
    name === 'WithContext' &&
    parameterType(at, pathOf(receiver) ?? '', names) === 'net/http.Request';
  const isPure = PURE_IN_GO.test(name) && PURE_PACKAGES.test(names.qualifiedName(callee));
  if (!isOfRequest && !isPure) return undefined;
  const trigger = `${quote(name)} gives a new value, so the code after it still sees the old one`;
  return { at, claim: `The result of ${quote(at.text)} is thrown away.`, trigger };
}
