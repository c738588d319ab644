import { scalar, stringOf, given, type Call, type Value } from '../../evaluate/values.js';
import { refuse } from './library-checks.js';
import { markWithin } from './request.js';
import type { Scene } from './scene.js';

/** The key of a call that makes a signature to compare with, or says whether one is right. */
function keyOfSigning(call: Call): Value | undefined {
  const { label, library } = call.callee;
  if (library?.package === 'hmac')
    return label === 'new' || label === 'digest' ? given(call, 0, 'key') : undefined;
  if (library?.package !== 'crypto') return undefined;
  if (label === 'createHmac') return call.values[1];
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
  if (!throws && !(request.readsSignature && isServersOwn(keyOfSigning(call)))) return undefined;
  request.look();
  answers.events++;
  return throws ? refuse(scene, call.site) : scalar(null, 'privilege');
}
