import { Bit, onlyText, withVectors } from '../../taint/policy.js';
import { flowRule } from '../flow-rule.js';
import { flaskExample } from '../shared/flask-example.js';
import { QUOTES, inQuotes } from '../shared/quoting.js';
import { huntObjectValues, rawValues } from './bound-values.js';
import { STATEMENT, varietyOf } from './receivers.js';

const UNQUOTED = 1;
/** Nothing has shown yet that the call is a database's. */
const UNKNOWN_CALL = Bit.Own;
/** A quote opens right before the value. */
const AFTER_QUOTE = Bit.Own << 1;
/** The text before the value asks for one value, and not for a table, a column or a clause. */
const IN_SLOT = Bit.Own << 2;
const SLOT =
  /(?:\b(?:where|and|or) [\w."]{1,80} ?(?:[<>=]|like)|\b(?:savepoint|listen|notify)) ?$/i;
const PLAIN_NAME = /(?:^|_)(?:name|id|key|channel)$/;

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
  varietyOf,
  moreSinks: rawValues,
  alsoHunt: huntObjectValues,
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
    initial: (variety) => UNQUOTED | (variety === 'any-receiver' ? UNKNOWN_CALL : 0),
    concat(state, before) {
      if (before === '') return state;
      if (STATEMENT.test(before)) state &= ~UNKNOWN_CALL;
      state = inQuotes(SLOT.test(before) ? state | IN_SLOT : state, before) & ~AFTER_QUOTE;
      return !(state & UNQUOTED) && /['"`]%?$/.test(before) ? state | AFTER_QUOTE : state;
    },
    // Its first quote ends the string that the code has opened.
    quoted: (state) => (state & AFTER_QUOTE ? withVectors(state, UNQUOTED) : 0),
    // A package that puts quotes around a name means it to be only a name.
    fromLibrary: (state, name) =>
      !(state & UNKNOWN_CALL) &&
      (!(state & UNQUOTED) || ((state & IN_SLOT) !== 0 && PLAIN_NAME.test(name))),
    // A whole record that is passed to `query` is a filter or a configuration, not SQL.
    fromRemote: (state, origin) => (state & UNKNOWN_CALL ? 0 : onlyText(state, origin)),
  },
});
