import { isText } from '../taint/policy.js';
import { QUOTES, inQuotes } from './quoting.js';
import { flowRule } from './flow-rule.js';

export const sqlInjection = flowRule({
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
  limits: 'Input that is stored and read back from the database is not followed.',
  example: {
    buggy: `import { Pool } from 'pg';

const pool = new Pool();
export const find = (req, res) => pool.query(\`SELECT * FROM items WHERE id = \${req.params.id}\`);`,
    fixed: `import { Pool } from 'pg';

const pool = new Pool();
export const find = (req, res) => pool.query('SELECT * FROM items WHERE id = $1', [req.params.id]);`,
  },
  reaches: 'reaches the text of a SQL query',
  sinkNote: 'the database reads this as SQL',
  payloads: ['0 OR 1=1', "' OR '1'='1", '" OR "1"="1', '` OR 1=1 -- '],
  reportsCallers: true,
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
    concat: inQuotes,
    // A package that puts quotes around a name means it to be only a name.
    fromLibrary: (state) => !(state & 1),
    // A whole record that is passed to `query` is a filter or a configuration, not SQL.
    fromRemote: (state, origin) => (isText(state, origin) ? state : 0),
  },
});
