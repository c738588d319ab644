import { isExit, methodCall, pathOf, search, writes } from '../javascript/patterns/shapes.js';
import type { Walk } from '../javascript/patterns/walk.js';
import { ts } from '../javascript/typescript.js';
import type { SyntaxRule } from './rule.js';

const RESPONSE = /^(?:res|resp|response|reply)$/;
const CALLBACK = /^(?:cb|callback|done|next)$/;
const ERROR = /^(?:e|er|err|error)$|Err(?:or)?$/;
const SENDING: readonly string[] = [
  'send',
  'json',
  'jsonp',
  'sendStatus',
  'sendFile',
  'redirect',
  'render',
  'end',
];

export const doubleReply: SyntaxRule = {
  id: 'double-reply',
  title: 'Branch answers and falls through',
  description:
    'A branch sends a response, or passes an error to a callback, and then runs on into a ' +
    'second answer.',
  help: 'Return after the first answer.',
  severity: 'Medium',
  category: 'error-handling',
  cwe: 'CWE-705',
  limits:
    'It knows responses and callbacks by their usual parameter names, and both answers must ' +
    'be in one block.',
  example: {
    buggy: `export function show(req, res) {
  if (!req.user) res.sendStatus(401);
  res.json({ ok: true });
}`,
    fixed: `export function show(req, res) {
  if (!req.user) return res.sendStatus(401);
  res.json({ ok: true });
}`,
  },
  tier: 'structural',
  note: 'no return follows this answer',
  javascript: { IfStatement: inJavaScript },
};

interface Reply {
  call: ts.CallExpression;
  /** The parameter that is answered. */
  to: string;
}

function replyOf(statement: ts.Statement, walk: Walk): Reply | undefined {
  const call =
    ts.isExpressionStatement(statement) || ts.isReturnStatement(statement)
      ? statement.expression
      : undefined;
  if (!call || !ts.isCallExpression(call)) return undefined;
  const method = methodCall(call);
  if (method && !SENDING.includes(method.name)) return undefined;
  let target = method?.receiver ?? call.expression;
  for (let link = methodCall(target); method && link; link = methodCall(target))
    target = link.receiver;
  if (!ts.isIdentifier(target) || !(method ? RESPONSE : CALLBACK).test(target.text))
    return undefined;
  return walk.scopes.nearest(target.text)?.kind === 'parameter'
    ? { call, to: target.text }
    : undefined;
}

function passesError({ arguments: [first] }: ts.CallExpression): boolean {
  return !!first && ERROR.test(pathOf(ts.isNewExpression(first) ? first.expression : first) ?? '');
}

function inJavaScript(node: ts.IfStatement, walk: Walk): void {
  const { thenStatement: branch, expression: test } = node;
  const last = ts.isBlock(branch) ? branch.statements.at(-1) : branch;
  const first = last && ts.isExpressionStatement(last) ? replyOf(last, walk) : undefined;
  if (!first || (CALLBACK.test(first.to) && !passesError(first.call))) return;
  for (const next of walk.following(node, walk.parent)) {
    const second = replyOf(next, walk);
    if (!second) {
      if (search(next, isExit) ?? writes(next, first.to)) return;
      continue;
    }
    // Ending a finished response does nothing.
    const isBareEnd = methodCall(second.call)?.name === 'end' && second.call.arguments.length === 0;
    if (isBareEnd || (second.to !== first.to && first.to !== 'next')) return;
    return walk.report(
      first.call,
      `This branch answers through ${walk.quote(first.to)} but does not return, so a second answer follows.`,
      `When ${walk.quote(test)} holds, ${walk.quote(first.call)} runs, and then ${walk.quote(second.call)} too`,
    );
  }
}
