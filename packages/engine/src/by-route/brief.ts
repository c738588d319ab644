import { posix } from 'node:path';
import type { OutlinedRoute } from '@bug-hunter/analyzer/internal';
import { groupBy, unlessThrown } from '@bug-hunter/contracts/internal';
import { joined, linesOf, type Brief, type Library, type Slice } from '@bug-hunter/review/internal';
import { planCalls } from '@bug-hunter/retrieval-planner';
import { z } from 'zod';
import type { Code } from './code.js';
import { mostFrequent, type Table } from './table.js';

/** Of the brief's tokens for code. */
const SHARES = { guards: 0.6, database: 0.1, schema: 0.3 } as const;
const [MOST_NAMED, MOST_SCHEMAS, MOST_NOTE_CHARACTERS] = [15, 4, 1000];
const OPENS_DATABASE =
  /\b(?:new (?:PrismaClient|Sequelize|DataSource|Pool|MongoClient|Kysely|(?:sqlite3\.)?Database)|knex|drizzle|createPool|createConnection|(?:mongoose|sqlite3|psycopg2?|pymysql)\.connect|create_(?:async_)?engine|(?:sqlx?|gorm|ent)\.(?:Open|Connect)|pgxpool\.New\w*|xorm\.NewEngine)\(|^DATABASES = /;

const SETS_UP =
  /db|data|store|prisma|sql|knex|model|setting|config|connect|client|app|server|main|init/i;

const MANIFESTS: Readonly<Record<string, RegExp>> = {
  '.py': /(?:requirements\.txt|pyproject\.toml)$/,
  '.go': /go\.mod$/,
};

const manifestSchema = z.object({ dependencies: z.record(z.string(), z.string()) });

/** What a reviewer of any route needs to know. Its code takes at most `maxTokens`. */
export function briefOf(
  code: Code,
  table: Table,
  routes: readonly OutlinedRoute[],
  maxTokens: number,
): Brief {
  const files = [...new Set(routes.map(({ entryPoint }) => entryPoint.handler.file))];
  const rights = table.rights().slice(0, MOST_NAMED);
  // A migration shows a table as it once was.
  const current = code.library.paths.filter((path) => !/migrat/.test(path));
  const schemas = current.filter((path) => /\.(?:prisma|sql|graphql|gql)$/.test(path));
  const notes = [
    ['Most routes first run', table.common],
    ['Rights that routes ask for', rights.map(([name, count]) => `${name} (${count})`)],
    ['Schemas', schemas.slice(0, MOST_SCHEMAS)],
    ...manifestsOf(code.library, files).map((path) => [path, versionsIn(code.library, path)]),
  ] as const;
  const within = (slices: readonly Slice[], share: number): Slice[] => {
    let left = maxTokens * share;
    return slices.filter((slice) => {
      const cost = code.tokensOf([slice]);
      return cost <= left && (left -= cost) >= 0;
    });
  };
  const slices = [
    ...guardsOf(code, routes, maxTokens * SHARES.guards),
    ...within(databaseOf(code, files), SHARES.database),
    ...within(schemaOf(code.library, routes, current), SHARES.schema),
  ];
  return {
    notes: notes.flatMap(([what, items]) =>
      items.length > 0
        ? `${what}: ${[items].flat().join(', ')}`.slice(0, MOST_NOTE_CHARACTERS)
        : [],
    ),
    slices: joined(code.library, code.send(slices)),
  };
}

/** The checks that routes of several files share, the most used first. */
function guardsOf(code: Code, routes: readonly OutlinedRoute[], maxTokens: number): Slice[] {
  const guardsAt = ({
    entryPoint: { check, rights = [], chain },
    stages,
  }: OutlinedRoute): string[] => [
    ...[...(check ? [check] : []), ...rights].flatMap((place) => code.at(place)?.id ?? []),
    ...stages.flatMap(({ functions }, at) =>
      rights.some(({ name }) => name.split(' ')[0] === chain[at]?.name) ? functions : [],
    ),
  ];
  const byFile = groupBy(routes, ({ entryPoint }) => entryPoint.handler.file);
  const shared = mostFrequent(
    [...byFile.values()].flatMap((some) => [...new Set(some.flatMap(guardsAt))]),
  )
    .filter(([, count]) => count > 1)
    .map(([id]) => id);
  const plan = planCalls({
    ...{ starts: [''], hops: 2, maxTokens },
    callsOf: (id) => (id === '' ? shared : code.callsOf(id)),
    tokensOf: (id) => code.tokensOf(code.sliceOf(id)),
  });
  return plan.flatMap(({ id }) => code.sliceOf(id));
}

function databaseOf({ library }: Code, handlerFiles: readonly string[]): Slice[] {
  const tops = new Set(handlerFiles.map((file) => posix.extname(file)));
  const paths = library.paths.filter(
    (path) =>
      tops.has(posix.extname(path)) &&
      SETS_UP.test(path) &&
      !/migrat|script|seed|commands/.test(path),
  );
  return paths
    .flatMap((file) => blocksIn(library, file, (line) => OPENS_DATABASE.test(line)).slice(0, 1))
    .slice(0, 2);
}

/** The definitions of the stores that most routes use. */
function schemaOf(
  library: Library,
  routes: readonly OutlinedRoute[],
  paths: readonly string[],
): Slice[] {
  const stores = routes.flatMap(({ entryPoint }) => entryPoint.stores.map(({ store }) => store));
  const models = paths.filter((path) => /model|entit|schema|\bdb\b|database|\.prisma$/i.test(path));
  const defining =
    /^\s*(?:model|create table(?: if not exists)?|(?:export )?class|type(?= \w+ struct\b)) ["`]?(\w+)\b(?!.*(?:Schema|BaseModel|Serializer)\b)/i;
  const found = models.flatMap((file) =>
    blocksIn(library, file, (line) => defining.test(line)).map((slice) => ({
      name: defining.exec(library.text(file)?.line(slice.start) ?? '')?.[1]?.toLowerCase(),
      slice,
    })),
  );
  return mostFrequent(stores.map((store) => store.toLowerCase()))
    .slice(0, MOST_NAMED)
    .flatMap(([store]) => found.find(({ name }) => name === store)?.slice ?? []);
}

/** Each line that passes, with what is indented below it up to a first method. */
function blocksIn(library: Library, file: string, test: (line: string) => boolean): Slice[] {
  const lines = linesOf(library.text(file));
  return lines.flatMap((line, at) => {
    if (!test(line)) return [];
    const depth = line.search(/\S/);
    const isInside = (next: string | undefined): boolean =>
      next !== undefined &&
      !/^\s*(?:async )?def /.test(next) &&
      (!/\S/.test(next) || next.search(/\S/) > depth);
    let end = at + 1;
    while (isInside(lines[end])) end++;
    return { file, start: at + 1, end };
  });
}

/** The nearest manifest of each file. */
function manifestsOf({ paths }: Library, files: readonly string[]): string[] {
  const nearest = files.flatMap((file) => {
    const name = MANIFESTS[posix.extname(file)] ?? /package\.json$/;
    return paths
      .filter((path) => name.test(path) && file.startsWith(path.replace(name, '')))
      .sort((a, b) => b.length - a.length)
      .slice(0, 1);
  });
  return mostFrequent(nearest)
    .slice(0, 2)
    .map(([path]) => path);
}

function versionsIn(library: Library, path: string): string[] {
  const lines = linesOf(library.text(path));
  if (path.endsWith('go.mod')) {
    // The version of the language, and what is required directly.
    const direct = /^(?:require |\s+)?(go \d\S*|\S+ v\d\S*)\s*$/;
    return lines.flatMap((line) => direct.exec(line)?.[1] ?? []);
  }
  if (!path.endsWith('.json')) {
    const pinned = /^\s*"?([a-z][\w.[\],-]* ?(?:[=~>]=|= "[\^~]?(?=\d))[\d.]+)/i;
    return lines.flatMap((line) => pinned.exec(line)?.[1] ?? []);
  }
  const manifest = unlessThrown(() => manifestSchema.parse(JSON.parse(lines.join('\n'))));
  return Object.entries(manifest?.dependencies ?? {})
    .filter(([name]) => !name.startsWith('@types/'))
    .map(([name, version]) => `${name} ${version}`);
}
