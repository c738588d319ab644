import { ts } from 'ts-morph';
import type { Edit } from '../edits.js';
import { definitionOf } from '../program/definitions.js';
import { callersOf } from '../program/destinations.js';
import { Exceptions, failsAlready } from '../program/exceptions.js';
import {
  answersOf,
  frameworkOfPackage,
  frameworkTaking,
  isOnOtherBranch,
} from '../program/handlers.js';
import { mayBeAnswered, responseAt, skipsRelease } from '../program/handlers.js';
import type { Program } from '../program/program.js';
import { sourceOf } from '../program/source-file.js';
import {
  callTaking,
  calledName,
  encloses,
  fieldOf,
  functionAround,
  hasOperator,
  isAccess,
  methodCallOn,
  resultsOf,
  type Call,
} from '../program/syntax.js';
import { decline, insert, lastWord, type Site } from './site.js';
import { Style } from './style.js';

const LONGEST_TEST = 90;
const MOST_CALLERS = 5;
const ONLY_EXPRESS = /^(sendStatus|sendFile|download)$/;
const ON_NODES_RESPONSE = /^(end|write|writeHead|json|render)$/;

export interface Guard {
  /** The code that must not run with a bad value. */
  at: ts.Node;
  /** Code that is true for a bad value, or several of which one is. */
  test: string | readonly string[];
  /** What is wrong then. */
  message: string;
  /** A statement that the test needs before it. */
  setUp?: string | undefined;
  /** Whether `at` only declares the value, so that the test comes after it. */
  after?: boolean;
  /** Where the value is given to a call, which may fail for a bad value already. */
  uses?: readonly ts.Node[];
}

/**
 * A statement that refuses the request: by a 400 of its own where it has the response, or else by
 * an exception, if every caller turns that into an answer. Anywhere else, the fix is declined.
 */
export function guard(
  { program, source }: Site,
  { at, test, message, setUp, after, uses = [] }: Guard,
): Edit[] {
  const style = new Style(source);
  const place = statementOf(at, after ?? false);
  const error = `Object.assign(new Error('${message}'), { status: 400 })`;
  const refusal =
    (answerAt(program, at) ?? failUpload(at, error))?.map((line) => style.code(line)) ??
    (new Exceptions(program, failsAlready(at, uses)).isAnswered(at)
      ? [style.code(`throw ${error};`)]
      : decline(
          'it is not certain that a refusal would be answered, and not end the process or hang the request',
        ));
  const tests = [...new Set([test].flat())];
  const isLong = tests.length > 1 && tests.join(' || ').length > LONGEST_TEST;
  const lines = [
    ...(setUp ? [setUp] : []),
    ...(isLong
      ? [
          'if (',
          ...tests.map((one, at) => style.indent + one + (at < tests.length - 1 ? ' ||' : '')),
          ') {',
        ]
      : [`if (${tests.join(' || ')}) {`]),
    ...refusal.map((line) => style.indent + line),
    '}',
  ];
  return placed(style, place, lines, after ?? false);
}

/** The statement, or the body of an arrow, that always runs `at` and does nothing else first. */
function statementOf(at: ts.Node, after: boolean): ts.Node {
  for (let node = at; ; node = node.parent) {
    const { parent } = node;
    const isLoop = ts.isIterationStatement(node, false) || ts.isLabeledStatement(parent);
    const isBranch =
      (ts.isConditionalExpression(parent) && parent.condition !== node) ||
      (hasOperator(parent, /^(&&|\|\||\?\?|,)=?$/) && parent.right === node) ||
      (ts.isCallChain(parent) && parent.expression !== node);
    const isAmongOthers =
      ts.isVariableDeclarationList(parent) && parent.declarations.at(after ? -1 : 0) !== node;
    const isDefault =
      ts.isParameter(node) ||
      ts.isBindingElement(node) ||
      ts.isClassElement(node) ||
      ts.isCaseClause(node);
    if (isLoop || isBranch || isAmongOthers || isDefault)
      decline('no guard fits before the value is used');
    if (ts.isStatement(node) || ts.isArrowFunction(parent)) return node;
  }
}

function placed(style: Style, node: ts.Node, lines: readonly string[], after: boolean): Edit[] {
  const { newline, indent } = style;
  const { text } = sourceOf(node);
  const { parent } = node;
  const at = (margin: string): string => lines.map((line) => newline + margin + line).join('');
  const margin = style.indentOf(node);
  const startsLine = text.slice(node.pos, node.getStart()).includes('\n');
  if (ts.isBlock(parent) || ts.isCaseOrDefaultClause(parent) || ts.isSourceFile(parent)) {
    const inner = startsLine ? margin : margin + indent;
    const end = style.lineEnd(after ? node.end : node.pos);
    return [
      insert(
        end,
        at(inner) + (/[\r\n]/.test(text.charAt(end)) ? '' : newline + inner.slice(0, -1)),
      ),
    ];
  }
  if (after) decline('no guard fits before the value is used');
  // The braces replace their neighbours, so that two fixes that both need them collide.
  const outer = style.indentOf(parent);
  const gap = text.slice(node.pos, node.getStart());
  if (gap.trim() !== '') decline('a comment stands where the guard would');
  const [open, close] = ts.isArrowFunction(parent) ? ['return ', style.code(';')] : ['', ''];
  return [
    {
      start: node.pos - 1,
      end: node.getStart(),
      text: `${text.charAt(node.pos - 1)} {${at(outer + indent)}${newline}${outer}${indent}${open}`,
    },
    {
      start: node.end - 1,
      end: node.end,
      text: `${text.charAt(node.end - 1)}${close}${newline}${outer}}`,
    },
  ];
}

/** The statements that answer with a 400 and leave, if nothing else would answer too. */
function answerAt(program: Program, at: ts.Node): string[] | undefined {
  const [response, owner] = [responseAt(at), functionAround(at)];
  if (!response || !owner || mayBeAnswered(at) || skipsRelease(at)) return undefined;
  const name = response.name.getText();
  if (sourceOf(at).lookUp(name, at) !== response || !hasLastWord(program, owner, response))
    return undefined;
  const kind = kindOf(program, response);
  if (kind === undefined) return undefined;
  const [last, ...first] =
    kind === 'express'
      ? [`${name}.sendStatus(400);`]
      : [`${name}.end();`, `${name}.statusCode = 400;`];
  // TypeScript wants a value from every return, or from none.
  const givesValue = resultsOf(owner).length > 0 || !sourceOf(at).typed;
  return givesValue ? [...first, `return ${last}`] : [...first, last, 'return;'];
}

/** Multer gives an error of its storage's callbacks to the request's error handler. */
function failUpload(at: ts.Node, error: string): string[] | undefined {
  const fn = functionAround(at);
  const member = fn && ts.isPropertyAssignment(fn.parent) ? fn.parent : fn;
  const storage =
    member && ts.isObjectLiteralExpression(member.parent) && callTaking(member.parent);
  const callback = fn?.parameters[2]?.name.getText();
  if (!storage || !callback || sourceOf(at).originOf(storage.expression) !== 'multer.diskStorage')
    return undefined;
  return [`return ${callback}(${error}«, ''»);`];
}

/** Whether the response is known to be Express's, or at least Node's own. */
function kindOf(
  program: Program,
  response: ts.ParameterDeclaration,
): 'express' | 'http' | undefined {
  const source = sourceOf(response);
  const takers = callersOf(program, response.parent).handed.flatMap(
    (one) => frameworkTaking(program, one)?.name ?? [],
  );
  if (takers.some((name) => name !== 'express' && name !== 'http')) return undefined;
  if (takers.length > 0) return takers.includes('http') ? 'http' : 'express';
  const membersAfter = (node: ts.Node): string[] => {
    const call = methodCallOn(node);
    const more = call && calledName(call) === 'status' ? membersAfter(call) : [];
    return isAccess(node.parent) ? [fieldOf(node.parent), ...more] : [];
  };
  const members = source.usesOf(response).flatMap(membersAfter);
  const packaged = frameworkOfPackage(program, source.path)?.name;
  const uses = (names: RegExp): boolean => members.some((name) => names.test(name));
  if (packaged === 'fastify') return undefined;
  if (uses(ONLY_EXPRESS) || (packaged === 'express' && uses(/^(send|json|status|render)$/)))
    return 'express';
  return uses(ON_NODES_RESPONSE) ? 'http' : undefined;
}

/** Whether nothing answers the request, or waits for more, once `fn` has returned early. */
function hasLastWord(
  program: Program,
  fn: ts.SignatureDeclaration,
  response: ts.ParameterDeclaration,
  depth: number = 0,
): boolean {
  const answersBeside = (node: ts.Node, of: ts.ParameterDeclaration): boolean =>
    answersOf(of).some(
      (use) => !encloses(node, use) && !isOnOtherBranch(use, node) && !isForErrors(use, node),
    );
  if (fn !== response.parent) {
    const outer = functionAround(fn);
    const isAwaited = /\b(resolve|done|cb|callback)\b/.test(fn.getText());
    return (
      outer !== undefined &&
      runsOnce(fn) &&
      !isAwaited &&
      !answersBeside(fn, response) &&
      hasLastWord(program, outer, response, depth)
    );
  }
  const { calls, handed } = callersOf(program, fn);
  // A method that is found by its name alone has calls that are really another's.
  const mayGiveResponse = (call: Call): boolean =>
    definitionOf(program, call.expression) === fn ||
    (call.arguments ?? []).some(
      (one) => ts.isSpreadElement(one) || /^(res|resp|response|reply)$/.test(lastWord(one)),
    );
  const isRepeated = (node: ts.Node): boolean =>
    ts.findAncestor(node, (one) =>
      ts.isFunctionLike(one) ? 'quit' : ts.isIterationStatement(one, false),
    ) !== undefined;
  return (
    handed.every((one) => calledName(callTaking(one) as ts.CallExpression) !== 'promisify') &&
    calls.filter(mayGiveResponse).every((call) => {
      const [own, caller] = [responseAt(call), functionAround(call)];
      // A wrapper that passes its arguments on without naming them cannot answer.
      if (own === undefined || caller === undefined)
        return call.arguments?.some(ts.isSpreadElement);
      return (
        depth < MOST_CALLERS &&
        !isRepeated(call) &&
        !skipsRelease(call) &&
        !answersBeside(call, own) &&
        hasLastWord(program, caller, own, depth + 1)
      );
    })
  );
}

/** Whether `use` runs only when something fails. */
function isForErrors(use: ts.Node, at: ts.Node): boolean {
  const handler = ts.findAncestor(use, (node) => {
    if (encloses(node, at)) return 'quit';
    const call = callTaking(node);
    return (
      ts.isCatchClause(node) ||
      (call !== undefined &&
        (calledName(call) === 'catch' || /^['"]error/.test(call.arguments?.[0]?.getText() ?? '')))
    );
  });
  return handler !== undefined;
}

/** A callback that is the rest of its request: one of a timer, of a last event, or in Node's style. */
function runsOnce(fn: ts.SignatureDeclaration): boolean {
  const call = callTaking(fn);
  if (call === undefined) return false;
  const name = calledName(call);
  if (/^(setTimeout|setImmediate|nextTick|once)$/.test(name)) return true;
  if (name === 'on') return /^.(end|finish|close).$/.test(call.arguments?.[0]?.getText() ?? '');
  if (name === 'then') return !isContinued(call);
  return (
    /^_?e(rr(or)?)?$/.test(fn.parameters[0]?.name.getText() ?? '') &&
    !/each|^(map|filter|watch)/i.test(name) &&
    name !== 'addEventListener'
  );
}

/** A later `then` would go on without its value. */
function isContinued(call: ts.Node): boolean {
  const next = methodCallOn(call);
  return next !== undefined && (calledName(next) === 'then' || isContinued(next));
}
