import { buildersOf, type Builder } from './program/builders.js';
import { calleeOf } from './program/imports.js';
import { isHole, type Part } from './program/literals.js';
import { readsOf } from './program/scopes.js';
import {
  argumentsOf,
  calledName,
  callTaking,
  clothed,
  keyword,
  positionals,
  receiverOf,
  type Node,
} from './program/syntax.js';
import { decline, lastWords, replace, sinkCall, type Repair, type Site } from './site.js';
import { DJANGO, SQLALCHEMY, driverOf } from './sql-drivers.js';
import {
  givenParameters,
  passParameters,
  valueCode,
  type Binding,
  type Parameter,
} from './sql-parameters.js';
import { isNumeral, isValue, readSql, sketch, type Piece } from './sql-text.js';
import { rebuild } from './writing/rebuild.js';
import { codeOf, type Filled } from './writing/strings.js';
import type { Helper } from './writing/writer.js';

const SQL_NUMBER: Helper = {
  name: '_sql_number',
  code: String.raw`def NAME(value):
    text = str(value).strip()
    if not «re».fullmatch(r'[-+]?[0-9]+(\.[0-9]+)?|null|true|false', text, «re».IGNORECASE):
        REFUSE(The value is no number)
    return text`,
};

const TEXT = /^(sqlalchemy|sqlmodel)(\.sql(\.expression)?)?\.text$/;
/** With these below it, SQLAlchemy gives a string that `bindparams` binds the type of a string. */
const CASTS_PARAMETERS = /postgres(ql)?(?!\w|\+psycopg2)|psycopg\b|asyncpg|pg8000/;

/**
 * Each quoted value of a query becomes a bound parameter. An unquoted one is checked to be a number
 * instead: bound, `1.5`, `null` and `true` would each mean something else to some database.
 */
export function fixSqlQuery(site: Site): Repair {
  const builders = buildersOf(site.node, 'query');
  let start = '';
  const queries = builders.map((builder): [Builder, Piece[]] => {
    const [first, ...rest] = builder.parts;
    const itself = isHole(first) && first.node.text === builder.binding?.text ? [first] : [];
    if (!builder.appends) start = '';
    const pieces = readSql(site, itself.length > 0 ? rest : builder.parts, start);
    start += sketch(pieces);
    return [builder, [...itself, ...pieces]];
  });
  const all = queries.flatMap(([, pieces]) => pieces);
  const [values, numerals] = [all.filter(isValue), all.filter(isNumeral)];
  const checks = 'efuses an unquoted value that is no number.';
  if (values.length === 0) {
    if (numerals.length === 0) decline('the input is not a whole value of the query');
    const edits = numerals.map(({ numeral: { node } }) => replace(node, checked(site, node)));
    return { edits, summary: `R${checks}` };
  }

  const binding = bindingOf(site, sinkCall(site));
  const { driver } = binding;
  if (!driver.hasDoubleQuotes && values.some(({ quote }) => quote === '"'))
    decline('a value in double quotes may be a name');
  const given = givenParameters(binding.given);
  const isNamed = driver.placeholder === ':' || given.some(({ name }) => name !== undefined);
  const names = new Set([
    ...given.map(({ name }) => name ?? ''),
    ...(sketch(all).match(/(?<=:)\w+/g) ?? []),
  ]);
  const written = queries.map(([builder, pieces]) => ({
    builder,
    ...bind(site, binding, pieces, { given, names, isNamed }),
  }));
  if (
    isNamed &&
    written.some(({ builder, parameters }) => parameters.length > 0 && repeats(builder))
  ) {
    decline('a loop adds values to the query, and each would need a name');
  }
  const passes = `Passes ${values.length === 1 ? 'the value as a bound parameter' : `${values.length} values as bound parameters`} of ${driver.name}`;
  return {
    edits: [
      ...written.flatMap(({ builder, parts }) =>
        sketch(parts) === sketch(builder.parts) &&
        !parts.some((part) => isHole(part) && 'code' in part)
          ? []
          : rebuild(site.writer, builder, parts),
      ),
      ...passParameters(
        site,
        binding,
        written.map(({ builder, parameters }) => [builder, parameters]),
        isNamed,
      ),
    ],
    summary: numerals.length === 0 ? `${passes}.` : `${passes}, and r${checks}`,
  };
}

function checked({ writer }: Site, node: Node): string {
  return `${writer.helper(SQL_NUMBER)}(${codeOf(node)})`;
}

function repeats({ node, appends }: Builder): boolean {
  return appends && node.above('for_statement', 'while_statement') !== undefined;
}

/** Which driver takes the query of `call`, and where its parameters go. */
function bindingOf(site: Site, call: Node): Binding {
  const [name, receiver] = [calledName(call), receiverOf(call)];
  if (TEXT.test(calleeOf(call)) || (name === 'text' && receiver?.text === 'db'))
    return bindingOfText(site, call);
  const isDjango = name === 'raw' && /\.objects\b/.test(receiver?.text ?? '');
  if (
    !receiver ||
    !(isDjango || name === 'execute') ||
    positionals(call)[0] !== clothed(site.node) ||
    site.repository.functionsOf(call).length > 0
  ) {
    decline('the call is not a query method that takes parameters');
  }
  return { driver: isDjango ? DJANGO : driverOf(site, receiver), call, given: parametersOf(call) };
}

function parametersOf(call: Node): Node | undefined {
  const given = positionals(call)[1] ?? keyword(call, 'params');
  return argumentsOf(call).length === (given ? 2 : 1)
    ? given
    : decline('the query has other arguments already');
}

function bindingOfText(site: Site, text: Node): Binding {
  const { repository } = site;
  if (repository.search(/\basyncpg\b/, /\.(py|txt|toml)$/).length > 0) {
    decline('asyncpg refuses a string for a column of another type');
  }
  const runner = callTaking(text);
  if (runner && calledName(runner) === 'execute' && positionals(runner)[0] === clothed(text)) {
    return { driver: SQLALCHEMY, call: runner, given: parametersOf(runner) };
  }
  const variable = text.parent?.is('assignment') ? text.parent.field('left') : undefined;
  const isShown =
    variable &&
    readsOf(variable).some(
      (use) => use.parent?.is('attribute') || calledName(callTaking(use) ?? use) === 'str',
    );
  if (
    isShown ||
    text.parent?.is('attribute') ||
    repository.search(CASTS_PARAMETERS, /\.(py|txt|toml)$/).length > 0
  ) {
    decline('the statement is not run where it is made');
  }
  return { driver: SQLALCHEMY, call: text, isChained: true };
}

interface Naming {
  given: readonly Parameter[];
  /** Those that are taken. */
  names: Set<string>;
  isNamed: boolean;
}

/** One builder's text with placeholders, and the parameters in the order of those. */
function bind(
  site: Site,
  { driver, call, given: list }: Binding,
  pieces: readonly Piece[],
  { given, names, isNamed }: Naming,
): { parts: (Part | Filled)[]; parameters: Parameter[] } {
  const parameters: Parameter[] = isNamed ? [...given] : [];
  const waiting = isNamed ? [] : [...given];
  // Django fills in the text of `raw` even when there are no parameters.
  const isDoubled = driver.doublesPercent && (list !== undefined || calledName(call) === 'raw');
  const fixed = (text: string): string => {
    const bare = text.replace(/'[^']*'/g, '');
    const marks =
      driver.placeholder === '?'
        ? bare.match(/\?/g)
        : driver.placeholder === '%s'
          ? (isDoubled ? text.replaceAll('%%', '') : driver.doublesPercent ? bare : text).match(
              /%s/g,
            )
          : [];
    const isOdd = driver.placeholder === '?' && (isNamed ? /\?/ : /[:@]\w|\?\d/).test(bare);
    for (const _ of marks ?? [])
      parameters.push(waiting.shift() ?? decline('the query has placeholders of its own'));
    if (isOdd) decline('the query has placeholders of its own');
    if (!driver.doublesPercent || list) return text;
    return (isDoubled ? text.replaceAll('%%', '%') : text).replaceAll('%', '%%');
  };
  const parts = pieces.map((piece, at): Part | Filled => {
    if (typeof piece === 'string') return fixed(piece);
    if (isNumeral(piece)) return { ...piece.numeral, code: checked(site, piece.numeral.node) };
    if (!isValue(piece)) return piece;
    const single = (text: string): string => (isDoubled ? text.replaceAll('%%', '%') : text);
    const code = valueCode(site, {
      ...piece,
      parts: piece.parts.map((part) => (isHole(part) ? part : single(part))),
    });
    if (!isNamed) return parameters.push({ code }) > 0 ? driver.placeholder : '';
    if (sketch(pieces.slice(at + 1)).startsWith(':')) decline('a cast follows the value');
    const name = freshName(
      piece.parts.filter(isHole).flatMap(({ node }) => lastWords(node)),
      names,
    );
    parameters.push({ name, code });
    return driver.placeholder === '%s' ? `%(${name})s` : `:${name}`;
  });
  if (waiting.length > 0) decline('the query has parameters without a placeholder');
  return { parts, parameters };
}

function freshName(words: readonly string[], taken: Set<string>): string {
  const word = words.find((one) => /^[a-z]+$/.test(one) && !KEYWORD.test(one)) ?? 'value';
  let name = word;
  for (let count = 2; taken.has(name); count++) name = `${word}${count}`;
  taken.add(name);
  return name;
}

const KEYWORD =
  /^(and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|self|try|while|with|yield)$/;
