import { ts } from 'ts-morph';
import { librariesOf } from './origins.js';
import type { Program } from './program.js';
import { sourceOf } from './source-file.js';
import {
  callTaking,
  calledName,
  encloses,
  fieldOf,
  functionAround,
  isAccess,
  methodCallOn,
  receiverOf,
} from './syntax.js';

export interface Framework {
  name: 'express' | 'fastify' | 'koa' | 'hono' | 'http';
  /** What it turns into an error response, when a handler fails. */
  catches: 'nothing' | 'exceptions' | 'rejections-too';
}

const FRAMEWORKS: readonly (Framework & { packages: RegExp })[] = [
  { name: 'express', packages: /^express$/, catches: 'exceptions' },
  { name: 'fastify', packages: /^fastify$/, catches: 'rejections-too' },
  { name: 'koa', packages: /^(koa|koa-router|@koa\/router)$/, catches: 'rejections-too' },
  { name: 'hono', packages: /^hono$/, catches: 'rejections-too' },
  { name: 'http', packages: /^https?$/, catches: 'nothing' },
];
const ROUTE = /^(get|post|put|patch|delete|all|use|createServer)$/;
/** These members of a response leave it unsent. */
const PREPARES =
  /^(set|setHeader|header|append|type|contentType|status|statusCode|code|cookie|clearCookie|attachment|vary|locals|get|getHeader|headersSent)$/;

/** The framework that gets `argument` as the handler of a route. */
export function frameworkTaking(program: Program, argument: ts.Node): Framework | undefined {
  const call = callTaking(argument);
  if (call === undefined || !ROUTE.test(calledName(call))) return undefined;
  const { path } = sourceOf(call);
  const libraries = librariesOf(program, receiverOf(call) ?? call.expression);
  // A router that a function is given, and whose caller is out of sight.
  const hasPath = /^['"`]\//.test(call.arguments?.[0]?.getText() ?? '');
  const found =
    libraries.length > 0
      ? only(libraries)
      : hasPath
        ? frameworkOfPackage(program, path)
        : undefined;
  if (found?.name === 'http' && calledName(call) !== 'createServer') return undefined;
  if (found?.name !== 'express') return found;
  const range = program.dependencies(path, (name) => name === 'express').get('express') ?? '';
  return /^[\^~=v]?5(\.[\w.*-]+)?$/.test(range) ? { ...found, catches: 'rejections-too' } : found;
}

/** The one framework that the file's package depends on. */
export function frameworkOfPackage(program: Program, path: string): Framework | undefined {
  return only([...program.dependencies(path, (name) => only([name]) !== undefined).keys()]);
}

function only(libraries: readonly string[]): Framework | undefined {
  const [first, second] = FRAMEWORKS.filter(({ packages }) =>
    libraries.some((name) => packages.test(name)),
  );
  return second ? undefined : first;
}

/** The response of the nearest function around `node` that takes one, after its request. */
export function responseAt(node: ts.Node): ts.ParameterDeclaration | undefined {
  const fn = functionAround(node);
  const [request, response] = fn?.parameters ?? [];
  const takesOne =
    /^_?req(uest)?$/.test(request?.name.getText() ?? '') &&
    /^(res|resp|response|reply)$/.test(response?.name.getText() ?? '');
  return fn && (takesOne ? response : responseAt(fn));
}

/** The uses of a response, and of `next` beside it, that may answer the request. */
export function answersOf(response: ts.ParameterDeclaration): ts.Identifier[] {
  const sends = (node: ts.Node): boolean => {
    const { parent } = node;
    if (ts.isExpressionStatement(parent)) return false;
    if (!isAccess(parent) || !PREPARES.test(fieldOf(parent))) return true;
    const call = methodCallOn(node);
    // A length that is set would hold for the refusal too.
    return (
      call !== undefined &&
      (/content-length/i.test(call.getText()) || (!/^get/.test(calledName(call)) && sends(call)))
    );
  };
  const source = sourceOf(response);
  const next = response.parent.parameters[2];
  return [...source.usesOf(response).filter(sends), ...(next ? source.usesOf(next) : [])];
}

/** Whether `use` is on a branch that never comes to `at`. */
export function isOnOtherBranch(use: ts.Node, at: ts.Node): boolean {
  const exits = (node: ts.Node | undefined): boolean =>
    node !== undefined &&
    (ts.isReturnStatement(node) ||
      ts.isThrowStatement(node) ||
      ((ts.isBlock(node) || ts.isCaseClause(node)) && exits(node.statements.at(-1))));
  for (let node = use; !encloses(node, at); node = node.parent) {
    const { parent } = node;
    const isArm =
      ts.isIfStatement(parent) &&
      node !== parent.expression &&
      encloses(parent, at) &&
      !encloses(parent.expression, at);
    if (isArm || (exits(node) && encloses(functionAround(node) ?? node, at))) return true;
  }
  return false;
}

/** Whether the request may have been answered when `at` runs, or will be by something that has begun. */
export function mayBeAnswered(at: ts.Node): boolean {
  const response = responseAt(at);
  if (response === undefined) return false;
  const loop = ts.findAncestor(at, (one) =>
    one === response.parent ? 'quit' : ts.isIterationStatement(one, false),
  );
  const isFinal = (use: ts.Node): boolean =>
    ts.findAncestor(
      use,
      (one) =>
        ts.isTryStatement(one.parent ?? one) &&
        (one.parent as ts.TryStatement).finallyBlock === one,
    ) !== undefined;
  // In `res.send(load(name))`, the sending comes last.
  const awaitsIt = (use: ts.Node): boolean => {
    const call = methodCallOn(use);
    return call !== undefined && (encloses(call, at) || awaitsIt(call));
  };
  return answersOf(response).some((use) => {
    const isEarlier = use.end <= at.getStart() && !awaitsIt(use);
    return (
      isFinal(use) || ((isEarlier || (loop && encloses(loop, use))) && !isOnOtherBranch(use, at))
    );
  });
}

/** Whether leaving at `at` would skip giving back a connection or a lock, for which others then wait. */
export function skipsRelease(at: ts.Node): boolean {
  const fn = functionAround(at);
  if (fn === undefined) return false;
  const source = sourceOf(at);
  const words = [...source.all(ts.isIdentifier, fn), ...source.all(ts.isStringLiteralLike, fn)];
  const finals = source
    .all(ts.isTryStatement, fn)
    .flatMap(({ finallyBlock }) => finallyBlock ?? []);
  return words.some(
    (word) =>
      word.pos >= at.pos &&
      /^(release|unlock|commit|rollback)$/i.test(word.text) &&
      !finals.some((block) => encloses(block, word)),
  );
}
