import { NONE, Op } from '@bug-hunter/code-index/internal';
import { RESPONSE } from '../../evaluate/operators.js';
import { flatten, isLacking, isThing, textOf } from '../../evaluate/values.js';
import type { Call, Thing, Value } from '../../evaluate/values.js';
import type { Refusal } from './answers.js';
import { faultAmong, faultNamed, faultOf, faultOfForm, type Fault } from './errors.js';
import type { Scene } from './scene.js';
import { Way } from './ways.js';
import { Words } from './words.js';

export const SENDS =
  /^(?:send|json|jsonp|end|render|sendFile|download|html|text|body|view|write|finish|response|sendStatus)$/;
const SETS_STATUS = /^(?:status|code|writeHead|set_status|send_response|setResponseStatus)$/;
const FAILS = /^(?:send_error|sendError|disconnect|terminate)$/;
const RESPONDS =
  /Response|^(?:json|jsonify|render|render_template|make_response|json_response|send_file|send_from_directory|data|rewrite|actionResult)$/;
const RAISES = /^(?:abort|error|notFound|forbidden|unauthorized|(?:permanentR|r)edirect)$/;
const RAISING_PACKAGES = /^(?:flask\w*|quart|werkzeug|bottle|next|@sveltejs\/kit)$/;
const ONLY_LEADS = /redirect|^(?:url_for|reverse|URL)$/i;

/** Whether a library's value is a response, whose status says how the request is answered. */
export function isResponse({ library }: Thing): boolean {
  const label = library?.call?.callee.label ?? '';
  return RESPONDS.test(label) || Words.redirect.test(label);
}

function faultOfCall(call: Call): Fault | undefined {
  const { callee, values, keywords } = call;
  const given = faultAmong(keywords ? [...values, keywords] : values) ?? faultOfForm(call);
  return given === 'denial' ? given : (faultNamed(callee.label, callee.is === 'library') ?? given);
}

/** The handler does no more than send each caller somewhere else. */
function onlyLeads({ m: { frame, program }, answers }: Scene): boolean {
  if (!frame || frame.fn !== answers.core) return false;
  const leads = (nodes: Int32Array, least: number): boolean => {
    const names = [...nodes]
      .filter((node) => program.op(node) === Op.Call)
      .map((node) => program.spelling(node));
    return (
      names.every((name) => ONLY_LEADS.test(name)) &&
      names.filter((name) => Words.redirect.test(name)).length >= least
    );
  };
  return leads(frame.nodes.subarray(frame.at + 1), 1) || leads(frame.nodes, 2);
}

/** Whether a redirect turns the caller away, and is not what the route is for. */
function isAway(scene: Scene, { callee, values, keywords }: Call): boolean {
  const { answers, entry, m } = scene;
  if (answers.isInCore() && (Words.doorway.test(entry.path.text) || onlyLeads(scene))) return false;
  const target = flatten(m.list([...values, ...(keywords?.fields?.values() ?? [])])).flatMap(
    (value) =>
      isThing(value)
        ? [value.label, ...(value.library?.call?.values ?? []).map(textOf)]
        : [textOf(value)],
  );
  return Words.signIn.test([callee.label, ...target].join(' ')) || answers.directTest !== NONE;
}

/** `req.socket.destroy()` leaves the caller with no answer at all. */
function hangsUp({ m: { program } }: Scene, { callee, site }: Call): boolean {
  const receiver = program.text(program.operand(site, 1));
  return /^(?:end|destroy)$/.test(callee.label) && /^(?:socket|connection)$/.test(receiver);
}

/** A call that answers the request. */
export function sent(scene: Scene, call: Call): Value | undefined {
  const { m, answers, request } = scene;
  const {
    callee: { label },
    values,
  } = call;
  if (label === 'throw') return m.raise(made(scene, faultOfCall(call) ?? 'failure'));
  if (Words.redirect.test(label)) {
    if (isAway(scene, call)) answers.refuse(answers.refusal('redirect'));
    else answers.pass();
  } else if (SETS_STATUS.test(label)) {
    const fault = faultOfCall(call);
    if (fault) answers.refuse(answers.refusal(fault), Way.Failing);
  } else if (hangsUp(scene, call)) {
    answers.refuse(answers.refusal('denial'));
  } else if (FAILS.test(label) || (label === 'close' && scene.entry.kind === 'socket')) {
    answers.refuse(answers.refusal(faultOfCall(call) ?? 'failure'));
  } else if (
    SENDS.test(label)
      ? values.length > 0 || /^(?:end|send|finish)$/.test(label)
      : faultNamed(label, true)
  ) {
    const fault = faultOfCall(call);
    if (fault) answers.refuse(answers.refusal(fault));
    else if (values.length > 0 || answers.ways.current() !== Way.Failed) sendBody(scene);
  } else {
    return undefined;
  }
  return request.exchange;
}

/** A middleware that answers in the handler's place for what the caller lacks has refused. */
export function sendBody({ answers, entry, link }: Scene): void {
  const isInstead =
    link !== entry.handler && answers.ways.current() === Way.Open && answers.directTest !== NONE;
  if (isInstead) answers.refuse(answers.refusal('failure'));
  else answers.send();
}

function made({ m, answers, made: all }: Scene, kind: Refusal['kind'] | undefined): Thing {
  const response = m.make('object', RESPONSE).partial();
  all.set(response, kind ? answers.refusal(kind) : 'success');
  if (kind) answers.events++;
  return response;
}

/** A library's call that makes a response, or throws one. */
export function respond(scene: Scene, call: Call): Value | undefined {
  const { m } = scene;
  const { label, library } = call.callee;
  const isRedirect = Words.redirect.test(label);
  const raises =
    RAISES.test(label) &&
    RAISING_PACKAGES.test(library?.package ?? '') &&
    !(isRedirect && m.r.language.hasPythonObjects && library?.package !== 'bottle');
  if (!isRedirect && !raises && !RESPONDS.test(label)) return undefined;
  const fault = faultOfCall(call) ?? (raises ? 'failure' : undefined);
  const inner = call.values
    .map((value) => isThing(value) && scene.made.get(value))
    .find((one) => typeof one === 'object');
  const response = made(scene, isRedirect ? (isAway(scene, call) ? 'redirect' : undefined) : fault);
  if (inner) scene.made.set(response, inner);
  return raises ? m.raise(response) : response;
}

/** What Elysia's `status`, `error` and `redirect` give is the answer, once it is returned or thrown. */
export function madeByContext(scene: Scene, call: Call): Value | undefined {
  const { label } = call.callee;
  if (scene.entry.framework !== 'Elysia' || call.callee.is !== 'unknown') return undefined;
  if (label === 'redirect') return made(scene, isAway(scene, call) ? 'redirect' : undefined);
  return label === 'status' || label === 'error' ? made(scene, faultOfCall(call)) : undefined;
}

/** A helper of the repository's that is given the response and a status answers with that. */
export function sentByHelper(scene: Scene, { values }: Call): Value | undefined {
  const { answers, next, request } = scene;
  const status = values.find(
    (value) =>
      value.is === 'scalar' &&
      typeof value.value === 'number' &&
      /^[245]\d\d$/.test(`${value.value}`),
  );
  if (!status || values.includes(next) || values.some(isLacking)) return undefined;
  const fault = faultOf(status);
  if (fault) answers.refuse(answers.refusal(fault));
  else answers.send();
  return request.exchange;
}
