import { ERROR_NAME, isSurelyNil } from '../go/nil-errors.js';
import { callIn, comparedWithNil } from '../go/shapes.js';
import { lastName, statementsOf, type Syntax } from '../go/syntax.js';
import { quoteCode as quote } from '../quote-code.js';
import { goForm, type Found, type SyntaxRule } from './rule.js';

/** These give nil for nil. */
const WRAPS = /^(?:Wrapf?|WithStack|WithMessagef?|Trace|Annotatef?)$/;
/** What a call whose result is dropped must be called to show that it can fail. */
const CAN_FAIL =
  /^(?:Unmarshal|Decode|Encode|Scan|Exec|Save|Create|Insert|Update|Remove|Mkdir|WriteFile|Rename|(?:Should)?Bind|Parse|Commit)/;

export const wrongError: SyntaxRule = {
  id: 'wrong-error',
  title: 'The wrong error is tested or returned',
  description:
    'An older error, which is known to be nil, is tested or returned in place of the one that ' +
    'a call has just given, so the failure passes for success.',
  severity: 'Medium',
  category: 'error-handling',
  cwe: 'CWE-253',
  limits: 'It knows an error by its name, and the older one must be tested in the same function.',
  language: 'go',
  ...goForm(
    'Test and return the error of the call that has just been made.',
    `func Save(file File) error {
	err := file.Sync()
	if err != nil {
		return err
	}
	if closeErr := file.Close(); closeErr != nil {
		return err
	}
	return nil
}`,
    'return err\n\t}\n\treturn nil',
    'return closeErr\n\t}\n\treturn nil',
  ),
  tier: 'shown',
  note: 'this error is always nil here',
  go: { if_statement: inGo },
};

function inGo(node: Syntax): Found<Syntax> | undefined {
  const test = node.field('condition');
  const tested = comparedWithNil(test, '!=');
  if (!test || tested === undefined || !/(?:^e|err|Err|Error)\w*$/.test(tested)) return undefined;
  return wronglyReturned(node, tested) ?? wronglyTested(node, test, tested);
}

function wronglyReturned(node: Syntax, tested: string): Found<Syntax> | undefined {
  const branch = node.field('consequence');
  const last = statementsOf(branch).at(-1);
  const value = last?.type === 'return_statement' ? last.parts[0]?.parts.at(-1) : undefined;
  const isWrapped = value?.type === 'call_expression' && WRAPS.test(lastName(value));
  const at = isWrapped ? value.list('arguments')[0] : value;
  const name = at?.type === 'identifier' ? at.text : tested;
  if (!at || name === tested || !ERROR_NAME.test(name)) return undefined;
  if (!isSurelyNil(at, name)) return undefined;
  return {
    at,
    claim: `Where ${quote(tested)} is set, ${quote(name)} is returned, which is nil.`,
    trigger: `When ${quote(tested)} is set, the caller is told that all went well`,
  };
}

function wronglyTested(node: Syntax, at: Syntax, tested: string): Found<Syntax> | undefined {
  const made = node.field('initializer') ?? node.previous;
  const kept = made?.list('left').at(-1)?.text;
  if (kept === tested) return undefined;
  const call = callIn(made) ?? made?.list('right')[0];
  if (call?.type !== 'call_expression') return undefined;
  const canFail = callIn(made)
    ? CAN_FAIL.test(lastName(call))
    : kept === '_' || ERROR_NAME.test(kept ?? '');
  if (!canFail) return undefined;
  if (!ERROR_NAME.test(tested) || !isSurelyNil(at, tested)) return undefined;
  return {
    at,
    claim: `${quote(tested)} is nil here, and the error of ${quote(lastName(call))} is not tested.`,
    trigger: `When ${quote(call.text)} fails, this branch is skipped`,
  };
}
