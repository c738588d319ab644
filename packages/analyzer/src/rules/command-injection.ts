import { Bit, withVectors } from '../taint/policy.js';
import { openQuote, unescaped } from './quoting.js';
import type { FlowRule } from './rule.js';

const SEPARATORS = 0b0000111;
const SUBSTITUTIONS = 0b0011000;
const DOUBLE_QUOTE = 0b0100000;
const SINGLE_QUOTE = 0b1000000;

export const commandInjection: FlowRule = {
  id: 'command-injection',
  title: 'Command injection',
  description:
    'Input becomes part of a shell command. The shell reads its punctuation as syntax, so whoever ' +
    'supplies the input can run any program. Double quotes do not help: `$(…)` works inside them.',
  help: 'Call execFile or spawn with an argument array and no shell, and allow-list the input.',
  severity: 'Critical',
  category: 'security',
  cwe: 'CWE-78',
  stride: 'ElevationOfPrivilege',
  reaches: 'reaches a shell command',
  sinkNote: 'the shell reads this as syntax',
  payloads: ['a;id;', 'a|id', 'a&id', '$(id)', '`id`', '";id;"', "';id;'"],
  policy: {
    kind: 'command',
    vectors: [
      unescaped(';'),
      unescaped('|'),
      unescaped('&'),
      { samples: ['a$(b)$(c)'], live: /(?<!\\)\$\(/, needs: '$' },
      unescaped('`'),
      unescaped('"'),
      // `'\''` and `'"'"'` are the two ways to keep a quote inside single quotes.
      { samples: ["a'b'c"], live: /(?:^|\w)\\?'(?:\w|$)/, needs: "'" },
    ],
    cleaners: /escape|quote|sanit/i,
    initial: () => SEPARATORS | SUBSTITUTIONS,
    concat(state, before) {
      const quote = openQuote(before);
      if (quote === "'") return withVectors(state, SINGLE_QUOTE);
      return quote ? withVectors(state, (state & SUBSTITUTIONS) | DOUBLE_QUOTE) : state;
    },
    effect: (state, effect) =>
      effect === 'json' ? state & ~(Bit.Vectors & ~SUBSTITUTIONS) : state,
  },
};
