import { ts } from 'ts-morph';
import { merged } from '../merged.js';
import type { Edit } from '../edits.js';
import { Exceptions } from '../program/exceptions.js';
import { wrapped } from '../program/source-file.js';
import { keyOf, methodCallOn, calledName, type Call } from '../program/syntax.js';
import { guard } from './guard.js';
import { callAround, decline, isPlainRead, isRepeatable, isSteady } from './site.js';
import { lastWord, quoted, replace, type Repair, type Site } from './site.js';
import { binderOf, type Binder } from './sql-clients.js';
import { ESCAPES_QUOTES, MAKES_LISTS } from './sql-escapes.js';
import { Style } from './style.js';
import { assertRaw, builderOf, holesOf, partsOf, type Part } from './text-parts.js';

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
  values: { parts: Part[]; name: string; place: number; isCompared: boolean }[];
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
  const field = wrapped(node).parent;
  const isField = ts.isPropertyAssignment(field) && /^(text|sql)$/.test(keyOf(field.name));
  const given = isField ? field.parent : wrapped(node);
  const call = callAround(given);
  const [first, ...rest] = call.arguments ?? [];
  // A finding may stand at the call of a helper, which takes its values in a way of its own.
  const { file, startLine } = finding.trace?.at(-1)?.location ?? finding.location;
  const isSink = file === finding.file && startLine === finding.location.startLine;
  if (first !== given || !isSink) decline("the call is not one of the driver's own query methods");
  const binder = binderOf({ site, call, text: given, rest });
  const { runner = call } = binder;

  const { built, constant } = builderOf(source, node);
  const { text, values, numbers, mayMisfit } = bind(site, partsOf(built), binder);
  const kept = constant ?? (runner === call ? undefined : declarationAround(call));
  const holes = values.flatMap(({ parts, isCompared }) =>
    holesOf(parts).map((hole) => ({ hole, isCompared })),
  );
  for (const { hole, isCompared } of holes) {
    assertRaw(site, hole, /['\\]/, isCompared ? ESCAPES_QUOTES : MAKES_LISTS);
    if (kept && !isSteady(hole, runner) && !(isPlainRead(hole) && directlyFollows(runner, kept))) {
      decline('a value could change between the text and the call');
    }
  }
  if (mayMisfit && binder.isStrict && !handlesErrors(site, call)) {
    decline("nothing would answer the database's error for a value of the wrong type");
  }
  const style = new Style(source);
  // As strings, as they were in the text: MySQL's drivers would write an object out as SQL.
  const passed = values.map(({ parts, name, place }) => ({ name, place, code: style.text(parts) }));
  const binding =
    values.length === 0
      ? []
      : [replace(built, style.text(text)), ...binder.parameters.pass(passed)];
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
  const callback = source.valueOf(call.arguments?.at(-1) ?? call);
  if (!ts.isFunctionLike(callback) && !/^(cb|callback|done)$/.test(lastWord(callback)))
    return new Exceptions(program).isRejectionAnswered(endOfChain(call));
  const error = ts.isFunctionLike(callback) ? callback.parameters[0] : undefined;
  return error !== undefined && new Exceptions(program).isPassedErrorAnswered(error);
}

/** The call that gives the promise of a query which a builder puts together. */
function endOfChain(call: Call): Call {
  const next = methodCallOn(call);
  return next && !/^(then|catch|finally)$/.test(calledName(next)) ? endOfChain(next) : call;
}

function declarationAround(call: Call): ts.VariableDeclaration | undefined {
  const { parent } = wrapped(call);
  return ts.isVariableDeclaration(parent) ? parent : undefined;
}

/** A name for a placeholder that no other in the file has, nor gets from a fix on another line. */
function nameFor({ source }: Site, value: readonly Part[], index: number): string {
  const [hole = source.tree] = holesOf(value);
  const { line } = source.tree.getLineAndCharacterOfPosition(hole.getStart());
  const stem = `${lastWord(hole).replace(/\W/g, '') || 'value'}${line + 1}`;
  let name = index === 0 ? stem : `${stem}_${index + 1}`;
  while (source.text.includes(name)) name += '_';
  return name;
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

function bind(site: Site, parts: readonly Part[], binder: Binder): Bound {
  const { parameters, isCondition } = binder;
  const { marks = /$^/g } = parameters;
  /** How many placeholders of its own the query has had so far. */
  let place = 0;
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
    if (
      !fits ||
      !(isCondition || TAKES_PARAMETERS.test(before)) ||
      IN_GROUPING.test(before) ||
      /^\s*'/.test(rest)
    ) {
      decline('a parameter may not be allowed where the value stands');
    }
    bound.mayMisfit ||= NOT_TEXT.test(before);
    if (binder.fits?.(before) === false)
      decline('a bound string may not fit the type of its column');
    const name = nameFor(site, value, bound.values.length);
    // Sequelize knows a placeholder only between such neighbours.
    bound.text.push(
      /[\s(,=>]$/.test(before) ? '' : ' ',
      parameters.placeholder(bound.values.length, name),
      /^([\s),;]|$)/.test(rest) ? '' : ' ',
    );
    bound.values.push({ parts: merged(value), name, place, isCompared: COMPARISON.test(before) });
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
    if (/\\|''|--|\/\*|[?#"]|\$[\w$]|;\s*\S/.test(part.replace(/"\w+"/g, '').replace(marks, ''))) {
      decline('the query has escapes, comments, double quotes, placeholders or several statements');
    }
    for (const { 0: piece, index } of part.matchAll(/'|[^']+/g)) {
      if (piece !== "'") {
        const count = piece.match(marks)?.length ?? 0;
        if (literal && count > 0)
          decline('a string of the query holds what looks like a placeholder');
        place += count;
        (literal ?? bound.text).push(piece);
      } else if (literal === undefined) literal = [];
      else {
        close(literal, part.slice(index + 1));
        literal = undefined;
      }
    }
  }
  if (literal || bound.values.length + bound.numbers.length === 0) {
    decline('the input is not a whole value of the query');
  }
  if (place !== (parameters.count ?? place))
    decline('the query has more or fewer parameters than placeholders');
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
  const isCompared = NUMERIC.test(lastWord(hole)) && /[=<>]\s*$/.test(before);
  const isCount = /\bOFFSET\s+$/i.test(before) || /\bLIMIT\s+(\d+\s*,\s*)?$/i.test(before);
  if (!isAlone || !(isCompared || isCount) || !isRepeatable(site, hole)) {
    decline(`${quoted(hole)} may be a name or a piece of SQL, not a value`);
  }
  assertRaw(site, hole, /[^\d.]/);
  return true;
}
