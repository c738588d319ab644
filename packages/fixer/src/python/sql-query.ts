import { buildersOf, type Builder } from './program/builders.js';
import { calleeOf } from './program/imports.js';
import { isHole } from './program/literals.js';
import { readsOf } from './program/scopes.js';
import {
  argumentsOf,
  calledName,
  callTaking,
  clothed,
  keyword,
  parameterName,
  positionals,
  receiverOf,
  type Node,
} from './program/syntax.js';
import { passedOn, throughWrapper } from './program/wrappers.js';
import { decline, replace, sinkCall, type Repair, type Site } from './site.js';
import { DJANGO, SQLALCHEMY, driverOf } from './sql-drivers.js';
import { passParameters, type Binding } from './sql-parameters.js';
import { Placeholders, checkedNumber } from './sql-placeholders.js';
import { isNumeral, isValue, readSql, sketch, type Piece } from './sql-text.js';
import { rebuild } from './writing/rebuild.js';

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
    const edits = numerals.map(({ numeral: { node } }) => replace(node, checkedNumber(site, node)));
    return { edits, summary: `R${checks}` };
  }

  const binding = bindingOf(site, sinkCall(site));
  const { driver } = binding;
  if (!driver.hasDoubleQuotes && values.some(({ quote }) => quote === '"'))
    decline('a value in double quotes may be a name');

  const placeholders = new Placeholders(site, binding, sketch(all));
  const { isNamed } = placeholders;
  const written = queries.map(([builder, pieces]) => ({
    builder,
    pieces,
    ...placeholders.fill(pieces),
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
      ...written
        .filter(
          ({ builder, pieces, parts }) =>
            pieces.some(isNumeral) || sketch(parts) !== sketch(builder.parts),
        )
        .flatMap(({ builder, parts }) => rebuild(site.writer, builder, parts)),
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

function repeats({ node, appends }: Builder): boolean {
  return appends && node.above('for_statement', 'while_statement') !== undefined;
}

/** Which driver takes the query of `call`, and where its parameters go. */
function bindingOf(site: Site, call: Node): Binding {
  const wrapper = throughWrapper(site.repository, call, site.node);
  if (!wrapper) return directBinding(site, call, site.node);
  // Such as `def query(sql, args=())`, which gives both to the driver.
  const inner = directBinding(site, wrapper.call, wrapper.read);
  const siblings = wrapper.parameter.parent?.children ?? [];
  const next = siblings[siblings.indexOf(wrapper.parameter) + 1];
  const isPassed = next && passedOn(next, wrapper.fn)?.read === inner.given && inner.given;
  if (
    !isPassed ||
    next.text.startsWith('*') ||
    inner.isChained ||
    positionals(call)[0] !== clothed(site.node)
  ) {
    decline('the function that runs the query does not hand parameters on');
  }
  const given = positionals(call)[1] ?? keyword(call, parameterName(next).text);
  const isEmpty = /^(None|\(\)|\[\]|\{\})$/.test(next.field('value')?.text ?? '');
  if (!given && !isEmpty) decline('the function that runs the query has parameters of its own');
  return { driver: inner.driver, call, given, isFilledIn: !next.field('value')?.is('none') };
}

function directBinding(site: Site, call: Node, query: Node): Binding {
  const [name, receiver] = [calledName(call), receiverOf(call)];
  if (TEXT.test(calleeOf(call)) || (name === 'text' && receiver?.text === 'db'))
    return bindingOfText(site, call);
  const isDjango = name === 'raw' && /\.objects\b/.test(receiver?.text ?? '');
  const isDrivers =
    site.repository.functionsOf(call).length === 0 && positionals(call)[0] === clothed(query);
  if (!receiver || !(isDjango || name === 'execute') || !isDrivers) {
    decline('the call is not a query method that takes parameters');
  }
  return {
    driver: isDjango ? DJANGO : driverOf(site, receiver),
    call,
    given: parametersOf(call),
    isFilledIn: isDjango,
  };
}

function parametersOf(call: Node): Node | undefined {
  const given = positionals(call)[1] ?? keyword(call, 'params');
  return argumentsOf(call).length === (given ? 2 : 1)
    ? given
    : decline('the query has other arguments already');
}

function bindingOfText(site: Site, text: Node): Binding {
  const { repository } = site;
  if (repository.search(/\basyncpg\b|^(from|import) databases\b/m, /\.(py|txt|toml)$/).length > 0) {
    decline('asyncpg and `databases` bind values in ways of their own');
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
