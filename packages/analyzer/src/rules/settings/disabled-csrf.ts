import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { nodesIn } from '../../program/structure.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { RuleContext } from '../../rule-context.js';
import type { Rule } from '../rule.js';
import { deployedSettings, isForDevelopers } from '../shared/deployment.js';
import { isLiteral } from '../shared/library-facts.js';
import { givenAs } from '../shared/sinks.js';

const SESSION = /^(?:session|current_user)$/;
const OWN_DEFENCE = /csrf|xsrf|signature|compare_digest|^(?:HTTP_)?(?:authorization|origin)$/i;
const CHANGING_SQL = /^\s*(?:insert\s+into|update\s+\S+\s+set|delete\s+from)\b/i;

/** Whether a view or its decorator says who the user is, and so does not take that from the session. */
function signsInItself(r: Resolution, view: number, body: readonly number[]): boolean {
  const { program, uses, calls } = r;
  const setsUser = (at: number): boolean =>
    program.is(at, Op.Store, 'user') && program.text(program.operand(at, 0)) === 'request';
  const decorators = uses
    .of(view)
    .filter((at) => program.isCall(at) && program.flag(at) === Flag.Decorates)
    .flatMap((at) => calls.targets.get(at))
    .flatMap(({ fn }) => nodesIn(program, fn));
  const logsIn = (at: number): boolean =>
    program.isCall(at) && /^login(?:_user)?$/.test(program.spelling(at));
  return body.some(setsUser) || decorators.some((at) => setsUser(at) || logsIn(at));
}

/** Whether a view acts as the signed-in user, or only asks that there is one. */
function useOfSession(
  r: Resolution,
  view: number,
  body: readonly number[],
): 'identity' | 'gate' | undefined {
  const { program } = r;
  if (signsInItself(r, view, body)) return undefined;
  const gated = body
    .filter((at) => program.text(at) === 'is_authenticated')
    .map((at) => program.operand(at, 0));
  const reads = body.filter((at) => {
    const [name, holder] = [program.text(at), program.text(program.operand(at, 0))];
    if (program.op(at) === Op.String || holder === 'db') return false;
    return SESSION.test(name) || (name === 'user' && holder === 'request');
  });
  if (reads.some((at) => !gated.includes(at))) return 'identity';
  const needsLogin = givenAs(r, 'needs-login').some(({ node }) => program.origin(node) === view);
  const readsCookie = body.some((at) => /^cookies$/i.test(program.text(at)));
  return needsLogin || readsCookie || gated.length > 0 ? 'gate' : undefined;
}

function changeIn(r: Resolution, body: readonly number[]): number | undefined {
  const writes = new Set(givenAs(r, 'writes').map(({ site }) => site));
  return body.find(
    (at) =>
      writes.has(at) ||
      (r.program.isCall(at) && CHANGING_SQL.test(r.constants.template(r.program.argument(at, 0)))),
  );
}

function reportExemptViews(cx: RuleContext): void {
  const { r, locator } = cx;
  const { program } = r;
  for (const { node, site } of givenAs(r, 'csrf-exempt')) {
    const view = r.constants.definition(node);
    if (program.op(view) !== Op.Function) continue;
    const body = nodesIn(program, view);
    const change = changeIn(r, body);
    const use = useOfSession(r, view, body);
    if (change === undefined || use === undefined) continue;
    if (body.some((at) => !/\s|\//.test(program.text(at)) && OWN_DEFENCE.test(program.text(at))))
      continue;
    const exempt = locator.step('source', site, 'the view needs no CSRF token');
    cx.report({
      claim: `${program.text(view)} changes data for the signed-in user and is exempt from the CSRF check.`,
      trigger: 'A page of another site submits a form to this view in the browser of a user',
      tier: 'structural',
      node: change,
      trace: [exempt, locator.step('sink', change, 'it changes data here')],
      anchor: exempt,
      questions: use === 'gate' ? ['Is this change worth forging a request for?'] : [],
    });
  }
}

/** The application's list of middleware, when its own CSRF middleware is written and never used. */
function listsWithoutOwnCheck(r: Resolution): number[] {
  const { program, constants } = r;
  const checks = givenAs(r, 'middleware')
    .map(({ node }) => program.origin(node))
    .filter((fn) => /csrf|xsrf/i.test(program.text(fn)));
  if (checks.length === 0) return [];
  const isUsed = program
    .nodes(Op.Array, Op.Call)
    .flatMap((at) => program.operands(at))
    .some((at) => !checks.includes(at) && checks.includes(constants.definition(at)));
  return isUsed ? [] : givenAs(r, 'middlewares').map(({ node }) => node);
}

function switchedOff(cx: RuleContext): number[] {
  const { r } = cx;
  const { program, constants } = r;
  const mentionsCheck = (node: number): boolean =>
    nodesIn(program, program.moduleOf(node).base).some((at) =>
      program.is(at, Op.String, /csrf\w*middleware/i),
    );
  const settings = [
    ...deployedSettings(cx, /^(?:WTF_CSRF_ENABLED|JWT_COOKIE_CSRF_PROTECT)$/, ({ value }) =>
      isLiteral(r, value, 'false'),
    ),
    ...deployedSettings(
      cx,
      /^MIDDLEWARE(?:_CLASSES)?$/,
      ({ node, value }) =>
        constants.members(value).some((name) => name.endsWith('.SessionMiddleware')) &&
        !mentionsCheck(node),
    ),
    ...givenAs(r, 'csrf-check').filter(({ node }) => isLiteral(r, node, 'false')),
  ];
  return [...settings.map(({ node }) => node), ...listsWithoutOwnCheck(r)].filter(
    (node) => node !== NONE && !isForDevelopers(cx, node),
  );
}

const view = (decorators: string): string => `from django.http import HttpResponse
from django.views.decorators.csrf import csrf_exempt

${decorators}def change_email(request):
    request.user.email = request.POST['email']
    request.user.save()
    return HttpResponse('Saved')`;

export const disabledCsrf: Rule = {
  id: 'disabled-csrf',
  title: 'Disabled CSRF protection',
  description:
    'The check for a CSRF token is off, for the whole application or for a view that changes ' +
    "data and trusts the session. Another site can then act in a signed-in user's name.",
  help: 'Leave the check on, and send the token with each form and script request.',
  severity: 'Medium',
  category: 'security',
  cwe: 'CWE-352',
  stride: 'Tampering',
  language: 'python',
  limits:
    'An exempt view counts only if it writes to the database itself, and is a hypothesis unless it uses who is signed in. An application that never had a check is not reported, and SameSite cookies, which stop many such requests, are not considered.',
  example: { file: 'views.py', buggy: view('@csrf_exempt\n'), fixed: view('') },
  run(cx) {
    reportExemptViews(cx);
    for (const node of switchedOff(cx)) {
      cx.reportAt(node, 'no CSRF token is asked for', {
        claim: 'The CSRF check is off for the whole application.',
        trigger: 'A page of another site submits a form to this one in the browser of a user',
      });
    }
  },
};
