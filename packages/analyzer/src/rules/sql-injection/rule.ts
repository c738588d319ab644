import type { Sink } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';
import { onlyText } from '../taint/policy.js';
import { flowRule } from './flow-rule.js';
import { flaskExample } from './shared/flask-example.js';
import { QUOTES, inQuotes } from './shared/quoting.js';

const DATABASE =
  /^_?(?:c|cur|tx|trx|cnx)\d?$|curs|conn?|db|database|session|engine|pool|sql|objects/i;
const STATEMENT = /\b(?:select|insert|update|delete|drop|create|alter|where)\s/i;

/** Every driver has an `execute`, but so has much else: the receiver or the text must tell. */
function isOfDatabase({ program, constants }: Resolution, { site, node, row }: Sink): boolean {
  if (row.variety !== 'any-receiver') return true;
  const receiver = program.spelling(program.operand(site, 1));
  return DATABASE.test(receiver) || STATEMENT.test(constants.template(node));
}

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
  alsoFor: {
    python: {
      help: 'Pass the input as a bound parameter. For a column or a direction, pick from a fixed list.',
      example: flaskExample(
        'from db import cursor',
        'cursor.execute(f"SELECT * FROM items WHERE id = {request.args[\'id\']}")',
        "cursor.execute('SELECT * FROM items WHERE id = %s', [request.args['id']])",
      ),
    },
  },
  reaches: 'reaches the text of a SQL query',
  sinkNote: 'the database reads this as SQL',
  payloads: ['0 OR 1=1', "' OR '1'='1", '" OR "1"="1', '` OR 1=1 -- '],
  reportsCallers: true,
  isExposed: isOfDatabase,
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
    fromRemote: onlyText,
  },
});
