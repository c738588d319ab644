import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import type { Rule } from './rule.js';

/** String methods that leave a global pattern's `lastIndex` at 0. */
const RESETTING: readonly string[] = ['replace', 'replaceAll', 'match'];

/** The `test` calls on a pattern that keeps its position from one call of their function to the next. */
function statefulTests({ program, constants }: Resolution): number[] {
  const tests: number[] = [];
  const managed = new Set<number>();
  const resets = new Set<string>();
  const [test, lastIndex] = [program.intern('test'), program.intern('lastIndex')];
  for (const node of program.nodes(Op.Member, Op.Store, Op.Call)) {
    if (program.name(node) === lastIndex && program.arity(node) > 0) {
      managed.add(constants.definition(program.operand(node, 0)));
    } else if (program.op(node) !== Op.Call) {
      continue;
    } else if (
      program.name(program.operand(node, 0)) === test &&
      program.operand(node, 1) !== NONE
    ) {
      if (/[gy]/.test(constants.regex(program.operand(node, 1))?.flags ?? '')) tests.push(node);
    } else if (RESETTING.includes(program.spelling(node)) && program.argument(node, 0) !== NONE) {
      resets.add(`${constants.definition(program.argument(node, 0))} ${program.owner(node)}`);
    }
  }
  return tests.filter((call) => {
    const regex = constants.definition(program.operand(call, 1));
    const fn = program.owner(call);
    if (program.hasFlag(call, Flag.Repeated) || program.owner(regex) === fn) return false;
    return !managed.has(regex) && !resets.has(`${regex} ${fn}`);
  });
}

export const statefulRegex: Rule = {
  id: 'stateful-regex',
  title: 'Shared global regex in test()',
  description:
    'A regular expression with the `g` or `y` flag remembers where it last matched. When ' +
    'calls share it, `test` starts in the middle of the next text.',
  help: 'Drop the flag, or set lastIndex to 0 before the test.',
  severity: 'Medium',
  category: 'logic',
  cwe: 'CWE-372',
  limits:
    'It is silent when any code uses its `lastIndex`, or the same function passes it to ' +
    '`replace` or `match`.',
  example: {
    buggy: `const DIGITS = /[0-9]+/g;
export const hasDigits = (text) => DIGITS.test(text);`,
    fixed: `const DIGITS = /[0-9]+/;
export const hasDigits = (text) => DIGITS.test(text);`,
  },
  run(cx) {
    const { program, constants } = cx.r;
    for (const call of statefulTests(cx.r)) {
      const regex = constants.definition(program.operand(call, 1));
      const anchor = cx.locator.step('sink', call, 'this starts where the last match ended');
      cx.report({
        claim:
          'A regular expression that is shared between calls keeps its position after a match.',
        trigger:
          'Test the same text with one match twice: the first call gives true, the second false',
        tier: 'structural',
        node: call,
        anchor,
        trace: [cx.locator.step('source', regex, 'its flag makes it keep lastIndex'), anchor],
      });
    }
  },
};
