import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../../../program/program.js';
import type { Value } from '../../../evaluate/values.js';

const MAX_NAMES = 12;

/** What Go's programmers call things. As with `Words`, a name alone never makes a route guarded. */
export const Names = {
  error: /^(?:e|er|[a-z]?err(?:or)?\d*|err[A-Z]\w*|\w+Err(?:or)?)$/,
  found: /^(?:ok\d*|\w+O[kK]|exists?|found|present|has|valid)$/,
  /** A key of a context, or a field of a struct around one, under which the caller is kept. */
  caller:
    /user(?!.?agent)|uid|account|auth(?!or(?!i[sz]))|principal|identity|actor|doer|viewer|claims|jwt|token|subject|logg?ed|signed|login|admin|role|member|api.?key/i,
  /** A right that a plain caller lacks. */
  right:
    /admin|role|perm(?!a)|privileg|scope|staff|super|moderator|capabilit|^Can[A-Z]\w*(?:All|Users|System)|^CanManage|^Is(?:Root|Manager|Operator|Editor)$|^(?:access|auth|user)?_?level$|^authorit/i,
  /** A function that says whether the caller has one. */
  asksRight:
    /^(?:Batch)?Enforce|^(?:is|has|check|require|ensure|verify|must|assert|user(?:Is|Has))\w*(?:admin|role|perm|privileg|scope|super)/i,
  /** One that gives the rights which the caller has. */
  findsRights:
    /^(?:Get|List|Load|Find)\w*(?:Roles?|Perm(?:ission)?s?)(?:(?:By|For|Of)User\w*)?$|^Perm(?:ission)?s?(?:Find|Get|For)/,
  /** Middleware that asks for one. */
  guardsRight: /admin|role|perm(?!a)|privileg|rbac|casbin|\bacl|policy/i,
  /** The level of a plain caller, and those below it. */
  plain:
    /^(?!.*(?:admin|super|root|manage|power))(?:.*(?:user|member|common|normal|regular|default|standard|basic|viewer|reader|authenticated)(?:_?(?:role|level|type))?)$/i,
  lowly: /guest|anonym|none|banned|disabled|blocked|pending|invalid|unknown|visitor/i,
  denial:
    /unauthori[sz]|unauthenticated|forbid|denied|no.?(?:auth|privileges?|permission|access)|not.?(?:log(?:ged|in)|signed.?in|authenticated|authori[sz]ed|permitted)|(?:login|auth(?:entication)?|admin).?required|(?<!\d)40[13](?!\d)/i,
  /** A status or a helper for any other answer that serves nothing. */
  failure:
    /err|fail|abort|invalid|bad_?(?:request|gateway)|not_?(?:found|allowed|acceptable|implemented)|conflict|unprocessable|too_?(?:many|large)|unavailable|unsupported|timeout|^StatusGone|precondition/i,
  /** What turns requests away for another reason than who sends them. */
  aside:
    /[cx]srf|cors|origin|referr?er|throttl|limit|captcha|turnstile|host|domain|(?:^|[a-z ])IPs?(?![a-z])|remote.?addr|demo|maintenance|read.?only/i,
  /** A cookie that holds a visitor's choice. */
  taste: /lang|locale|theme|zone|tz|dark|consent|flash|pref|view|sort|size/i,
  /** The way of signing in that lets everybody in. */
  noSignIn: /auth\w*(?:disabled?|none|off)$|noauth/i,
  settings: /^(?:\w*(?:[cC]onfig|[sS]ettings?|[cC]fg|[cC]onf)|[oO]pts|env|Env|flags?)$/,
  /** A setting that is on wherever the application is in use. */
  inUse:
    /^(?:is|has)?(?:install(?:ed|Lock)|initiali[sz]ed|setup(?:Done|Completed?)|ready|auth(?:entication)?(?:Enabled|Required)|(?:enable|require|use)Auth(?:entication)?)$/i,
} as const;

/** The name of a constant or of a library's value, and its text. */
export function spelled(value: Value | undefined): string[] {
  if (value === undefined || value.is === 'either') return [];
  const text = value.is === 'scalar' && typeof value.value === 'string' ? value.value : '';
  return [value.label ?? '', text].filter(Boolean);
}

/** The names in an expression, outermost first. Those in a call's arguments are left out. */
export function namesIn(program: Program, node: number): string[] {
  const names: string[] = [];
  const nodes = [node];
  for (const at of nodes) {
    const op = program.op(at);
    if (at === NONE || nodes.length > MAX_NAMES) break;
    if (op === Op.Read || op === Op.Member) names.push(program.text(at));
    if (op === Op.Operator) nodes.push(...program.operands(at).slice(0, 2));
    else if (op === Op.Member || op === Op.Call) nodes.push(program.operand(at, 0));
    else if (op === Op.Read && program.origin(at) !== at) nodes.push(program.origin(at));
  }
  return names;
}
