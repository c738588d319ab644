/* eslint-disable @nx/enforce-module-boundaries -- The test server is not published. */
import { fileURLToPath } from 'node:url';
import { it, onTestFinished } from 'vitest';
import { hasPostgres, startPostgres } from '../../../subprocess/test/postgres-server.js';
import { express, route } from './applications.js';
import { expectFixes, type Case, type Repaired } from './harness.js';
import { hasMariadb, startMariadb } from './mariadb-server.js';

const SQLITE3 =
  process.env['SQLITE3_PACKAGE'] ??
  fileURLToPath(new URL('../fixtures/patched/sqlite3', import.meta.url));
const SET_UP = [
  'CREATE TEMPORARY TABLE people (id integer, name varchar(40), age integer)',
  "INSERT INTO people VALUES (1, 'Ann', 30), (2, 'two words', 40), (3, 'żółw', NULL), (4, 'O''Brien', 50), (5, 'hidden', 1), (6, 'a,b', 9)",
];

interface Driver {
  name: string;
  /** Defines `db`. */
  open: string;
  /** A statement that runs `sql`, and calls `done(error, rows)`. */
  run(sql: string, done: string): string;
  isStrict?: true;
}

const byCallback = (method: string) => (sql: string, done: string) =>
  `db.${method}(${sql}, (error, rows) => ${done});`;
const byPromise = (rows: string) => (sql: string, done: string) =>
  `db.query(${sql}).then(({ ${rows} }) => [null, rows], (error) => [error]).then(([error, rows]) => ${done});`;

function cases({ name: driver, run, isStrict }: Driver): Record<string, Case> {
  const head = "const { db, ready } = require('../database.js');\nrouter.ready = ready;";
  const answer = 'res.status(error ? 500 : 200).json(error ? 0 : rows)';
  const query = (sql: string, first = ''): string =>
    route(`async (req, res) => {\n  ${first}${run(sql, answer)}\n}`, head);
  const byName = (sql: string, more: Partial<Repaired> = {}): Repaired => ({
    source: query(sql),
    ordinary: ['Ann', 'two words', 'żółw', '', ['a', 'b']]
      .map((name) => ({ name }))
      .concat({} as never),
    triggers: [{ name: "' OR id = 5 OR name = '" }],
    shows: 'hidden',
    status: 200,
    ...more,
  });
  return {
    'a quoted value': byName(
      "`SELECT name FROM people WHERE name = '${req.query.name}' AND id > 0`",
    ),
    'an apostrophe, which was an error': byName(
      `"SELECT name FROM people WHERE name = '" + req.query.name + "'"`,
      {
        triggers: [{ name: "O'Brien" }],
        shows: '0',
      },
    ),
    'a LIKE pattern': byName(
      "`SELECT name FROM people WHERE id <> 5 AND name LIKE '%${req.query.name}%' ORDER BY id`",
      {
        ordinary: ['wo w', 'ół', 'A_n', '%', ''].map((name) => ({ name })),
      },
    ),
    'items of a list': byName(
      "`SELECT name FROM people WHERE name IN ('${req.query.name}', 'Ann') ORDER BY id`",
      {
        triggers: [{ name: "x') OR id = 5 OR name IN ('" }],
      },
    ),
    'JSON values': byName("`SELECT name FROM people WHERE name = '${req.body.name}'`", {
      ordinary: ['Ann', null, 0, true, ['a', 'b'], { name: 1 }].map((name) => ({ json: { name } })),
      triggers: [{ json: { name: "' OR '1' = '1" } }],
    }),
    'an unquoted number': byName(
      "`SELECT name FROM people WHERE age + 0 > ${req.body.age} AND name <> '${req.body.name}' ORDER BY id`",
      {
        ordinary: [35, '35', 39.5, null, 3e9].map((age) => ({ json: { age, name: 'Ann' } })),
        triggers: [{ json: { age: '99 OR id = 5' } }],
        status: 400,
      },
    ),
    'a query that has parameters': byName(
      `\`SELECT name FROM people WHERE name = '\${req.query.name}' AND id > ${isStrict ? '$1' : '?'}\`, [0]`,
    ),
    ...(driver === 'pg' && {
      'a query in an object': byName(
        "{ text: `SELECT name FROM people WHERE id > $1::integer AND name = '${req.query.name}'`, values: [0] }",
      ),
    }),
    'a list that is joined': {
      source: query(
        "`SELECT name FROM people WHERE name IN ('${names}')`",
        `const names = req.body.names.join("','");\n  `,
      ),
      declined: /whole list/,
    },
    'a caller that escapes': {
      source: route(
        `(req, res) => (req.query.old ? add(req.query.name.replace(/'/g, "''")) : add(req.query.name))`,
        `${head}\nfunction add(name) {\n  ${run("`INSERT INTO people (name) VALUES ('${name}')`", '0')}\n}`,
      ),
      declined: /escapes of its own/,
    },
    'a value that is stored': byName(
      "`INSERT INTO people (name) VALUES ('${req.query.name}') RETURNING name`",
      {
        triggers: [{ name: "x'), ('y" }],
        shows: '{"name":"y"}',
      },
    ),
    ...(isStrict && {
      'an error that would end the process': {
        source: route(
          "async (req, res) => res.json(await db.query(`SELECT name FROM people WHERE id = '${req.query.id}'`))",
          head,
        ),
        declined: /wrong type/,
      },
      'an error that is answered': byName('', {
        source: route(
          "async (req, res, next) => {\n  try {\n    res.json((await db.query(`SELECT name FROM people WHERE id = '${req.query.id}'`)).rows);\n  } catch (error) {\n    next(error);\n  }\n}",
          head,
        ),
        ordinary: [{ id: 1 }, { id: 99 }],
        triggers: [{ id: "1' OR id = '5" }],
        status: 500,
      }),
    }),
  };
}

function expectDriver(driver: Driver, target?: string): Promise<void> {
  const app = express(4, { [driver.name]: ['*', target] });
  const steps = SET_UP.map(
    (sql) =>
      `  await new Promise((resolve, reject) => {\n    ${driver.run(JSON.stringify(sql), '(error ? reject(error) : resolve())')}\n  });`,
  );
  const database = `${driver.open}\nasync function fill() {\n${steps.join('\n')}\n}\nmodule.exports = { db, ready: fill() };\n`;
  return expectFixes({ ...app, files: { ...app.files, 'database.js': database } }, cases(driver));
}

it.skipIf(!hasPostgres)('a patched application works on pg and PostgreSQL', async () => {
  const server = await startPostgres();
  onTestFinished(() => server.stop());
  const url = JSON.stringify(await server.createDatabase());
  const open = `const { Client } = require('pg');\nconst db = new Client(${url});\ndb.connect();`;
  await expectDriver({ name: 'pg', open, run: byPromise('rows'), isStrict: true });
});

it('a patched application works on PGlite', () => {
  const open = "const { PGlite } = require('@electric-sql/pglite');\nconst db = new PGlite();";
  return expectDriver({
    name: '@electric-sql/pglite',
    open,
    run: byPromise('rows'),
    isStrict: true,
  });
});

it.skipIf(!hasMariadb).each([
  ['mysql', 'query'],
  ['mysql2', 'query'],
  ['mysql2', 'execute'],
])('a patched application works on MariaDB with %s and %s', async (name, method) => {
  const options = JSON.stringify({ socketPath: await startMariadb(), charset: 'utf8mb4' });
  const open = `const db = require('${name}').createConnection(${options});
db.query('CREATE DATABASE IF NOT EXISTS app');
db.query('USE app');`;
  await expectDriver({ name, open, run: byCallback(method) });
});

it('a patched application works on SQLite', () => {
  const open = "const sqlite3 = require('sqlite3');\nconst db = new sqlite3.Database(':memory:');";
  return expectDriver({ name: 'sqlite3', open, run: byCallback('all') }, SQLITE3);
});
