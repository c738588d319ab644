import { ts } from 'ts-morph';
import type { Edit } from '../edits.js';
import { librariesOf } from '../program/origins.js';
import { bare, wrapped } from '../program/source-file.js';
import { calledName, functionAround, isCall, methodCallOn, receiverOf } from '../program/syntax.js';
import type { Call } from '../program/syntax.js';
import { decline, insert, lastWord, type Site } from './site.js';
import { dialectsOfPackage, prismaSchema } from './sql-dialects.js';
import { addField, fieldIn, inArray, inList, inObject, plainObject } from './sql-parameters.js';
import type { Marking, Parameters } from './sql-parameters.js';

/** A call that takes SQL as its first argument. */
export interface Query {
  site: Site;
  call: Call;
  text: ts.Node;
  /** The arguments after the text. */
  rest: readonly ts.Node[];
}

/** How a library lets that call take values. */
export interface Binder {
  parameters: Parameters;
  /** The call that is given the values, where it is not the one that is given the text. */
  runner?: Call;
  /** Whether the text is a condition, and no whole statement. */
  isCondition?: true;
  /** Whether text that does not fit its column's type makes a comparison fail. */
  isStrict?: boolean;
  /** Whether a bound string works after this text as a quoted one did. Without it, it does. */
  fits?(before: string): boolean;
}

interface Client {
  packages: RegExp;
  methods: RegExp;
  /** How a call of the library is known by its spelling alone. */
  spelling?: RegExp;
  /** With this anywhere in the code, a bound string may not mean what it did between quotes. */
  unless?: RegExp;
  bind(query: Query): Binder;
}

const KNEX_CLAUSE = /^((or|and)W|w)hereRaw$|^(orH|h)avingRaw$|^joinRaw$/;
const TYPEORM_CLAUSE = /^((or|and)W|w)here$|^((or|and)H|h)aving$/;
const postgres = { methods: /^query$/, bind: (query: Query) => byDriver(query, 'numbered') };

const CLIENTS: readonly Client[] = [
  { ...postgres, packages: /^pg(-pool)?$/ },
  { ...postgres, packages: /^@electric-sql\/pglite$/, unless: /\bbytea\b/i },
  {
    packages: /^mysql2?(\/promise)?$/,
    methods: /^(query|execute)$/,
    unless: /queryFormat|NO_BACKSLASH_ESCAPES/,
    bind: (query) => byDriver(query, 'ordered'),
  },
  {
    packages: /^sqlite3$/,
    methods: /^(all|get|run|each)$/,
    bind: (query) => byDriver(query, 'ordered'),
  },
  { packages: /^better-sqlite3$/, methods: /^prepare$/, bind: byStatement },
  {
    packages: /^sequelize(-typescript)?$/,
    methods: /^query$/,
    spelling: /(^|\.)sequelize[?!]?\.query$/,
    unless: /NO_BACKSLASH_ESCAPES/,
    bind: bySequelize,
  },
  {
    packages: /^(knex|objection)$/,
    methods: new RegExp(`^raw$|${KNEX_CLAUSE.source}`),
    spelling: /(^|\.)(knex|trx)\.raw$/,
    bind: byKnex,
  },
  {
    packages: /^(@nestjs\/)?typeorm$/,
    methods: new RegExp(`^query$|${TYPEORM_CLAUSE.source}`),
    spelling: /\.createQueryBuilder\(/,
    unless: /@mikro-orm\//,
    bind: byTypeorm,
  },
  {
    packages: /^@prisma\/client$/,
    methods: /^\$(query|execute)RawUnsafe$/,
    spelling: /\.\$\w+RawUnsafe$/,
    bind: byPrisma,
  },
];
/** These have methods of the same names, which take values in another way. */
const OTHER_CLIENTS = /^(mssql|oracledb|pg-promise|drizzle-orm|@mikro-orm\/.*|@sequelize\/core)$/;

export function binderOf(query: Query): Binder {
  const client = clientOf(query);
  if (!client.methods.test(calledName(query.call)))
    decline("the call is not one of the driver's own query methods");
  if (client.unless && query.site.program.mentioning(client.unless).length > 0)
    decline('the driver may read a bound value in another way here');
  return client.bind(query);
}

/** By the call's spelling or its connection, or else by the file's imports or the nearest package.json. */
function clientOf({ site: { source, program }, call, text }: Query): Client {
  const spelled = CLIENTS.find(({ spelling }) =>
    spelling?.test(call.expression.getText().replace(/\s/g, '')),
  );
  if (spelled) return spelled;
  const clientNamed = (name: string): Client | undefined =>
    CLIENTS.find(({ packages }) => packages.test(name));
  const isClient = (name: string): boolean =>
    clientNamed(name) !== undefined || OTHER_CLIENTS.test(name);
  const own = librariesOf(program, receiverOf(call) ?? call.expression);
  // A package often has a library and its driver. The one that has no such method is not meant.
  const mayBeMeant = (name: string): boolean =>
    clientNamed(name)?.methods.test(calledName(call)) ?? true;
  const isOfPg = ts.isObjectLiteralExpression(bare(text)) && fieldIn(plainObject(text), 'text');
  const names =
    [
      isOfPg && (own.includes('pg') || !own.some(isClient)) ? ['pg'] : own,
      source.modules().filter(isClient),
      [...program.dependencies(source.path, isClient).keys()].filter(mayBeMeant),
    ].find((found) => found.length > 0) ?? [];
  const [client, ...others] = new Set(names.map(clientNamed));
  return client && others.length === 0
    ? client
    : decline('it is not certain which driver runs the query');
}

const after =
  (node: ts.Node) =>
  (code: string): Edit =>
    insert(node.end, `, ${code}`);

/** The text, then perhaps an array of values, then perhaps a callback; or an object with text and values. */
function byDriver({ site, text, rest }: Query, marking: Marking): Binder {
  const isCallback = (one: ts.Node): boolean =>
    ts.isFunctionLike(site.source.valueOf(one)) || /^(cb|callback|done)$/.test(lastWord(one));
  const [given, ...more] = rest.filter((one, at) => at < rest.length - 1 || !isCallback(one));
  if (more.length > 0) decline('the query has other arguments already');
  const isStrict = marking === 'numbered';
  if (given || !ts.isObjectLiteralExpression(bare(text)))
    return { parameters: inArray(marking, given, after(text)), isStrict };
  const config = plainObject(text);
  const add = (array: string): Edit => addField(config, `values: ${array}`);
  return { parameters: inArray(marking, fieldIn(config, 'values'), add), isStrict };
}

/** The values go to the one call that runs the prepared statement. */
function byStatement({ site: { source }, call }: Query): Binder {
  const { parent } = wrapped(call);
  const constant = ts.isVariableDeclaration(parent) ? source.constantOf(parent.name) : undefined;
  const [statement, ...others] = constant ? source.usesOf(constant) : [call];
  let runner = statement && methodCallOn(statement);
  while (runner && /^(pluck|raw|expand|safeIntegers)$/.test(calledName(runner)))
    runner = methodCallOn(runner);
  if (!runner || others.length > 0 || !/^(get|all|run|iterate)$/.test(calledName(runner)))
    decline('the prepared statement is not run in one place here');
  const given = runner.arguments ?? [];
  if (given.some((one) => /^[[{]/.test(source.valueOf(one).getText())))
    decline('the statement takes its parameters from a list or an object');
  const { end } = runner;
  return { runner, parameters: inList('ordered', given, (codes) => insert(end - 1, codes)) };
}

/**
 * Sequelize writes a replacement into the text as a quoted string, in every dialect, so it means what
 * it did. A query cannot have both those and `bind`.
 */
function bySequelize({ site, text, rest: [given] }: Query): Binder {
  const options = given && plainObject(given);
  const key = options && fieldIn(options, 'bind') ? 'bind' : 'replacements';
  const values = options && fieldIn(options, key);
  const add = (code: string): Edit =>
    options ? addField(options, `${key}: ${code}`) : after(text)(`{ ${key}: ${code} }`);
  const parameters =
    values && ts.isObjectLiteralExpression(bare(values))
      ? inObject(key === 'bind' ? '$' : ':', values, add)
      : inArray(key === 'bind' ? 'numbered' : 'ordered', values, add);
  return { parameters, isStrict: mayBePostgres(site) };
}

function byKnex({ site, call, text, rest: [given] }: Query): Binder {
  const parameters =
    given && ts.isObjectLiteralExpression(bare(given))
      ? inObject(':', given, after(text))
      : inArray('ordered', given, after(text));
  return {
    parameters,
    isStrict: mayBePostgres(site),
    ...(calledName(call) !== 'raw' && { isCondition: true }),
  };
}

/** `query` hands its text to the driver as it is. A builder has one set of names for all its conditions. */
function byTypeorm({ site, call, text, rest: [given] }: Query): Binder {
  const isStrict = mayBePostgres(site);
  if (calledName(call) !== 'query') {
    if (!addsOnce(site, call) || /\.get(Query|Sql)\(/.test(site.source.text))
      decline('the builder may get this condition twice, or be used without its parameters');
    return { parameters: inObject(':', given, after(text)), isStrict, isCondition: true };
  }
  const dialects = dialectsOfPackage(site);
  if (dialects.length === 0 || dialects.includes(undefined) || (isStrict && dialects.length > 1))
    decline('it is not certain which driver runs the query');
  return { parameters: inArray(isStrict ? 'numbered' : 'ordered', given, after(text)), isStrict };
}

/** Whether the builder is made in the same function as `call`, and in the same round of any loop. */
function addsOnce({ source }: Site, call: Call): boolean {
  const scopeOf = (node: ts.Node): ts.Node | undefined =>
    ts.findAncestor(
      node,
      (one) => one === functionAround(node) || ts.isIterationStatement(one, false),
    );
  for (let node: ts.Node | undefined = call; node && isCall(node);) {
    if (calledName(node) === 'createQueryBuilder') return scopeOf(node) === scopeOf(call);
    const receiver = receiverOf(node);
    node = receiver && source.valueOf(receiver);
  }
  return false;
}

/** Prisma tells PostgreSQL that a string is text, which it then compares with no other type. */
function byPrisma({ site, text, rest }: Query): Binder {
  const { dialect, holdsText } = prismaSchema(site);
  if (dialect !== 'postgres') return { parameters: inList('ordered', rest, after(text)) };
  return {
    parameters: inList('numbered', rest, after(text)),
    fits: (before) =>
      holdsText(/(\w+)"?\s*(=|<>|!=|\b(NOT\s+)?I?LIKE)\s*$/i.exec(before)?.[1] ?? ''),
  };
}

function mayBePostgres(site: Site): boolean {
  const dialects = dialectsOfPackage(site);
  return dialects.length === 0 || dialects.includes('postgres');
}
