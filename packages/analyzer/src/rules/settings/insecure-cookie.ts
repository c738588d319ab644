import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Lead } from '../../evidence/lead.js';
import type { Sink } from '../../resolve/library-uses.js';
import type { RuleContext } from '../../rule-context.js';
import type { Rule } from '../rule.js';
import { deployedSettings, isForDevelopers } from '../shared/deployment.js';
import { isLiteral, optionOf } from '../shared/library-facts.js';
import { wordsOf } from '../../program/words.js';
import { givenAs, valuesAt } from '../shared/sinks.js';

const SIGNS_IN = /\b(?:session|sessionid|sid|auth|jwt|(?:access|refresh|login|remember) token)\b/;
/** Scripts are meant to read these. */
const FOR_SCRIPTS = /csrf|xsrf|state|expir|flag|hint|redirect|next|method|provider/;

function readable(cx: RuleContext, node: number): Lead {
  return cx.leadAt(node, 'the cookie is not HttpOnly', {
    claim: 'A cookie that signs the user in can be read by scripts.',
    trigger: 'A script that is injected into any page sends document.cookie to the attacker',
  });
}

function lacksHttpOnly({ r }: RuleContext, { node, site }: Sink): boolean {
  const { program, constants } = r;
  const name = wordsOf(constants.text(node) ?? '');
  if (!SIGNS_IN.test(name) || FOR_SCRIPTS.test(name)) return false;
  const value = program.arguments(site)[1] ?? optionOf(r, site, 'value');
  // A fixed value, as when the cookie is cleared, is no secret.
  if (value === undefined || constants.text(value) !== undefined) return false;
  const flag = optionOf(r, site, 'httponly') ?? optionOf(r, site, 'httpOnly');
  if (flag !== undefined) return isLiteral(r, flag, 'false');
  const options = [program.argument(site, 2), program.keywords(site)].filter((at) => at !== NONE);
  return options.every((at) => {
    const made = constants.definition(at);
    return program.op(made) === Op.Object && !r.edges.atPlace(made)?.copies().length;
  });
}

export const insecureCookie: Rule = {
  id: 'insecure-cookie',
  title: 'Insecure session cookie',
  description:
    'A cookie that signs the user in lacks the HttpOnly flag, so one injected script is enough ' +
    'to steal the session.',
  help: 'Set httpOnly, secure and sameSite on the cookie.',
  severity: 'Low',
  category: 'security',
  cwe: 'CWE-1004',
  stride: 'InfoDisclosure',
  limits:
    'Such a cookie is known by its name. Whether a site is served over HTTPS is not in its code, so a Secure flag that is switched off is only a hypothesis, and a missing one is not reported.',
  example: {
    buggy: `export const signIn = (req, res) => res.cookie('session', req.user.token).end();`,
    fixed: `export const signIn = (req, res) => res.cookie('session', req.user.token, { httpOnly: true, secure: true }).end();`,
  },
  alsoFor: {
    python: {
      help: 'Set httponly, secure and samesite on the cookie.',
      example: {
        file: 'sessions.py',
        buggy: `def sign_in(response, token):
    response.set_cookie('session', token)`,
        fixed: `def sign_in(response, token):
    response.set_cookie('session', token, httponly=True, secure=True, samesite='Lax')`,
      },
    },
  },
  run(cx) {
    const { r } = cx;
    const isOff = ({ value }: { value: number }): boolean => isLiteral(r, value, 'false');
    const switchedOff = [
      ...givenAs(r, 'http-only').filter(
        (sink) =>
          valuesAt(r, sink).some((value) => isOff({ value })) &&
          valuesAt(r, sink).length === 1 &&
          !isForDevelopers(cx, sink.site),
      ),
      ...deployedSettings(cx, /^(?:SESSION|REMEMBER)_COOKIE_HTTPONLY$/, isOff),
    ];
    for (const { node } of switchedOff) cx.report(readable(cx, node));
    const leads = givenAs(r, 'cookie')
      .filter((sink) => lacksHttpOnly(cx, sink) && !isForDevelopers(cx, sink.site))
      .map(({ node, site }) => ({ ...readable(cx, site), group: r.constants.text(node) ?? '' }));
    cx.reportGroups(leads);
    for (const { node } of deployedSettings(cx, /^(?:SESSION|JWT)_COOKIE_SECURE$/, isOff)) {
      cx.reportAt(node, 'the cookie is not Secure', {
        claim: 'The session cookie is also sent over plain HTTP.',
        trigger: 'Lead the browser to an http: link of the site, and read the request on the way',
        questions: ['Is the site served over HTTPS?'],
      });
    }
  },
};
