/* eslint-disable @nx/enforce-module-boundaries -- The test server is not published. */
import { fileURLToPath } from 'node:url';
import { it, onTestFinished } from 'vitest';
import { hasPostgres, startPostgres } from '../../../subprocess/test/postgres-server.js';
import { express, route } from './applications.js';
import { expectFixes, type Case, type Repaired } from './harness.js';
import { hasMariadb, startMariadb } from './mariadb-server.js';

const standIn = (name: string): string =>
  fileURLToPath(new URL(`../fixtures/patched/${name}`, import.meta.url));
const SET_UP = JSON.stringify([
  'DROP TABLE IF EXISTS people',
  'CREATE TABLE people (id integer, name varchar(40))',
  "INSERT INTO people VALUES (1, 'Ann'), (2, 'two words'), (3, 'żółw'), (4, 'why? :id $1'), (5, 'hidden')",
]);
const BY_NAME = "name = '${req.query.name}'";
const SELECT = 'SELECT name FROM people WHERE';

/** `rows` is an expression for the answer, in a handler that passes errors on. */
function source(rows: string, first = ''): string {
  return route(
    `async (req, res, next) => {\n  try {\n    ${first}res.json(await ${rows});\n  } catch (error) {\n    next(error);\n  }\n}`,
    "const { db, ready } = require('../database.js');\nrouter.ready = ready;",
  );
}

const byName = (rows: string, first = '', more: Partial<Repaired> = {}): Repaired => ({
  source: source(rows, first),
  ordinary: ['Ann', 'two words', 'żółw', '', ['a', 'b']].map((name) => ({ name })),
  triggers: [{ name: "' OR id = 5 OR name = '" }],
  shows: 'hidden',
  status: 200,
  ...more,
});

/** `open` defines `db`, and `run` is an expression that runs `sql`. */
function expectLibrary(
  packages: Record<string, [string, string?]>,
  { open, run, first = '' }: { open: string; run: string; first?: string },
  cases: Record<string, Case>,
  files: Record<string, string> = {},
): Promise<void> {
  const app = express(4, packages);
  const database = `${open}
async function fill() {
  ${first}
  for (const sql of ${SET_UP}) await ${run};
}
module.exports = { db, ready: fill() };\n`;
  return expectFixes({ ...app, files: { ...app.files, ...files, 'database.js': database } }, cases);
}

/** `mark` is the driver's first placeholder. */
interface Server {
  driver: 'pg' | 'mysql2';
  dialect: string;
  mark: string;
  url?: string;
  socketPath?: string;
}

async function serverOf(driver: string): Promise<Server> {
  if (driver === 'pg') {
    const server = await startPostgres();
    onTestFinished(() => server.stop());
    return { driver, dialect: 'postgres', mark: '$1', url: await server.createDatabase() };
  }
  const socketPath = await startMariadb();
  const { createConnection } = await import('mysql2/promise');
  const connection = await createConnection({ socketPath });
  await connection.query('CREATE DATABASE app');
  await connection.end();
  return { driver: 'mysql2', dialect: 'mysql', mark: '?', socketPath };
}

const DRIVERS = [...(hasPostgres ? ['pg'] : []), ...(hasMariadb ? ['mysql2'] : [])];
const onEachServer = it.skipIf(DRIVERS.length === 0).each(DRIVERS);

onEachServer('a patched application works on Sequelize with %s', async (name) => {
  const { driver, dialect, url, socketPath } = await serverOf(name);
  const options = JSON.stringify({ dialect, logging: false, dialectOptions: { socketPath } });
  const open = `const { Sequelize } = require('sequelize');
const db = new Sequelize(${url ? JSON.stringify(url) : "'app', 'root', ''"}, ${options});`;
  const query = (where: string, more = ''): string =>
    `db.query(\`${SELECT} ${where} ORDER BY id\`, { type: 'SELECT'${more} })`;
  await expectLibrary(
    { sequelize: ['^6'], [driver]: ['*'] },
    { open, run: 'db.query(sql)' },
    {
      'no options': byName(`db.query(\`${SELECT} ${BY_NAME}\`).then(([rows]) => rows)`, '', {
        ordinary: [{ name: 'Ann' }, { name: 'why? :id $1' }],
      }),
      options: byName(query("id < 5 AND name LIKE'%${req.query.name}%'")),
      'a text in a variable': byName(
        "db.query(sql, { type: 'SELECT' })",
        `var sql = "${SELECT} name='" + req.query.name + "'";\n    res.status(200);\n    `,
      ),
      'replacements in order': byName(
        query(`id > ? AND ${BY_NAME} AND id < ?`, ', replacements: [0, 9]'),
      ),
      'replacements by name': byName(query(`id > :id AND ${BY_NAME}`, ', replacements: { id: 0 }')),
      'bind in order': byName(query(`${BY_NAME} AND id > $1`, ', bind: [0]')),
      'bind by name': byName(query(`${BY_NAME} AND id > $id`, ', bind: { id: 0 }')),
      'a limit': byName(
        `db.query(\`${SELECT} id < 5 ORDER BY id LIMIT \${req.query.most}\`, { type: 'SELECT' }).catch(() => 'error')`,
        '',
        {
          ordinary: [{ most: 2 }, { most: 0 }],
          triggers: [{ most: '1 OFFSET 2' }],
          shows: 'żółw',
          status: 400,
        },
      ),
      'options from elsewhere': {
        source: source(`db.query(\`${SELECT} ${BY_NAME}\`, { ...res.locals.options })`),
        declined: /not written out/,
      },
    },
  );
});

onEachServer('a patched application works on knex with %s', async (name) => {
  const { driver, url, socketPath } = await serverOf(name);
  const connection = url ?? { socketPath, user: 'root', database: 'app' };
  const open = `const db = require('knex')(${JSON.stringify({ client: driver, connection })});`;
  const raw = (where: string, more = ''): string =>
    `db.raw(\`${SELECT} ${where}\`${more}).then((result) => result.rows ?? result[0])`;
  await expectLibrary(
    { knex: ['^3'], [driver]: ['*'] },
    { open, run: 'db.raw(sql)' },
    {
      raw: byName(raw(BY_NAME)),
      'bindings in order': byName(raw(`?? > ? AND ${BY_NAME} AND id < ?`, ", ['id', 0, 9]")),
      'bindings by name': byName(raw(`id > :id AND ${BY_NAME}`, ', { id: 0 }')),
      'a condition': byName(`db('people').where('id', '>', 0).whereRaw(\`${BY_NAME}\`)`),
      'an order': {
        source: source("db('people').orderByRaw(`name = '${req.query.name}'`)"),
        declined: /own query methods/,
      },
    },
  );
});

onEachServer('a patched application works on TypeORM with %s', async (name) => {
  const { driver, dialect, mark, url, socketPath } = await serverOf(name);
  const place = url
    ? { url }
    : { socketPath, username: 'root', database: 'app', connectorPackage: driver };
  const open = `const { DataSource } = require('typeorm');
const db = new DataSource(${JSON.stringify({ type: dialect, ...place })});`;
  const builder = "db.createQueryBuilder().select('name').from('people', 'p')";
  await expectLibrary(
    { typeorm: ['^0.3'], [driver]: ['*'] },
    { open, first: 'await db.initialize();', run: 'db.query(sql)' },
    {
      query: byName(`db.query(\`${SELECT} ${BY_NAME}\`)`),
      parameters: byName(`db.query(\`${SELECT} ${BY_NAME} AND id > ${mark}\`, [0])`),
      'two conditions of a builder': byName(
        'builder.getRawMany()',
        `const builder = ${builder};
    builder.where(\`${BY_NAME} AND id > :id\`, { id: 0 });
    builder.andWhere(\`name <> '\${req.query.name}!'\`);\n    `,
      ),
      'a condition in a loop': {
        source: source(
          'builder.getRawMany()',
          `const builder = ${builder};\n    for (const name of req.body.names) builder.orWhere(\`name = '\${name}'\`);\n    `,
        ),
        declined: /this condition twice/,
      },
    },
  );
});

it('a patched application works on better-sqlite3', () =>
  expectLibrary(
    { 'better-sqlite3': ['*', standIn('better-sqlite3')] },
    {
      open: "const Database = require('better-sqlite3');\nconst db = new Database(':memory:');",
      first: 'await db.opened;',
      run: 'db.prepare(sql).run()',
    },
    {
      'a chain': byName(`db.prepare(\`${SELECT} ${BY_NAME}\`).all()`),
      'a statement with parameters': byName(
        'statement.all(0, 9)',
        `const statement = db.prepare(\`${SELECT} id > ? AND ${BY_NAME} AND id < ?\`);\n    `,
      ),
      'a statement that runs twice': {
        source: source(
          '[statement.all(), statement.all()]',
          `const statement = db.prepare(\`${SELECT} ${BY_NAME}\`);\n    `,
        ),
        declined: /not run in one place/,
      },
    },
  ));

it("a patched application works on Prisma's unsafe calls", () =>
  expectLibrary(
    { '@prisma/client': ['^6', standIn('prisma-client')] },
    {
      open: "const { PrismaClient } = require('@prisma/client');\nconst db = new PrismaClient();",
      run: 'db.$queryRawUnsafe(sql)',
    },
    {
      'a text': byName(`db.$queryRawUnsafe(\`${SELECT} ${BY_NAME}\`)`),
      parameters: byName(`db.$queryRawUnsafe(\`${SELECT} ${BY_NAME} AND id > $1\`, 0)`),
      'a column that holds no text': {
        source: source(`db.$queryRawUnsafe(\`${SELECT} id = '\${req.query.id}'\`)`),
        declined: /type of its column/,
      },
    },
    {
      'prisma/schema.prisma':
        'datasource db {\n  provider = "postgresql"\n}\n\nmodel people {\n  id   Int    @id\n  name String @db.VarChar(40)\n}\n',
    },
  ));
