import { NONE, Op } from '@bug-hunter/code-index/internal';
import { scalar, stringOf, given, type Call, type Value } from '../../evaluate/values.js';
import type { Program } from '../../program/program.js';
import { refuse } from './library-checks.js';
import { markWithin } from './request.js';
import type { Scene } from './scene.js';

const BODY = /body|payload|^raw|^(?:get_)?data$|^text$/i;
const MAX_DEPTH = 5;

/** Whether an expression is made of the request's body, by the names in it. */
function holdsBody(program: Program, node: number, depth: number = MAX_DEPTH): boolean {
  if (node === NONE || depth === 0) return false;
  const at = program.origin(node);
  const name = program.spelling(at);
  // A parameter that is called `data` or `text` may be anything.
  if (program.op(at) === Op.Parameter) return /body|payload|^raw/i.test(name);
  if (program.op(at) !== Op.String && BODY.test(name)) return true;
  return program.operands(at).some((part) => holdsBody(program, part, depth - 1));
}

/** A peer signs what it sends. An HMAC of other fields may be one that the server has handed out. */
function signsBody({ m: { program, frame } }: Scene, { site }: Call): boolean {
  const updates = [...(frame?.nodes ?? [])].filter(
    (node) => program.isCall(node) && program.spelling(node) === 'update',
  );
  return [site, ...updates].some((call) =>
    [...program.arguments(call), program.keywords(call)].some((at) => holdsBody(program, at)),
  );
}

/** The key of a call that makes a signature to compare with, or says whether one is right. */
function keyOfSigning(scene: Scene, call: Call): Value | undefined {
  const { label, library } = call.callee;
  if (library?.package === 'hmac' && (label === 'new' || label === 'digest'))
    return signsBody(scene, call) ? given(call, 0, 'key') : undefined;
  if (library?.package !== 'crypto') return undefined;
  if (label === 'createHmac') return signsBody(scene, call) ? call.values[1] : undefined;
  if (label !== 'verify') return undefined;
  const holder = library.base?.label;
  return call.values[holder === 'subtle' ? 1 : holder === 'crypto' ? 2 : 0];
}

/** The key of a call that throws unless a webhook's signature is right. */
function keyOfWebhook(call: Call): Value | undefined {
  const { label, library } = call.callee;
  if (/^construct(?:Event(?:Async)?|_event)$/.test(label))
    return library?.package === 'stripe' ? given(call, 2, 'secret') : undefined;
  const isStandard =
    label === 'verify' && /^(?:svix|standardwebhooks)$/.test(library?.package ?? '');
  return isStandard ? library?.base?.library?.call?.values[0] : undefined;
}

/** A user may hold a key that is written in the code, or that the request brings or selects. */
function isServersOwn(key: Value | undefined): boolean {
  const mark = markWithin(key);
  return key !== undefined && (mark === 'setting' || (!mark && stringOf(key) === undefined));
}

/** Neither caller can sign a request with a key that only the server and its peers hold. */
export function checkSignature(scene: Scene, call: Call): Value | undefined {
  const { request, answers } = scene;
  const throws = isServersOwn(keyOfWebhook(call));
  if (!throws && !(request.readsSignature && isServersOwn(keyOfSigning(scene, call))))
    return undefined;
  request.look();
  request.checksSignature = true;
  answers.events++;
  return throws ? refuse(scene, call.site) : scalar(null, 'privilege');
}
