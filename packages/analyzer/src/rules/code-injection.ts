import { Bit, withVectors } from '../taint/policy.js';
import { openQuote, unescaped } from './quoting.js';
import type { FlowRule } from './rule.js';

const QUOTES = `'"\``;

export const codeInjection: FlowRule = {
  id: 'code-injection',
  title: 'Code injection',
  description:
    'Input is evaluated as code, or compiled as the source of a template, so whoever supplies it ' +
    'runs code with the rights of the program. The vm module is no sandbox.',
  help: 'Parse the input as data, for example with JSON.parse, or pick the behaviour from a fixed table.',
  severity: 'Critical',
  category: 'security',
  cwe: 'CWE-94',
  stride: 'ElevationOfPrivilege',
  reaches: 'is run as code',
  sinkNote: 'this text is run as code',
  payloads: ['process.exit(1)', "'+process.exit(1)+'", '"+process.exit(1)+"', '${process.exit(1)}'],
  policy: {
    kind: 'code',
    vectors: [
      { samples: ['a(b(c))'], live: /\(/, needs: '(a' },
      ...[...QUOTES].map((quote) => unescaped(quote)),
    ],
    cleaners: /escape|quote|sanit/i,
    initial: () => 1,
    concat(state, before) {
      const quote = openQuote(before, QUOTES);
      return quote ? withVectors(state, 2 << QUOTES.indexOf(quote)) : state;
    },
    effect: (state, effect) => (effect === 'json' && state & 1 ? 0 : state),
    fromLibrary: (state, name) =>
      (state & Bit.Built) !== 0 &&
      !/code|script|source|^src$|expr|body|templ|^fn$|func/i.test(name),
  },
};
