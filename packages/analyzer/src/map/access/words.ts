import { Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../../program/program.js';

/**
 * What frameworks, and the people who use them, call the parts of a request. These only say which
 * values a tried request lacks: a route is guarded when its code then refuses the request.
 */
export const Words = {
  /** Objects that stand for the exchange as a whole. What is written to one is read from any. */
  exchange:
    /^_?(?:req|request|res|resp|response|reply|rep|ctx|context|c|h|event|locals|state|raw|node|scope|http|socket|handshake|var|extras|info|conn|connection|websocket|nextUrl|URL|requestContext)$/,
  next: /^_?(?:next|call_next|get_response|resolve|handler|done)$/,
  input:
    /^(?:body|query|params|args|form|json|data|input|parsedInput|payload|files?|values|GET|POST|FILES|query_params|path_params|searchParams|queryStringParameters|pathParameters|match_info|view_args|kwargs)$/,
  credentials: /^(?:headers?|cookies?|signedCookies|session|META|COOKIES|environ)$/,
  /** A field of the request that says who sends it. */
  caller:
    /^_?(?:(?:current|auth(?:enticated)?|session|logged_?in|req|jwt)_?)?(?:user(?:_?id|name|data|info)?|uid|account|auth(?:entication|orization|orizer|info)?|principal|identity|actor|viewer|me|claims|jwt(?:payload)?|token|bearer|api_?key|credentials|(?:is_?)?(?:logged_?in|signed_?in|authenticated|admin))$/i,
  /** A header, a cookie or a field of a session that only a signed-in caller has. */
  credential:
    /auth|token|key|secret|sess|jwt|user|uid|sid|log(?:ged)?.?in|admin|account|member|role|passport|bearer|password|email|employee|customer|staff|identity|^(?:id|name|profile)$|^(?:http_)?cookie$/i,
  /** One that a caller has on the way to signing in, or for some other reason. */
  passing:
    /[cx]srf|captcha|turnstile|state|nonce|verif|agent|idempoten|websocket|forwarded-(?:for|host|proto)|request.?id|redirect|return|reset|refresh|pending|otp|2fa|mfa|challenge|invit|sign_?up|regist|oauth|oidc|te?mp|cart|guest|anon/i,
  /** A header that holds the signature of a request. */
  signature: /(?:^|[-_])(?:signature|hmac|integrity|sig)(?:[-_]|$)/i,
  key: /^(?:api_?key|(?:access|auth|session|bearer)_?token|jwt)$/i,
  /** A field of the query that may hold the key to a session. */
  token: /token$|^(?:key|auth|session_?key)$/i,
  /** Where sessions or keys are kept, or a function that finds one. */
  sessions:
    /^_?(?:(?:get|find|load|validate|verify|check)_?)?(?:(?:user|auth|login)_?)?(?:sessions?|api_?(?:key|token)s?|(?:access|auth)_?tokens?)(?:_?(?:store|repo(?:sitory)?|model|service|table|token|by_?\w+))?$/i,
  /** Where users are kept, or a function that finds one. */
  users: /user|account/i,
  /** A library or a client of one that knows who is signed in. */
  provider: /auth(?!or)|clerk|kinde|supabase|stackframe/i,
  /** A right that a plain caller lacks. */
  privilege:
    /admin|role|perm(?!a)|privileg|scope|staff|super_?user|moderator|global_?mod|abilit|capabilit|entitle|^can_?manage|^is_?(?:root|manager)$|^(?:access|auth|user)_?level$/i,
  highRight: /admin|super_?user|staff|moderat|global_?mod|\bmanage\b/i,
  /** A permission to change something, such as `notes:delete`. */
  rightToChange:
    /^(?:[\w-]+[:.])+(?:create|update|delete|write)$|^(?:create|update|delete|write):[\w:-]+$/i,
  /** A plain caller passes such a question for what is its own. */
  owner: /or_?(?:own|self|author)|(?:owner|self|author)_?or/i,
  question:
    /^_?(?:can|has|is|check|enforce|may|user_?(?:can|has))|^_?(?:(?:get|load|fetch|resolve)\w*)?(?:roles|permissions|scopes|privileges)(?:_?(?:of|for|by)\w*)?$/i,
  /** A call that throws unless it is given something valid. */
  insists:
    /^(?:\w*verify\w*|\w*Verify|decode|loads|unsign|unseal\w*|\w*(?:OrThrow|OrFail|or_404)|one|scalar_one|protect)$/,
  /** A library's middleware that may well be a check. */
  mayGuard:
    /auth(?!or(?!i[sz]))|jwt|login|logged|(?<!frame)guard|permi(?!ttedCross|ssions?.?policy)|\bacl|rbac|casbin|oidc|keycloak|clerk|protect(?!ion)|ensure.?(?:user|role)|restrict|api.?key|bearer|passport|role|admin|secured/i,
  /** One that is there for something else. */
  noGuard: /[cx]srf|csurf|throttl|limit|exception|error|logger|serializ/i,
  /** A library's function that looks in the request for who sends it. */
  findsCaller:
    /^(?:get|safeGet|use|validate|serverSupabase)_?\w*(?:session(?:cookie)?|user|auth|token|claims)$/i,
  /** One that may well throw unless the caller is signed in, or has a right. */
  demands:
    /^(?:require|ensure|assert|enforce)_?\w*(?:user|session|auth(?!or\b)|admin|role|permission|log(?:ged)?_?in)|^authorize$/i,
  /** A call without arguments that may well ask who calls, and so is worth following. */
  asksCaller:
    /^(?:auth|(?:get|require|ensure|assert|check|verify|current)\w*(?:user(?:_?id)?|session|auth|admin|viewer))$/i,
  /** A call that gives what its callback gives. */
  encloses: /^(?:run\w*|\$?transaction|tx|with\w+|start\w*Span|span|trace\w*|exclusive)$/,
  /** A call that keeps its callback for later. */
  listens: /^(?:on|once|addListener|addEventListener|setInterval|subscribe|use[A-Z]\w*)$/,
  denial:
    /unauthori[sz]ed|unauthenticated|forbidden|denied|no.?(?:privileges?|permission|access)|insufficient|not.?logged|not.?signed.?in|(?:login|auth(?:entication)?|admin(?: \w+)?).?required|admins?.?only|not.?(?:authenticated|authori[sz]ed|permitted)|authenticationfailed|(?<!\d)40[13](?!\d)/i,
  failure:
    /not_?found|bad_?request|not_?allowed|conflict|unprocessable|too_?many|server_?error|(?<!\d)[45]\d\d(?!\d)/i,
  /** A call that may well end the request. */
  ends: /throw|raise|fail|abort|deny|reject|refuse|halt|bail|forbid|unauthori[sz]ed|redirect/i,
  redirect: /redirect|^HTTP(?:Found|SeeOther)$/i,
  signIn: /log_?-?in|sign_?-?in|\bauth|sso/i,
  /** A call after which the request has a user. */
  signsIn: /^(?:a?log[iI]n|login_user|auth_login)$/,
  /** A path at which callers come and go. */
  doorway: /(?:log|sign)[_-]?(?:in|on|out|up)|callback|register|\bsso\b|\boauth/i,
  /** One at which a denial is of the application's state or of a token, unless a test says otherwise. */
  firstSteps: /\bsetup\b|forgot|reset.?password|password.?reset/i,
} as const;

const OF_CALLER = /user(?!.?agent)|auth|session|log(?:ged)?.?in|admin|role|permi|access|allowed/i;

/** Whether the names in a test say that it is about who calls. */
export function speaksOfCaller(program: Program, test: number, depth: number = 4): boolean {
  const op = program.op(test);
  if (op === Op.Read) return OF_CALLER.test(program.text(test));
  if (depth === 0 || (op !== Op.Member && op !== Op.Call && op !== Op.Operator)) return false;
  if (op === Op.Member && OF_CALLER.test(program.text(test))) return true;
  const parts = program.operands(test).slice(0, op === Op.Operator ? 2 : 1);
  return parts.some((at) => speaksOfCaller(program, at, depth - 1));
}
