import { Op } from '@bug-hunter/code-index/internal';
import { truthOf } from '../../../evaluate/operators.js';
import {
  NULL,
  isLacking,
  isOfCaller,
  isThing,
  markOf,
  optionsOf,
  scalar,
  stringOf,
  unknown,
  type Call,
  type Value,
} from '../../../evaluate/values.js';
import { faultOf, isError, someError } from './faults.js';
import { SENDER, nameOfKey } from './request.js';
import type { Scene } from './scene.js';
import { Names } from './words.js';

// The methods by which the frameworks read a request, and leave values on it.

const SAME =
  /^(?:Request|Req|Context|UserContext|RequestCtx|WithContext|Clone|Copy|Spec|URI|SetRequest|SetUserContext|SetContext)$/;
const CREDENTIAL = /^(?:GetHeader|Cookies?|Get\w*Cookie|HeaderParameter)$/;
const FIELD = /^(?:(?:Get|Default)?(?:Query|PostForm)|QueryParam|QueryTrim|(?:Post)?FormValue)$/;
const INPUT =
  /^(?:Params?(?:Int\d*)?|PathValue|PathParam|Query\w+|Body|FormFile|GetRawData|Referer)$/;
const BINDS = /^(?:(?:Should|Must)?Bind\w*|\w+Parser)$/;
const GETS =
  /^(?:Value|MustGet|Get(?:String|Bool|U?[iI]nt\d*|StringSlice|StringMap)?|Locals|UserValue)$/;

/** The variable that a call's result is put in, and the function that makes the call. */
export function hintsAt({ m: { program, r, frame } }: Scene, site: number): string[] {
  const reads = r.uses.of(site).filter((at) => program.op(at) === Op.Read);
  const inner = reads.flatMap((at) => r.uses.of(at)).filter((at) => program.op(at) === Op.Read);
  const getter = frame?.caller ? program.text(frame.fn).replace(/.*\./, '') : '';
  const isGetter = /^(?:must|get|current|extract)|From(?:Context|Ctx)$/i.test(getter);
  return [...[...reads, ...inner].map((at) => program.text(at)), isGetter ? getter : ''];
}

function valueAt(scene: Scene, key: Value | undefined, site: number): Value {
  const { m, request } = scene;
  const value = request.valueAt(key, hintsAt(scene, site));
  const isRight = value.mark === 'privilege';
  const isOpen = value.is === 'either' ? truthOf(m, value) === undefined : value.is === 'unknown';
  // Gin tells whether the key is there.
  if (!isOpen) m.later = [isLacking(value) && !isRight ? value : scalar(true)];
  return value;
}

/** An error that is left for an absent caller tells later links of that. */
function leave({ m, request, answers }: Scene, key: Value | undefined, value: Value): void {
  const isBlamed = request.who === 'anonymous' && isError(m, value) && answers.nearest?.isLack;
  request.leave(nameOfKey(key), isBlamed ? someError(m, 'credential', faultOf(m, value)) : value);
}

/** A library writes what the sender chooses into an object. */
export function fillWithInput({ m }: Scene, values: readonly Value[]): Value {
  for (const one of values.flatMap(optionsOf))
    if (one.is === 'object' && one.epoch === m.epoch) one.partial().mark = 'input';
  return unknown('input');
}

/** A call on the headers, the cookies or the session. */
export function ofCredentials({ request }: Scene, { callee: { label }, values }: Call): Value {
  const [key, value] = values.filter((one) => !request.is(one));
  if (/^(?:Set|Put|Add)$/.test(label)) {
    const name = stringOf(key);
    if (name !== undefined && value && (markOf(value) === 'input' || isOfCaller(value)))
      request.write(`.${name}`, value);
    return NULL;
  }
  if (/^Get(?:Multi|All)$/.test(label)) return request.credentials;
  const reads = /^(?:Get|Values|Peek|Exists|Has|Pop|Cookie)/.test(label) && key !== undefined;
  return reads ? request.credential(key) : unknown('input');
}

/** A method of the request or of a context around it, unless that replies. */
export function ofExchange(
  scene: Scene,
  { callee: { label }, values, site }: Call,
): Value | undefined {
  const { m, request, entry } = scene;
  const [first, second] = values;
  const isFiber = entry.framework.startsWith('Fiber');
  if (SAME.test(label)) return request.exchange;
  if (label === 'Response') return request.writer;
  if (label === 'Header' && first && !second) return request.credential(first);
  if (label === 'Header' || label === 'GetReqHeaders') return first ? NULL : request.credentials;
  if (label === 'BasicAuth' || (label === 'Cookies' && !first))
    return request.ofCaller('credential');
  if (label === 'Cookie' && isFiber && isThing(first)) return NULL;
  if (label.includes('Cookie') && CREDENTIAL.test(label) && !scene.answers.isInCore())
    return request.cookie(first);
  if (CREDENTIAL.test(label) || (label === 'Get' && isFiber)) return request.credential(first);
  if (FIELD.test(label)) return first ? request.field(first, hintsAt(scene, site)) : request.query;
  if (label === 'QueryParams' || label === 'FormParams') return request.query;
  if (/^(?:Client|Real|Remote)?IP$/.test(label)) return SENDER;
  if (INPUT.test(label)) return unknown('input');
  if (BINDS.test(label)) return fillWithInput(scene, values);
  if (label === 'Method') return request.read('method');
  if (/^(?:FullPath|RoutePattern)$/.test(label) || (label === 'Path' && !isFiber))
    return request.read('routerPath');
  if (/^(?:Path|OriginalURL|EscapedPath|RequestURI|String)$/.test(label) && !first)
    return request.read('pathname');
  if (/^(?:Set|Locals|SetValue|SetUserValue)$/.test(label) && second) {
    if (label !== 'Set' || !isFiber) leave(scene, first, second);
    return NULL;
  }
  if (/^Map(?:To)?$/.test(label) && first?.is === 'object') {
    request.leave(`#${first.label}`, first);
    return NULL;
  }
  if (!GETS.test(label) || !first) return undefined;
  const value = valueAt(scene, first, site);
  const isNeeded = label === 'MustGet' && isLacking(value) && request.who === 'anonymous';
  if (!isNeeded) return value;
  scene.answers.lacked(site);
  scene.answers.refuse('failure', site);
  return m.raise(NULL);
}

/** The functions of the standard library and of the routers that take a request or its context. */
export function withExchange(scene: Scene, { callee, values, self }: Call): Value | undefined {
  const { m, request } = scene;
  const { label, library } = callee;
  const [first, key, value] = values;
  if (label === 'WithValue' && value) {
    leave(scene, key, value);
    return request.exchange;
  }
  if (self || !request.is(first)) return undefined;
  if (library?.package === 'context') return request.exchange;
  if (/^(?:URLParam\w*|Vars|ParamsFromContext)$/.test(label)) return unknown('input');
  if (label !== 'CurrentRoute' && label !== 'RouteContext') return undefined;
  const route = m.make('object').partial();
  return route
    .define('GetName', () => request.read('endpoint'))
    .define('GetPathTemplate', () => request.read('routerPath'))
    .define('RoutePattern', () => request.read('routerPath'));
}

/** A field of a struct that is handed from link to link. */
export function ofHandedOn({ m, request }: Scene, base: Value, name: string): Value | undefined {
  if (!isThing(base) || base.is !== 'object') return undefined;
  const left = base.epoch === m.epoch ? undefined : request.left(`#${base.label}.${name}`);
  if (left || !Names.caller.test(name) || base.mark || !request.is(base)) return left;
  const value = base.fields?.get(name);
  const type = m.r.types.typeOf(base.node);
  const field = m.program.operand(m.r.types.field(type, m.program.intern(name)), 1);
  const isMethod = m.program.op(field) === Op.Function;
  if (value !== undefined || isMethod || field < 0) return undefined;
  if (request.who === 'anonymous') return request.ofCaller('caller');
  return Names.right.test(name) ? request.lackingRight() : request.ofCaller('caller');
}
