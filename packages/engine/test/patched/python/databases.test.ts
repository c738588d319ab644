/* eslint-disable @nx/enforce-module-boundaries -- The test server is not published. */
import { onTestFinished } from 'vitest';
import { hasPostgres, startPostgres } from '../../../../subprocess/test/postgres-server.js';
import { expectFixes, type Case, type Repaired } from '../harness.js';
import { hasMariadb, startMariadb } from '../mariadb-server.js';
import { itWithPython, python, route, type Framework } from './applications.js';
import { declined } from './cases.js';

const SET_UP = JSON.stringify([
  'CREATE TEMPORARY TABLE people (id integer, name varchar(40), age integer)',
  "INSERT INTO people VALUES (1, 'Ann', 30), (2, 'two words', 40), (3, 'żółw', NULL), (4, 'O''Brien', 50), (5, 'hidden', 1), (6, '5%', 9)",
]);

interface Driver {
  framework?: Framework;
  /** `database.py`, which defines `db` and fills the table. */
  open: string;
  head?: string;
  /** Statements that leave the rows of a query in `rows`. */
  run?(sql: string, parameters?: string): string;
  /** A placeholder of the query's own, and the parameters that give it 5. */
  own: [string, string];
}

const byCursor = (sql: string, parameters?: string): string =>
  `cursor = db.cursor()\ncursor.execute(${sql}${parameters ? `, ${parameters}` : ''})\nrows = cursor.fetchall()`;
const filled = (open: string): string =>
  `${open}\nfor line in ${SET_UP}:\n    db.cursor().execute(line)\n`;

function byName(source: string, more: Partial<Repaired> = {}): Repaired {
  return {
    source,
    ordinary: ['Ann', 'two words', 'żółw', ''].map((name) => ({ name })),
    triggers: [{ name: "' OR id = 5 OR name = '" }],
    shows: 'hidden',
    status: 200,
    ...more,
  };
}

function queries({ framework = 'flask', head = '', run = byCursor }: Driver) {
  const answer =
    framework === 'flask'
      ? 'return [row[0] for row in rows]'
      : "return HttpResponse(str(len(rows)) + str(rows[:9]), content_type='text/plain')";
  return (sql: string, first = '', parameters?: string): string =>
    route(
      framework,
      `from database import db\n${head}`,
      `${first}${run(sql, parameters)}\n${answer}`,
    );
}

function cases(driver: Driver): Record<string, Case> {
  const query = queries(driver);
  const [mark, five] = driver.own;
  const age =
    driver.framework === 'django' ? "age = request.GET['age']\n" : "age = request.args['age']\n";
  return {
    'f-string': byName(query(`f"SELECT name FROM people WHERE name = '{name}' AND id > 0"`)),
    '%': byName(query(`"SELECT name FROM people WHERE name = '%s' AND id > %d" % (name, 0)`)),
    format: byName(
      query(
        `"SELECT name FROM {} WHERE name = '{who}'".format(TABLE, who=name)`,
        "TABLE = 'people'\n",
      ),
    ),
    concatenation: byName(
      query(`"SELECT name FROM people "\n  + "WHERE name = '" + name + "'AND id > 0"`),
    ),
    'a LIKE pattern beside a fixed one': byName(
      query(
        `f"""SELECT name FROM people\n  WHERE name NOT LIKE '%s' AND id % 5 > 0 AND name LIKE '%{name}%' ORDER BY id"""`,
      ),
      { ordinary: ['n', 'ół', 'A_n', '%', ''].map((name) => ({ name })) },
    ),
    'a percent sign that is compared': byName(
      query(`f"SELECT name FROM people WHERE name = '5%' OR name = '{name}' ORDER BY id"`),
    ),
    'parameters of its own': byName(
      query(`f"SELECT name FROM people WHERE name = '{name}' AND id <> ${mark}"`, '', five),
    ),
    'a value that changes before the call': byName(
      query('sql', `sql = f"SELECT name FROM people WHERE name = '{name}'"\nname = 'hidden'\n`),
    ),
    'a query that grows': byName(
      query(
        'sql',
        `sql = "SELECT name FROM people WHERE id % 5 > 0"\nif name:\n    sql += f" AND name = '{name}'"\nsql = sql + " ORDER BY id"\n`,
      ),
    ),
    'an unquoted number': byName(
      query(`f"SELECT name FROM people WHERE age > {age} AND name <> '{name}' ORDER BY id"`, age),
      {
        ordinary: [35, 39.5, 'null'].map((one) => ({ age: one, name: 'Ann' })),
        triggers: [{ age: '99 OR id = 5' }],
        status: 400,
      },
    ),
  };
}

function expectDriver(driver: Driver, more: Record<string, Case> = {}): Promise<void> {
  const app = python(driver.framework ?? 'flask', { 'database.py': driver.open });
  return expectFixes(app, { ...cases(driver), ...more });
}

itWithPython('patched queries work on sqlite3', () => {
  const driver: Driver = {
    open: filled("import sqlite3\ndb = sqlite3.connect(':memory:')"),
    own: ['?', '(5,)'],
  };
  const query = queries(driver);
  const helper =
    'from database import db\ndef ask(sql, args=()):\n    return db.execute(sql, args).fetchall()';
  const select = (where: string): string => `f"SELECT name FROM people WHERE ${where}"`;
  return expectDriver(driver, {
    'double quotes': byName(query(`f'SELECT name FROM people WHERE name = "{name}"'`), {
      triggers: [{ name: '" OR id = 5 OR name = "' }],
    }),
    'named parameters': byName(query(select("name = '{name}' AND id <> :name"), '', "{'name': 5}")),
    'a pattern in a variable': byName(
      query('sql % name', `sql = "SELECT name FROM people WHERE name = '%s'"\n`),
    ),
    'a helper that takes parameters': byName(
      route('flask', helper, `return ask(${select("name = '{name}'")})`),
    ),
    'a helper that takes none': declined(
      route(
        'flask',
        helper.replace(/, args(=\(\))?/g, ''),
        `return ask(${select("name = '{name}'")})`,
      ),
      /does not hand parameters on/,
    ),
    'a value with the name of the query': declined(
      query('name', `name = ${select("name = '{name}'")}\n`),
      /names both/,
    ),
    'a file that is attached': byName(
      route(
        'flask',
        'import sqlite3',
        `db = sqlite3.connect(':memory:')\ndb.execute(f"ATTACH DATABASE '{name}' AS other")\nreturn [row[1] for row in db.execute('PRAGMA database_list')]`,
      ),
      { ordinary: [{ name: ':memory:' }], triggers: [{ name: ":memory:' AS hidden --" }] },
    ),
    'a column': declined(
      query('f"SELECT name FROM people ORDER BY {name}"'),
      /a name or a piece of SQL/,
    ),
    'a table in quotes': declined(query(`f'SELECT 1 FROM "{name}"'`), /may not be allowed/),
    'a list': declined(
      query(select("name IN ('{names}')"), `names = "','".join(request.args.getlist('name'))\n`),
      /whole list/,
    ),
    escaped: declined(
      query(select("name = '{name}'"), `if len(name) > 9:\n    name = name.replace("'", "''")\n`),
      /escapes of its own/,
    ),
    'a text that is shown too': declined(
      query('sql', `sql = ${select("name = '{name}'")}\nrequest.environ['sql'] = sql\n`),
      /used elsewhere/,
    ),
  });
});

itWithPython('patched queries work on SQLAlchemy', () => {
  const driver: Driver = {
    open: `from sqlalchemy import create_engine, text\ndb = create_engine('sqlite://').connect()\nfor line in ${SET_UP}:\n    db.execute(text(line))\n`,
    head: 'from sqlalchemy import column, select, table, text',
    run: (sql, parameters) =>
      `rows = db.execute(text(${sql})${parameters ? `, ${parameters}` : ''}).all()`,
    own: [':name', "{'name': 5}"],
  };
  const apart = queries({
    ...driver,
    run: (sql) => `statement = text(${sql})\nrows = db.execute(statement).all()`,
  });
  return expectDriver(driver, {
    'a statement that is run later': byName(
      apart(`f"SELECT name FROM people WHERE name = '{name}'"`),
    ),
  });
});

itWithPython("patched queries work on Django's cursor and raw", () => {
  const driver: Driver = {
    framework: 'django',
    open: `${filled('from django.db import connection as db, models')}db.close = lambda: None
class Person(models.Model):
    name = models.TextField()
    class Meta:
        app_label = 'people'
    def __str__(self):
        return self.name
`,
    own: ['%s', '[5]'],
  };
  const raw = queries({
    ...driver,
    head: 'from database import Person',
    run: (sql) => `rows = list(Person.objects.raw(${sql}))`,
  });
  return expectDriver(driver, {
    raw: byName(raw(`f"SELECT id, name FROM people WHERE name = '5%%' OR name = '{name}'"`)),
  });
});

for (const name of ['psycopg', 'psycopg2']) {
  itWithPython(
    `patched queries work on ${name}`,
    async () => {
      const server = await startPostgres();
      onTestFinished(() => server.stop());
      const open = `import ${name}\ndb = ${name}.connect('${await server.createDatabase()}')\ndb.autocommit = True`;
      const driver: Driver = { open: filled(open), own: ['%(id)s', "{'id': 5}"] };
      await expectDriver(driver, {
        'a number in quotes': byName(
          queries(driver)(`f"SELECT name FROM people WHERE id = '{name}'"`),
          {
            ordinary: [{ name: 1 }, { name: 99 }],
            triggers: [{ name: "1' OR id = '5" }],
            status: 500,
          },
        ),
      });
    },
    hasPostgres,
  );
}

for (const name of ['pymysql', 'mysql.connector']) {
  itWithPython(
    `patched queries work on ${name}`,
    async () => {
      const open = `import ${name}
db = ${name}.connect(unix_socket='${await startMariadb()}', user='root', collation='utf8mb4_general_ci')
db.cursor().execute('CREATE DATABASE IF NOT EXISTS app')
db.cursor().execute('USE app')`;
      const driver: Driver = { open: filled(open), own: ['%s', '(5,)'] };
      const query = queries(driver);
      await expectDriver(driver, {
        'JSON values': byName(
          query(
            `f"SELECT name FROM people WHERE name = '{name}'"`,
            "name = request.json['name']\n",
          ),
          {
            ordinary: ['Ann', 0, null, false].map((one) => ({ json: { name: one } })),
            triggers: [{ json: { name: "' OR '1' = '1" } }],
          },
        ),
        // This driver would fill in a `%s` of the text however it is written.
        ...(name === 'mysql.connector' && {
          'a LIKE pattern beside a fixed one': declined(
            query(`f"SELECT name FROM people WHERE name LIKE '%s' AND name = '{name}'"`),
            /own placeholders/,
          ),
        }),
      });
    },
    hasMariadb,
  );
}
