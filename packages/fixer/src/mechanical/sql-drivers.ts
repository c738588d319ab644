import type { ts } from 'ts-morph';
import { librariesOf } from '../program/origins.js';
import { decline, type Site } from './site.js';

export interface Driver {
  packages: RegExp;
  /** Each takes the text, then an array of values, then perhaps a callback. */
  methods: RegExp;
  placeholder(position: number): string;
  /** Whether text that does not fit its column's type makes a comparison fail. */
  isStrict?: true;
  /** With this anywhere in the code, a bound string may not mean what it did between quotes. */
  unless?: RegExp;
}

const postgres = {
  methods: /^query$/,
  placeholder: (n: number): string => `$${n}`,
  isStrict: true,
} as const;

const DRIVERS: readonly Driver[] = [
  { ...postgres, packages: /^pg(-pool)?$/ },
  { ...postgres, packages: /^@electric-sql\/pglite$/, unless: /\bbytea\b/i },
  {
    packages: /^mysql2?(\/promise)?$/,
    methods: /^(query|execute)$/,
    placeholder: () => '?',
    unless: /queryFormat|NO_BACKSLASH_ESCAPES/,
  },
  { packages: /^sqlite3$/, methods: /^(all|get|run|each)$/, placeholder: () => '?' },
];
/** These have methods of the same names, which take values in another way. */
const OTHER_CLIENTS =
  /^(sequelize|knex|typeorm|mssql|oracledb|better-sqlite3|pg-promise|drizzle-orm|@mikro-orm\/.*)$/;

/** By where the connection comes from, or else by the file's imports or the nearest package.json. */
export function driverOf({ source, program }: Site, connection: ts.Node): Driver {
  const isDriver = (name: string): boolean => DRIVERS.some(({ packages }) => packages.test(name));
  const isClient = (name: string): boolean => isDriver(name) || OTHER_CLIENTS.test(name);
  const names =
    [
      librariesOf(program, connection),
      source.modules().filter(isClient),
      [...program.dependencies(source.path, isClient).keys()],
    ].find((found) => found.length > 0) ?? [];
  const [driver, other] = DRIVERS.filter(({ packages }) =>
    names.some((name) => packages.test(name)),
  );
  if (!driver || other || !names.every(isDriver)) {
    decline('it is not certain that the driver is pg, PGlite, mysql, mysql2 or sqlite3');
  }
  if (driver.unless && program.mentioning(driver.unless).length > 0) {
    decline('the driver may read a bound value in another way here');
  }
  return driver;
}
