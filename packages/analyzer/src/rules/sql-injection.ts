import { isText, withVectors } from '../taint/policy.js';
import { openQuote } from './quoting.js';
import type { FlowRule } from './rule.js';

const QUOTES = `'"\``;

export const sqlInjection: FlowRule = {
  id: 'sql-injection',
  title: 'SQL injection',
  description:
    'Input becomes part of the text of a query, so whoever supplies it can change what the query ' +
    'reads or writes.',
  help: 'Pass the input as a bound parameter. For a column or a direction, pick from a fixed list.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-89',
  stride: 'Tampering',
  reaches: 'reaches the text of a SQL query',
  sinkNote: 'the database reads this as SQL',
  payloads: ['0 OR 1=1', "' OR '1'='1", '" OR "1"="1', '` OR 1=1 -- '],
  policy: {
    kind: 'sql',
    vectors: [
      { samples: ['a (b) or c'], live: /[ (]/, needs: ' ' },
      ...[...QUOTES].map((quote) => ({
        samples: [`a${quote}b${quote}c`],
        live: new RegExp(`(?<![\\\\${quote}])${quote}(?!${quote})`),
        needs: quote,
      })),
    ],
    cleaners: /escape|quote|sanit/i,
    initial: () => 1,
    concat(state, before) {
      const quote = openQuote(before, QUOTES);
      return quote ? withVectors(state, 2 << QUOTES.indexOf(quote)) : state;
    },
    // A whole record that is passed to `query` is a filter or a configuration, not SQL.
    fromRemote: (state, origin) => (isText(state, origin) ? state : 0),
  },
};
