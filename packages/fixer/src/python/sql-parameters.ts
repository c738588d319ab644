import type { Edit } from '../edits.js';
import type { Builder } from './program/builders.js';
import { REQUEST } from './program/library-calls.js';
import { fixedText, isHole } from './program/literals.js';
import { isInput } from './program/origins.js';
import { functionOf, isRouted } from './program/parameters.js';
import { bindingsOf, parameterOf, valueOf } from './program/scopes.js';
import { bare, statementOf, type Node } from './program/syntax.js';
import { decline, insert, replace, type Site } from './site.js';
import type { Driver } from './sql-drivers.js';
import type { Value } from './sql-text.js';
import { lineEnd } from './writing/imports.js';
import { codeOf, writeText } from './writing/strings.js';
import { indentOf } from './writing/writer.js';

/** An argument of the query. It has a name where the placeholders do. */
export interface Parameter {
  code: string;
  name?: string | undefined;
}

/** Where a query's parameters go: after an argument, in place of one, or into `bindparams`. */
export interface Binding {
  driver: Driver;
  call: Node;
  given?: Node | undefined;
  isChained?: true;
  /** Whether the driver fills the text in even when the call has no parameters. */
  isFilledIn?: boolean;
}

const TEXT_FIELD = /\brequest\.(args|form|values|GET|POST|query|query_params)\[[^\]]*\]$/;

/** As a string, as it was in the text: MySQL finds that `0` equals every password. */
export function valueCode(site: Site, { parts }: Value): string {
  const { writer } = site;
  const [only] = parts;
  const written = (): string => writeText(parts, undefined, writer.quote);
  if (parts.length > 1 || !isHole(only) || only.format !== '') return written();
  const { node, by } = only;
  if (
    TEXT_FIELD.test(valueOf(node).text) ||
    (writer.framework === 'fastapi' && isTextParameter(node))
  ) {
    return codeOf(node);
  }
  // `str` gives the name of an enum's member, where `+` and an f-string may give its value.
  const origins = site.originsOf(node);
  if (by === '+' && !origins.some(isInput)) return codeOf(node);
  const isSimple = origins.every(
    (one) => /^(text|plain)$/.test(one.kind) || (isInput(one) && REQUEST.test(one.node.text)),
  );
  return by === 'f-string' && !isSimple
    ? written()
    : `${writer.builtIn('str', node)}(${codeOf(node)})`;
}

function isTextParameter(node: Node): boolean {
  const [binding, other] = node.is('identifier') ? bindingsOf(node.text, node) : [];
  const parameter = binding && !other ? parameterOf(binding) : undefined;
  const fn = parameter && functionOf(parameter);
  return fn !== undefined && isRouted(fn) && /^\w+: *str$/.test(parameter?.text ?? '');
}

/** The parameters that the call has already. */
export function givenParameters(given: Node | undefined): Parameter[] {
  if (!given) return [];
  const list = bare(given);
  const parameters = list.children.map((one): Parameter | undefined => {
    if (list.is('tuple', 'list')) return one.is('list_splat') ? undefined : { code: one.text };
    const [name, value] = [fixedText(one.field('key')), one.field('value')];
    return name !== undefined && /^\w+$/.test(name) && value
      ? { name, code: value.text }
      : undefined;
  });
  return list.is('tuple', 'list', 'dictionary') && parameters.every((one) => one !== undefined)
    ? parameters
    : decline('the query has parameters that are not written out at the call');
}

/** The edits that hand each builder's parameters to the call. */
export function passParameters(
  site: Site,
  binding: Binding,
  built: readonly [Builder, Parameter[]][],
  isNamed: boolean,
): Edit[] {
  const { writer } = site;
  const { call, given, isChained } = binding;
  const listed = (parameters: readonly Parameter[]): string =>
    isNamed
      ? `{${parameters.map(({ name, code }) => `${writer.quote}${name}${writer.quote}: ${code}`).join(', ')}}`
      : `[${parameters.map(({ code }) => code).join(', ')}]`;
  const hand = (code: string, keywords: string = `**${code}`): Edit => {
    if (isChained) return insert(call.end, `.bindparams(${keywords})`);
    return given
      ? replace(given, code)
      : insert(call.field('arguments')?.children[0]?.end ?? call.end, `, ${code}`);
  };
  const [[first, parameters] = [], second] = built;
  if (first && parameters && !second && isRightBefore(first, call)) {
    return [
      hand(listed(parameters), parameters.map(({ name, code }) => `${name}=${code}`).join(', ')),
    ];
  }
  if (given) decline('the query has parameters, and is built apart from the call');
  // The values are taken where the text took them, since they may change before the call.
  const variable =
    built.length > 1 || first?.binding
      ? writer.localName(`${first?.binding?.text}_params`, call)
      : '';
  const kept = built.flatMap(([{ node, appends }, own]) => {
    if (appends && own.length === 0) return [];
    const statement = statementOf(node);
    const indent = indentOf(statement);
    const isAlone = /^\s*(#.*)?$/.test(node.file.text.slice(statement.end, lineEnd(statement)));
    if (indent === undefined || !isAlone) decline('the query shares its line with other code');
    const line = !appends
      ? `${variable} = ${listed(own)}`
      : isNamed
        ? `${variable}.update(${listed(own)})`
        : `${variable} += ${listed(own)}`;
    return insert(lineEnd(statement), `\n${indent}${line}`);
  });
  return [...kept, hand(variable)];
}

/** Whether the values can be worked out at the call, with nothing in between that could change them. */
function isRightBefore({ node, binding }: Builder, call: Node): boolean {
  const [building, using] = [statementOf(node), statementOf(call)];
  if (!binding) return building === using;
  const siblings = building.parent?.children ?? [];
  const isFirst = using
    .all('call')
    .every((one) => one.holds(call) || one.start > call.start || call.holds(one));
  return (
    siblings[siblings.indexOf(building) + 1] === using &&
    isFirst &&
    !using.is('while_statement') &&
    !call.above('lambda')
  );
}
