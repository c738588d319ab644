import { decline, type Site } from './site.js';

type Dialect = 'postgres' | 'mysql' | 'sqlite';

const DRIVERS: Readonly<Record<Dialect, RegExp>> = {
  postgres: /^(pg|pg-pool|@electric-sql\/pglite)$/,
  mysql: /^mysql2?(\/promise)?$/,
  sqlite: /^(sqlite3|better-sqlite3|sql\.js)$/,
};
const OTHER_DRIVERS = /^(mssql|tedious|oracledb)$/;
const PROVIDERS: Readonly<Record<string, Dialect>> = {
  postgresql: 'postgres',
  postgres: 'postgres',
  mysql: 'mysql',
  sqlite: 'sqlite',
};

function dialectOfDriver(name: string): Dialect | undefined {
  return (Object.keys(DRIVERS) as Dialect[]).find((dialect) => DRIVERS[dialect].test(name));
}

/** The databases that the file's package has a driver for. One that is not known here is undefined. */
export function dialectsOfPackage({ source, program }: Site): (Dialect | undefined)[] {
  const isDriver = (name: string): boolean =>
    dialectOfDriver(name) !== undefined || OTHER_DRIVERS.test(name);
  return [...new Set([...program.dependencies(source.path, isDriver).keys()].map(dialectOfDriver))];
}

/** What the repository's Prisma schemas say. */
export function prismaSchema({ program }: Site): {
  dialect: Dialect;
  holdsText(column: string): boolean;
} {
  const text = program.textsOf(/\.prisma$/).join('\n');
  const providers = [...text.matchAll(/\bdatasource\s+\w+\s*\{[^}]*?\bprovider\s*=\s*"(\w+)"/g)];
  const [dialect, ...others] = new Set(providers.map(([, name = '']) => PROVIDERS[name]));
  if (dialect === undefined || others.length > 0)
    decline('no Prisma schema says that the database is PostgreSQL, MySQL or SQLite');
  const fields = [...text.matchAll(/^[ \t]*(\w+)[ \t]+(\w\S*)(.*)/gm)].map(
    ([, name = '', type = '', rest = '']) => ({
      column: (/@map\((?:name:\s*)?"([^"]+)"/.exec(rest)?.[1] ?? name).toLowerCase(),
      isText: /^String\??$/.test(type) && !/@\w+\.(?!Text|VarChar)/.test(rest),
    }),
  );
  const holdsText = (column: string): boolean => {
    const named = fields.filter((field) => field.column === column.toLowerCase());
    return named.length > 0 && named.every(({ isText }) => isText);
  };
  return { dialect, holdsText };
}
