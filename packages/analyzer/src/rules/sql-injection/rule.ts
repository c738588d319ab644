import { onlyText, type Vector } from '../../taint/policy.js';
import { SAFE } from '../../taint/state.js';
import { flowRule } from '../flow-rule.js';
import { flaskExample } from '../shared/flask-example.js';
import { goExample } from '../shared/go-example.js';
import { inQuotes, unescaped } from '../shared/quoting.js';
import { sinksOf } from '../shared/sinks.js';
import { reportObjectValues, rawValues } from './bound-values.js';
import { takesText } from './conditions.js';
import { STATEMENT, varietyOf } from './receivers.js';
import { spreadTexts } from './spread-texts.js';

const SLOT =
  /(?:\b(?:where|and|or) [\w."]{1,80} ?(?:[<>=]|like)|\b(?:savepoint|listen|notify)) ?$/i;
const PLAIN_NAME = /(?:^|_)(?:name|id|key|channel)$/;

/** A quote that is neither doubled nor escaped. */
const loneQuote = (quote: string, payload: string): Vector => ({
  ...unescaped(quote, payload),
  live: new RegExp(`(?<![\\\\${quote}])${quote}(?!${quote})`),
});

export const sqlInjection = flowRule({
  id: 'sql-injection',
  title: 'SQL injection',
  description:
    'Input becomes part of the text of a query, so whoever supplies it can change what the query ' +
    'reads or writes.',
  help: 'Pass the input as a bound parameter. For a column or a direction, pick from a fixed list.',
  severity: 'High',
  cwe: 'CWE-89',
  stride: 'Tampering',
  limits: 'Saved input is followed only through a store whose library has a model.',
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
    go: {
      help: 'Pass values as arguments for placeholders, and take the names of columns from a fixed list.',
      example: goExample(
        ['database/sql'],
        'db, _ := sql.Open("sqlite3", "shop.db")\ndb.Query("SELECT * FROM users WHERE name = \'" + r.FormValue("name") + "\'")',
        'db, _ := sql.Open("sqlite3", "shop.db")\ndb.Query("SELECT * FROM users WHERE name = ?", r.FormValue("name"))',
      ),
    },
  },
  reaches: 'reaches the text of a SQL query',
  sinkNote: 'the database reads this as SQL',
  reportsCallers: true,
  isExposed: (r, sink) => takesText(r, sink) && !spreadTexts(r, sink),
  varietyOf,
  moreSinks: (r) => [
    ...rawValues(r),
    ...sinksOf(r, 'sql').flatMap((sink) => spreadTexts(r, sink) ?? []),
  ],
  alsoRun: reportObjectValues,
  policy: {
    kind: 'sql',
    vectors: {
      unquoted: { payload: '0 OR 1=1', samples: ['a (b) or c'], live: /[ (]/, needs: ' ' },
      singleQuote: loneQuote("'", "' OR '1'='1"),
      doubleQuote: loneQuote('"', '" OR "1"="1'),
      backtick: loneQuote('`', '` OR 1=1 -- '),
    },
    facts: {
      unknownCall: "Nothing has shown yet that the call is a database's.",
      afterQuote: 'A quote opens right before the value.',
      inSlot: 'The text before it asks for one value, and not for a table, a column or a clause.',
    },
    initial: (variety) => ['unquoted', variety === 'any-receiver' && 'unknownCall'],
    concat(state, before) {
      if (before === '') return state;
      if (STATEMENT.test(before)) state = state.without('unknownCall');
      if (SLOT.test(before)) state = state.with('inSlot');
      state = inQuotes(state, before).without('afterQuote');
      return !state.has('unquoted') && /['"`]%?$/.test(before) ? state.with('afterQuote') : state;
    },
    // Its first quote ends the string that the code has opened.
    quoted: (state) => (state.has('afterQuote') ? state.openTo('unquoted') : SAFE),
    // A package that puts quotes around a name means it to be only a name.
    fromLibrary: (state, name) =>
      !state.has('unknownCall') &&
      (!state.has('unquoted') || (state.has('inSlot') && PLAIN_NAME.test(name))),
    // A whole record that is passed to `query` is a filter or a configuration, not SQL.
    fromRemote: (state, origin) => (state.has('unknownCall') ? SAFE : onlyText(state, origin)),
  },
});
