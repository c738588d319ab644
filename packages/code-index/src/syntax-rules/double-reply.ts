import { mayReply, replyOf as goReplyOf } from '../go/replies.js';
import * as go from '../go/shapes.js';
import { lastName, statementsOf, type Syntax } from '../go/syntax.js';
import { isExit, methodCall, pathOf, search, writes } from '../javascript/patterns/shapes.js';
import type { Walk } from '../javascript/patterns/walk.js';
import { ts } from '../javascript/typescript.js';
import { quoteCode as quote } from '../quote-code.js';
import { goForm, type Found, type SyntaxRule } from './rule.js';

const MAX_FOLLOWING = 40;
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
    'be in one block. In Go it goes by the types of the parameters, the first answer must be an ' +
    'error, and a helper that sends one is known by its name.',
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
  alsoFor: {
    go: goForm(
      'Return after the answer. Neither http.Error nor the Abort of a context ends a handler.',
      `import "net/http"

func Show(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet {
		http.Error(w, "only GET", http.StatusMethodNotAllowed)
	}
	w.Write([]byte("ok"))
}`,
      'Allowed)',
      'Allowed)\n\t\treturn',
    ),
  },
  tier: 'structural',
  note: 'no return follows this answer',
  javascript: { IfStatement: inJavaScript },
  go: { if_statement: inGo },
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

/** The statements that run after a branch of an `if`, as far as its function or its loop goes. */
function runningAfter(node: Syntax): Syntax[] {
  const statements: Syntax[] = [];
  for (const at of [node, ...go.around(node)]) {
    if (go.isFunction(at) || at.type === 'for_statement') break;
    if (at.parent?.type !== 'statement_list') continue;
    const later = go.after(at);
    statements.push(...later);
    if (later.at(-1)?.next) break;
  }
  return statements.slice(0, MAX_FOLLOWING);
}

/** The call with which a branch refuses the request, when it then runs on. */
function refusalIn(branch: Syntax, names: go.Names): { at: Syntax; to: string } | undefined {
  const statements = statementsOf(branch);
  if (!go.callIn(statements.at(-1)) || statements.some(go.isExit)) return undefined;
  // An assignment may tell the later code to keep quiet.
  if (statements.some(({ type }) => type === 'assignment_statement')) return undefined;
  const calls = statements.map(go.callIn);
  const replies = calls.slice(calls.lastIndexOf(undefined) + 1).flatMap((at) => {
    const reply = at && goReplyOf(at, names);
    return reply ? { at, ...reply } : [];
  });
  const refusal = replies.find(({ refuses }) => refuses);
  // A status alone is often followed by its body.
  return refusal === replies.at(-1) && lastName(refusal?.at) === 'WriteHeader'
    ? undefined
    : refusal;
}

function inGo(node: Syntax, names: go.Names): Found<Syntax> | undefined {
  if (!mayReply(names)) return undefined;
  return (
    fallsThrough(node, node.field('consequence'), names) ??
    fallsThrough(node, node.field('alternative'), names)
  );
}

function fallsThrough(
  node: Syntax,
  branch: Syntax | undefined,
  names: go.Names,
): Found<Syntax> | undefined {
  const refusal = branch && refusalIn(branch, names);
  const test = refusal && node.field('condition');
  if (!branch || !refusal || !test) return undefined;
  const { at, to } = refusal;
  const outcome = branch.role === 'consequence' ? 'holds' : 'fails';
  const testsAgain = (inner: Syntax): boolean =>
    /^(?:IsAborted|Written|Committed|Errors)$/.test(lastName(inner));
  for (const next of runningAfter(node)) {
    const isReturn = next.type === 'return_statement';
    const call = isReturn ? next.parts[0]?.parts[0] : (go.callIn(next) ?? next.list('right')[0]);
    const second = (call && go.within(call))?.find(
      (inner) => inner.type === 'call_expression' && goReplyOf(inner, names)?.to === to,
    );
    if (second) {
      return {
        at,
        claim: `This branch answers through ${quote(to)} with an error but does not return, so the handler goes on.`,
        trigger: `When ${quote(test.text)} ${outcome}, ${quote(at.text)} runs, and then the code up to ${quote(second.text)} too`,
      };
    }
    const condition = next.field('condition');
    const isSame = condition?.text === test.text && !go.mayHold(next.previous, go.isWritten);
    if (go.isExit(next) || isSame || go.mayHold(condition, testsAgain)) return undefined;
  }
  return undefined;
}
