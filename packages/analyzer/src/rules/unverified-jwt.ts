import { Branch, Op } from '@bug-hunter/code-index/internal';
import type { Lead } from '../evidence/lead.js';
import type { Sink } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';
import type { RuleContext } from '../rule-context.js';
import type { Policy } from '../taint/policy.js';
import { SAFE } from '../taint/state.js';
import type { Rule } from './rule.js';
import { goExample } from './shared/go-example.js';
import { flaskExample } from './shared/flask-example.js';
import { skipsSignature } from './shared/signature-checks.js';
import { sinksOf, valuesAt } from './shared/sinks.js';
import { isVerifiedLater } from './shared/verified-later.js';

const UNSIGNED = 'Send a token whose header says "alg": "none", with any claims and no signature';

const EXPIRY = {
  claim: 'The expiry of tokens is ignored, so a stolen one works for ever.',
  trigger: 'Send a token that has expired',
};

const NO_ALGORITHM = {
  claim: 'Tokens may use the algorithm none, which has no signature.',
  trigger: UNSIGNED,
};

const VERIFIES: readonly string[] = ['key', 'fallible', 'optional', 'verified'];

const SETTINGS: Readonly<Record<string, { bad: RegExp; claim: string; trigger: string }>> = {
  key: {
    bad: /^(?:|null|false)$/,
    claim: 'A token is verified with an empty key.',
    trigger: `${UNSIGNED}, or one that is signed with the empty key`,
  },
  algorithms: { bad: /^none$/i, ...NO_ALGORITHM },
  expiry: { bad: /^true$/, ...EXPIRY },
  'expiry-check': { bad: /^false$/, ...EXPIRY },
};

const POLICY: Policy = {
  kind: 'jwt',
  vectors: { token: { samples: ['a.b.c'], live: /a/, needs: 'a' } },
  fromRemote: (state, { row }) => (row.channel === 'location' ? SAFE : state),
};

/** Whether the claims become the request's user, or a right is read from them. */
function isTrusted({ program, places, bodies, language }: Resolution, call: number): boolean {
  // Claims that are written through a pointer are not the call's value.
  const namesRight = (at: number): boolean =>
    program.is(at, Op.Member, /^(?:roles?|(?:is_?)?admin|permissions|scopes?)$/i) ||
    program.is(at, Op.Call, /^(?:WithValue|Locals)$/) ||
    (program.is(at, Op.Call, 'Set') &&
      /^(?:user|uid|claims)/i.test(program.text(program.argument(at, 0))) &&
      !program.text(program.argument(at, 0)).includes('-'));
  const isClaim = (node: number): boolean =>
    program.candidates(node).some((at) => places.root(places.of(at)) === call);
  if (language.hasPointers) return bodies.within(program.owner(call)).some(namesRight);
  const trusts = (at: number): boolean =>
    program.is(at, Op.Store, /^(?:user|userId|currentUser|auth|session)$/)
      ? isClaim(program.operand(at, 1))
      : program.is(at, Op.Member, /^(?:roles?|admin|isAdmin|permissions|scopes?)$/) &&
        isClaim(program.operand(at, 0));
  return bodies.within(program.owner(call)).some(trusts);
}

function decodingLead(cx: RuleContext, { node, site }: Sink): Lead | undefined {
  const flow = cx.flowInto(cx.search(POLICY), { node });
  const words = {
    reaches: 'is decoded as a token, and its signature is not checked',
    note: 'this reads the claims without checking the signature',
    payload: 'a token with claims of your choice and any signature',
  };
  return flow && cx.leadOf(flow, site, words);
}

function checkDecoding(cx: RuleContext, sink: Sink, verifiers: readonly string[]): void {
  const { site } = sink;
  const lead = verifiers.includes(cx.locator.file(site)) ? undefined : decodingLead(cx, sink);
  if (!lead) return;
  const questions = [...(lead.questions ?? [])];
  if (verifiers.length > 0) questions.push('Is this token verified before it gets here?');
  if (!isTrusted(cx.r, site)) questions.push('Do these claims decide who the caller is?');
  cx.report({ ...lead, questions });
}

/** Whether the token itself can ask for the key that stands for no signature. */
function allowsNone({ r, locator }: RuleContext, key: number): boolean {
  const isOfToken = (test: number): boolean => /\.(?:Method|Header)\b/.test(locator.quote(test));
  const test = r.program.operand(r.program.guard(key), 0);
  const isAsked = r.program.flag(r.program.guard(key)) !== Branch.True || isOfToken(test);
  return r.isA(key, 'NoSignature') && isAsked;
}

const goCheck = (parse: string): string =>
  `text, claims := r.Header.Get("Token"), jwt.MapClaims{}\n${parse}\nif claims["role"] == "admin" {\n\tw.Write(report)\n}`;

export const unverifiedJwt: Rule = {
  id: 'unverified-jwt',
  title: 'Unverified JSON Web Token',
  description:
    'A token is trusted although its signature or its expiry is not checked, so a caller can ' +
    'forge one or reuse an old one.',
  help: 'Verify each token with a secret key and a fixed list of algorithms before you read its claims.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-347',
  stride: 'Spoofing',
  limits:
    'A look at a token that is verified afterwards is not reported, and other decoding is only a hypothesis when another file verifies tokens. A gateway that verifies them first is not seen. In Go, a Parse whose error and Valid are both ignored counts as decoding.',
  example: {
    buggy: `import jwt from 'jsonwebtoken';

export function authenticate(req, res, next) {
  req.user = jwt.decode(req.cookies.token);
  next();
}`,
    fixed: `import jwt from 'jsonwebtoken';

export function authenticate(req, res, next) {
  req.user = jwt.verify(req.cookies.token, process.env.JWT_KEY, { algorithms: ['HS256'] });
  next();
}`,
  },
  alsoFor: {
    go: {
      help: 'Parse each token with a key and jwt.WithValidMethods, and return on an error before you read its claims.',
      example: goExample(
        ['github.com/golang-jwt/jwt/v5'],
        goCheck('jwt.NewParser().ParseUnverified(text, claims)'),
        goCheck('if _, err := jwt.ParseWithClaims(text, claims, key); err != nil {\n\treturn\n}'),
      ),
    },
    python: {
      help: 'Verify each token with a secret key and a fixed list of algorithms before you read its claims.',
      example: flaskExample(
        'import jwt',
        "{'user': jwt.decode(request.cookies['token'], options={'verify_signature': False})['sub']}",
        "{'user': jwt.decode(request.cookies['token'], app.secret_key, algorithms=['HS256'])['sub']}",
      ),
    },
  },
  run(cx) {
    const { r, locator } = cx;
    const sinks = sinksOf(r, 'jwt');
    const varietyOf = (sink: Sink): string =>
      skipsSignature(r, sink) ? 'decode' : (sink.row.variety ?? '');
    const verifiers = sinks
      .filter((sink) => varietyOf(sink) !== 'decode' && sink.site >= 0)
      .map(({ site }) => locator.file(site));
    const checks = new Set(
      sinks.filter((sink) => VERIFIES.includes(varietyOf(sink))).map(({ site }) => site),
    );
    for (const sink of sinks) {
      const variety = varietyOf(sink);
      if (variety === 'chosen-key' && allowsNone(cx, sink.node))
        cx.reportAt(sink.node, 'this weakens the check', NO_ALGORITHM);
      const isUnchecked = variety === 'decode' || variety === 'switched-off';
      if (isUnchecked && isVerifiedLater(r, sink, checks)) continue;
      if (variety === 'decode') checkDecoding(cx, sink, verifiers);
      const decoded = variety === 'switched-off' ? decodingLead(cx, sink) : undefined;
      if (decoded) cx.report(decoded);
      const setting = SETTINGS[variety];
      if (!setting) continue;
      // What the code writes to the environment is only one of the values that it may hold.
      const holder = r.program.operand(r.program.origin(sink.node), 0);
      if (variety === 'key' && r.program.text(holder) === 'env') continue;
      const values = valuesAt(r, sink);
      const bad = values.filter((at) => setting.bad.test(r.constants.text(at) ?? '?'));
      // One of several keys or flags is a starting value or a choice; one algorithm is enough.
      if (bad.length === 0 || (variety !== 'algorithms' && bad.length < values.length)) continue;
      // Renewing or ending a session has to read the token that has just expired.
      if (
        variety.startsWith('expiry') &&
        /refresh|renew|log.?out|revoke/i.test(locator.symbol(sink.node) ?? '')
      )
        continue;
      const { claim, trigger } = setting;
      const lead = cx.leadAt(sink.node, 'this weakens the check', { claim, trigger });
      cx.report(variety.startsWith('expiry') ? { ...lead, severity: 'Medium' } : lead);
    }
  },
};
