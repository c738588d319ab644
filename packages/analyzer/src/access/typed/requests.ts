import { NONE, Op } from '@bug-hunter/code-index/internal';
import { Words } from '../../map/access/words.js';
import type { Call } from '../calls.js';
import { Names, isAccessCheck, isIdentifier } from '../names.js';
import { readInput } from '../reading.js';
import { callsParameter } from '../targets.js';
import { CONTEXT, HEADERS, NOTHING, SOME_CONTEXT, THE_CALLER } from '../terms.js';
import { add, choice, holding, madeOf, originsOf, type Term } from '../terms.js';
import type { Walk } from '../walk.js';
import { kept } from './context.js';
import { fill } from './filling.js';

/** The parts of a request, and the calls on it, that lead to more of it. */
const SAME =
  /^(?:req|request|resp?|response|responseWriter|writer|ctx|context|url|input|output|base|data|status|withContext|copy|clone|bind)$/i;
const PARTS = /^(?:Form|PostForm|Params)$/;
const READS_PART = /^(?:default|get)?(?:params?|query|path|form|postForm)(?:Value|[A-Z]\w*)?$/i;
const GETS = /^(?:get|mustGet|get(?:Bool|String\w*|U?[iI]nt\d*|Data)|locals|userValue)$/;
const SETS = /^(?:set|setData|locals|setUserValue)$/;
/** These write what they read through a pointer. */
const FILLS =
  /^(?:should|must)?(?:[bB]ind|decode|unmarshal|read[A-Z]|parse(?:Form|Body)|json$|body$)|Parser$|^(?:struct)?[sS]can|^copy/;
/** These read a body alone, whose fields are not those of the path. */
const OF_BODY = /json|body|xml|yaml/i;
const SESSIONS = /sess|jwt|auth(?!or)/i;
const REQUEST_NAMES = /^(?:req|request|in|input|form|body|data|payload|opts?|params|args|f)$/;

const bodyOf = ({ ledger }: Walk, node: number): Term => ledger.input('body', node);

/** A field of a request, or of the application's own context. */
export function requestField(walk: Walk, name: string, node: number): Term {
  if (SAME.test(name)) return walk.exchange;
  if (/^(?:Headers?|Cookies)$/.test(name)) return HEADERS;
  if (/^(?:Request)?Body$/.test(name)) return bodyOf(walk, node);
  if (PARTS.test(name)) return walk.ledger.input(undefined, node);
  const input = walk.code.inputs.get(node);
  return input ? readInput(walk, { ...input, name }, node) : kept(walk, name, node);
}

/** The input that a call reads. Its name may have come through a helper. */
function inputAt(walk: Walk, { site, name, self, values }: Call): Term | undefined {
  const known = walk.code.inputs.get(site);
  const key = values.find(({ text }) => text !== undefined)?.text?.replace(/^:/, '');
  if (known?.channel === 'body' && key === undefined) return bodyOf(walk, site);
  if (known) return readInput(walk, { ...known, name: key ?? known.name }, site);
  const isPart = self.is === 'exchange' && key !== undefined && READS_PART.test(name);
  return isPart ? walk.ledger.input(key, site) : undefined;
}

/** A library's call that fills its arguments, from the request or from what else it is given. */
function filling(walk: Walk, { site, name, self, values }: Call): Term | undefined {
  const { program } = walk.code.r;
  const isEmpty = (one: Term): boolean => one.fields !== undefined && !one.is;
  const isScan = /scan/i.test(name);
  const pointers = values.filter(isEmpty);
  const targets = isScan ? pointers : name === 'copy' ? pointers.slice(0, 1) : pointers.slice(-1);
  // `c.JSON(value)` answers, where `c.Bind().JSON(&value)` reads.
  const isReply =
    /^(?:json|body)$/.test(name) && program.spelling(program.operand(site, 1)) !== 'Bind';
  if (!FILLS.test(name) || isReply || targets.length === 0) return undefined;
  const others = [self, ...values].filter((one) => !targets.includes(one));
  const sent = (): Term =>
    OF_BODY.test(name) ? bodyOf(walk, site) : walk.ledger.input(undefined, site);
  const source = others.some(({ is }) => is === 'exchange') ? sent() : choice(others);
  for (const target of targets) fill(walk, target, source, site);
  return madeOf(originsOf(source));
}

/** A library's method of the request, or its function that is given the request. */
function ofRequest(walk: Walk, { site, name, self, values }: Call): Term | undefined {
  const { exchange, ledger } = walk;
  const { program } = walk.code.r;
  const [first = NOTHING, second] = values;
  if (self.is === 'exchange') {
    if (second && SETS.test(name)) return (add(exchange, first.text ?? '', second), NOTHING);
    if (values.length > 0 && GETS.test(name)) return kept(walk, first.text ?? '', site);
    if (/^(?:user)?context$/i.test(name) && values.length === 0) return NOTHING;
    if (SAME.test(name)) return exchange;
    if (/^getSession$/.test(name)) return THE_CALLER;
  }
  if (isAccessCheck(name) || callsParameter(walk.code.r, site)) return undefined;
  const others = values.reduce((sum, one) => sum | (one.is ? 0n : originsOf(one)), 0n);
  if (/^new\w*(?:Encoder|Writer)$/.test(name)) return exchange;
  if (SESSIONS.test(program.text(program.operand(program.operand(site, 0), 0)))) return THE_CALLER;
  ledger.shown |= others;
  return self.is ? NOTHING : madeOf(others | CONTEXT);
}

/** The result of a library's call, where the language's own ways with a request decide it. */
export function requestCall(walk: Walk, call: Call): Term | undefined {
  const { site, name, self, values } = call;
  const { program } = walk.code.r;
  const [first = NOTHING, key = NOTHING, value] = values;
  if (name === 'withValue' && value) return (add(walk.exchange, key.text ?? '', value), NOTHING);
  if (name === 'value' && values.length === 1) return kept(walk, first.text ?? '', site);
  const known = filling(walk, call) ?? inputAt(walk, call);
  if (known) return known;
  if ([self, ...values].some(({ is }) => is === 'exchange')) return ofRequest(walk, call);
  // A session that travels in a context: `sessions.GetInt(ctx, "userID")`.
  const isOfSession = /sess/i.test(program.text(program.operand(site, 1))) && /^get/.test(name);
  return isOfSession && Words.credential.test(key.text ?? '') ? THE_CALLER : undefined;
}

/** What a framework, or a wrapper that was not followed, passes for a parameter of a declared type. */
export function givenAs(walk: Walk, parameter: number): Term {
  const { code, entrance, ledger } = walk;
  const { program, types } = code.r;
  const name = program.text(parameter);
  const [type = NONE] = types.typesOf(parameter);
  const declared = program.text(program.annotationsOf(parameter)[0] ?? NONE);
  if (code.ambientAt(parameter) === 'request') return walk.exchange;
  if (declared === 'Context' || Words.next.test(name)) return NOTHING;
  const isOfHandler = program.owner(parameter) === entrance.handler;
  const isSent = code.inputs.has(parameter) || (isOfHandler && REQUEST_NAMES.test(name));
  if (!isSent && (Words.caller.test(name) || Names.caller.test(name))) return THE_CALLER;
  const { placeholders } = entrance.path;
  if (isOfHandler && (isIdentifier(name) || placeholders.some((one) => one.name === name)))
    return ledger.input(/^id$/i.test(name) ? (placeholders.at(-1)?.name ?? name) : name, parameter);
  if (!isSent && program.op(parameter) !== Op.Rest)
    return /^sess/.test(name) ? THE_CALLER : Names.service.test(name) ? NOTHING : SOME_CONTEXT;
  const record = { ...holding(), type };
  fill(walk, record, ledger.input(undefined, parameter), parameter);
  return record;
}
