import { posix } from 'node:path';
import { ts } from 'ts-morph';
import { callAround, decline, insert, isPlainRead, lastWord, replace } from './site.js';
import type { Repair, Site } from './site.js';
import { bare } from './source-file.js';
import { Style } from './style.js';
import { assertRaw, builderOf, holesOf, merged, partsOf, type Part } from './text-parts.js';

interface Driver {
  packages: RegExp;
  /** Each takes the text, then an array of values, then perhaps a callback. */
  methods: RegExp;
  placeholder(position: number): string;
}

const DRIVERS: readonly Driver[] = [
  {
    packages: /^(pg|pg-pool|@electric-sql\/pglite)$/,
    methods: /^query$/,
    placeholder: (n) => `$${n}`,
  },
  { packages: /^mysql2?(\/promise)?$/, methods: /^(query|execute)$/, placeholder: () => '?' },
  { packages: /^sqlite3$/, methods: /^(all|get|run|each)$/, placeholder: () => '?' },
];
/** These have methods of the same names, which take values in another way. */
const OTHER_CLIENTS =
  /^(sequelize|knex|typeorm|mssql|oracledb|better-sqlite3|pg-promise|@mikro-orm\/.*)$/;
const COMPARISON = /([=<>]|\bI?LIKE)\s*$/i;
const LIST_ITEM = /\b(VALUES|IN)\s*\(([^()]*,)?\s*$/i;

/** Each value that is written into the text of a query becomes a bound parameter. */
export function fixSqlQuery(site: Site): Repair {
  const { source, node } = site;
  const call = callAround(node);
  const driver = driverOf(site);
  const [argument, second, ...more] = call.arguments ?? [];
  if (
    !argument ||
    !ts.isPropertyAccessExpression(call.expression) ||
    !driver.methods.test(call.expression.name.text)
  ) {
    decline("the call is not one of the driver's own query methods");
  }
  const isCallback = (one: ts.Node): boolean =>
    ts.isFunctionLike(source.valueOf(one)) || /^(cb|callback|done)$/.test(lastWord(one));
  if (more.length > 0 || (second && !isCallback(second)))
    decline('the query has other arguments already');

  const { built, constant } = builderOf(source, argument);
  const parts = partsOf(built);
  for (const hole of holesOf(parts)) {
    assertRaw(source, hole);
    if (constant && !(isPlainRead(hole) && directlyFollows(call, constant)))
      decline('a value could change between the text and the call');
  }
  const { text, values } = bind(parts, driver);
  const style = new Style(source);
  // As strings, as they were in the text: MySQL's drivers would write an object out as SQL.
  const list = values.map((value) => style.text(value)).join(', ');
  return {
    edits: [replace(built, style.text([text])), insert(argument.end, `, [${list}]`)],
    summary: `Passes ${values.length === 1 ? 'the value as a bound parameter' : `${values.length} values as bound parameters`}.`,
  };
}

/** Whether `call` is in the statement after `constant`, and runs once, right then. */
function directlyFollows(call: ts.Node, constant: ts.VariableDeclaration): boolean {
  const declaring = constant.parent.parent;
  const using = ts.findAncestor(call, (node) =>
    ts.isFunctionLike(node) || ts.isIterationStatement(node, false)
      ? 'quit'
      : node.parent === declaring.parent,
  );
  const isFirst = (node: ts.Node): boolean =>
    node === using ||
    ((!ts.isBlock(node.parent) || node.parent.statements[0] === node) && isFirst(node.parent));
  return using?.pos === declaring.end && constant.end === constant.parent.end && isFirst(call);
}

/** By the file's imports, or else by the nearest package.json. */
function driverOf({ source, read }: Site): Driver {
  const known = (name: string): boolean =>
    OTHER_CLIENTS.test(name) || DRIVERS.some(({ packages }) => packages.test(name));
  let names = source.modules().filter(known);
  for (let folder = source.path; names.length === 0 && folder !== '.';) {
    folder = posix.dirname(folder);
    const manifest = read(posix.join(folder, 'package.json')) ?? '';
    names = [...manifest.matchAll(/"([^"]+)"\s*:\s*"/g)].map(([, name = '']) => name).filter(known);
  }
  const [driver, other] = DRIVERS.filter(({ packages }) =>
    names.some((name) => packages.test(name)),
  );
  if (driver && !other && !names.some((name) => OTHER_CLIENTS.test(name))) return driver;
  return decline('it is not certain that the driver is pg, PGlite, mysql, mysql2 or sqlite3');
}

function bind(parts: readonly Part[], driver: Driver): { text: string; values: Part[][] } {
  const values: Part[][] = [];
  let text = '';
  /** The string literal that is open. */
  let literal: Part[] | undefined;
  const addValue = (value: Part[]): void => {
    text += driver.placeholder(values.push(merged(value)));
  };
  for (const [at, part] of parts.entries()) {
    if (typeof part !== 'string') {
      const next = parts[at + 1] ?? ' ';
      const alone = typeof next === 'string' && /^[\s),;]/.test(next);
      // An unquoted value that is no number has to bring its own SQL.
      const numeric = /^(id|count|age|year|price|amount|quantity|number)$/.test(
        lastWord(bare(part)),
      );
      if (literal) literal.push(part);
      else if (alone && numeric && /[=<>]\s*$/.test(text)) addValue([part]);
      else
        decline(`\`${part.getText().slice(0, 40)}\` may be a name or a piece of SQL, not a value`);
      continue;
    }
    if (/\\|''|--|\/\*|[?#"]|\$\d|;\s*\S/.test(part.replace(/"\w+"/g, ''))) {
      decline('the query has escapes, comments, double quotes, placeholders or several statements');
    }
    for (const character of part) {
      if (character === "'" && literal) {
        if (holesOf(literal).length === 0) text += `'${literal.join('')}'`;
        else if (COMPARISON.test(text) || LIST_ITEM.test(text)) addValue(literal);
        else decline('a parameter may not be allowed where the value stands');
        literal = undefined;
      } else if (character === "'") literal = [];
      else if (literal) literal.push(character);
      else text += character;
    }
  }
  if (literal || values.length === 0) decline('the input is not a whole value of the query');
  return { text, values };
}
