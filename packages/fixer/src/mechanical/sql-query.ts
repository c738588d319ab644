import { ts } from 'ts-morph';
import type { Edit } from '../edits.js';
import { Exceptions } from '../program/exceptions.js';
import { calledName, receiverOf, type Call } from '../program/syntax.js';
import { guard } from './guard.js';
import {
  callAround,
  decline,
  insert,
  isPlainRead,
  isRepeatable,
  lastWord,
  quoted,
  replace,
} from './site.js';
import type { Repair, Site } from './site.js';
import { driverOf, type Driver } from './sql-drivers.js';
import { Style } from './style.js';
import { assertRaw, builderOf, holesOf, merged, partsOf, type Part } from './text-parts.js';

const TAKES_PARAMETERS = /^\s*(SELECT\b[^]*\bFROM|INSERT|UPDATE|DELETE|REPLACE|WITH)\b/i;
const COMPARISON = /([\w"`)\]']\s*(=|<>|!=|<=?|>=?)|\bI?LIKE)\s*$/i;
const IN_ROW = /\bVALUES\s*\(([^()]*,)?\s*$/i;
const IN_LIST = /\bIN\s*\(([^()]*,)?\s*$/i;
const IN_GROUPING = /\b(GROUP|ORDER) BY\b(?![^]*\bHAVING\b)/i;
const NUMERIC = /^(id|count|age|year|price|amount|quantity|number)$/;
const NOT_TEXT =
  /(\b|_)(id|uuid|count|age|year|price|amount|quantity|date|time|at)"?\s*[=<>!]+\s*$|[a-z]Id"\s*=\s*$/i;

interface Bound {
  /** With a placeholder for each value. */
  text: Part[];
  values: Part[][];
  /** The input that stands without quotes, and stays in the text. */
  numbers: ts.Node[];
  /** Whether a value is compared with a column that seems to hold no text. */
  mayMisfit: boolean;
}

/**
 * Each quoted value of a query becomes a bound parameter. An unquoted one is checked to be a number
 * instead: bound, `1.5`, `null` and `true` would each mean something else to some database.
 */
export function fixSqlQuery(site: Site): Repair {
  const { finding, source, node } = site;
  const call = callAround(node);
  const [argument, second, ...more] = call.arguments ?? [];
  const connection = receiverOf(call);
  // A finding may stand at the call of a helper, which takes its values in a way of its own.
  const { file, startLine } = finding.trace?.at(-1)?.location ?? finding.location;
  const isSink = file === finding.file && startLine === finding.location.startLine;
  const driver = connection && isSink && driverOf(site, connection);
  if (!argument || !driver || !driver.methods.test(calledName(call))) {
    decline("the call is not one of the driver's own query methods");
  }
  const isCallback = (one: ts.Node): boolean =>
    ts.isFunctionLike(source.valueOf(one)) || /^(cb|callback|done)$/.test(lastWord(one));
  if (more.length > 0 || (second && !isCallback(second)))
    decline('the query has other arguments already');

  const { built, constant } = builderOf(source, argument);
  const { text, values, numbers, mayMisfit } = bind(site, partsOf(built), driver);
  for (const hole of holesOf(values.flat())) {
    assertRaw(site, hole, /['\\]/);
    if (constant && !(isPlainRead(hole) && directlyFollows(call, constant))) {
      decline('a value could change between the text and the call');
    }
  }
  if (mayMisfit && driver.isStrict && !handlesErrors(site, call)) {
    decline("nothing would answer the database's error for a value of the wrong type");
  }
  const style = new Style(source);
  // As strings, as they were in the text: MySQL's drivers would write an object out as SQL.
  const list = values.map((value) => style.text(value)).join(', ');
  const binding =
    values.length === 0
      ? []
      : [replace(built, style.text(text)), insert(argument.end, `, [${list}]`)];
  const passes = `Passes ${values.length === 1 ? 'the value as a bound parameter' : `${values.length} values as bound parameters`}`;
  const refuses = 'efuses an unquoted value that is no number.';
  return {
    edits: [...numberGuard(site, style, built, numbers), ...binding],
    summary:
      numbers.length === 0
        ? `${passes}.`
        : values.length === 0
          ? `R${refuses}`
          : `${passes}, and r${refuses}`,
  };
}

function numberGuard(site: Site, style: Style, at: ts.Node, numbers: readonly ts.Node[]): Edit[] {
  if (numbers.length === 0) return [];
  const helper = style.helper('isSqlNumber', at, isSqlNumber);
  const test = numbers.map((hole) => `!${helper.name}(${hole.getText()})`).join(' || ');
  return [...guard(site, { at, test, message: 'The value is no number' }), ...helper.edits];
}

function isSqlNumber(name: string): string {
  return `function ${name}(value«: unknown»)«: boolean» {
  return /^([-+]?(\\d+(\\.\\d*)?|\\.\\d+)(e[-+]?\\d+)?|null|true|false)$/i.test(String(value));
}`;
}

function handlesErrors({ program, source }: Site, call: Call): boolean {
  const given = call.arguments?.[1];
  if (given === undefined) return new Exceptions(program).isRejectionAnswered(call);
  const callback = source.valueOf(given);
  const error = ts.isFunctionLike(callback) ? callback.parameters[0] : undefined;
  return error !== undefined && new Exceptions(program).isPassedErrorAnswered(error);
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

function bind(site: Site, parts: readonly Part[], driver: Driver): Bound {
  const bound: Bound = { text: [], values: [], numbers: [], mayMisfit: false };
  const soFar = (): string =>
    bound.text.map((part) => (typeof part === 'string' ? part : '0')).join('');
  /** The string literal that is open. */
  let literal: Part[] | undefined;
  const close = (value: Part[], rest: string): void => {
    if (holesOf(value).length === 0) return void bound.text.push(`'${value.join('')}'`);
    const before = soFar();
    if (IN_LIST.test(before) && /\(\s*$/.test(before) && !/^\s*,/.test(rest)) {
      decline('the value may be a whole list');
    }
    const fits = [COMPARISON, IN_ROW, IN_LIST].some((place) => place.test(before));
    // A column that is grouped by must be written as it was selected, and `'a' 'b'` is one string.
    if (!fits || !TAKES_PARAMETERS.test(before) || IN_GROUPING.test(before) || /^\s*'/.test(rest)) {
      decline('a parameter may not be allowed where the value stands');
    }
    bound.mayMisfit ||= NOT_TEXT.test(before);
    bound.text.push(
      driver.placeholder(bound.values.push(merged(value))),
      /^\w/.test(rest) ? ' ' : '',
    );
  };
  for (const [at, part] of parts.entries()) {
    if (typeof part !== 'string') {
      if (literal) literal.push(part);
      else {
        if (isNumberInput(site, part, soFar(), parts[at + 1] ?? ' ')) bound.numbers.push(part);
        bound.text.push(part);
      }
      continue;
    }
    if (/\\|''|--|\/\*|[?#"]|\$[\w$]|;\s*\S/.test(part.replace(/"\w+"/g, ''))) {
      decline('the query has escapes, comments, double quotes, placeholders or several statements');
    }
    for (const { 0: piece, index } of part.matchAll(/'|[^']+/g)) {
      if (piece !== "'") (literal ?? bound.text).push(piece);
      else if (literal === undefined) literal = [];
      else {
        close(literal, part.slice(index + 1));
        literal = undefined;
      }
    }
  }
  if (literal || bound.values.length + bound.numbers.length === 0) {
    decline('the input is not a whole value of the query');
  }
  return { ...bound, text: merged(bound.text) };
}

/** Whether an unquoted value is input that must be a number. A fixed name or a number needs nothing. */
function isNumberInput(site: Site, hole: ts.Node, before: string, next: Part): boolean {
  const origins = site.originsOf(hole);
  const isFixed = origins.every(
    ({ kind, text }) => kind === 'scalar' || /^[\w.]+$/.test(text ?? ''),
  );
  if (isFixed && origins.length > 0) return false;
  const isAlone = typeof next === 'string' && /^[\s),;]/.test(next);
  if (
    !isAlone ||
    !NUMERIC.test(lastWord(hole)) ||
    !/[=<>]\s*$/.test(before) ||
    !isRepeatable(site, hole)
  ) {
    decline(`${quoted(hole)} may be a name or a piece of SQL, not a value`);
  }
  assertRaw(site, hole, /[^\d.]/);
  return true;
}
