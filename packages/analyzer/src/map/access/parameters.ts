import { NONE, Op } from '@bug-hunter/code-index/internal';
import { metadataOf } from '../../evaluate/metadata.js';
import {
  NEVER,
  NULL,
  either,
  flatten,
  given,
  isNull,
  isOpaque,
  isThing,
  layersOf,
  lineOf,
  option,
  optionsOf,
  scalar,
  stringOf,
  unknown,
  type Call,
  type Thing,
  type Value,
} from '../../evaluate/values.js';
import { isClass, libraryParent } from '../framework.js';
import { dependencyOf } from '../frameworks/fastapi.js';
import { declarations } from '../frameworks/nest-declarations.js';
import { passesCheck, refuse } from './library-checks.js';
import { meaningOf } from './meanings.js';
import type { Scene } from './scene.js';
import { Words } from './words.js';

/** Where the scopes that `Security(…)` asks for wait for the dependency that takes them. */
export const SCOPES = '#scopes';

/** What a framework passes for a parameter of this name. */
export function byName({ m, request, next, entry }: Scene, name: string): Value {
  if (Words.next.test(name)) return next;
  if (Words.exchange.test(name)) return request.exchange;
  if (name === 'view_func') return m.apply(request.read('getHandler'), []);
  // Connexion hands an operation the caller whom its security scheme has found.
  if (entry.framework === 'OpenApi' && /^(?:user|token_info)$/.test(name))
    return request.ofCaller('credential');
  return unknown('input', name);
}

/** What it passes for one of this type, or with this default or decorator. */
export function byDeclaration(scene: Scene, declared: Value, parameter: number): Value | undefined {
  const { m, request } = scene;
  const options = optionsOf(declared).filter(isThing);
  const type = options.findLast(({ library }) => library?.call) ?? options[0];
  const dependency = type && dependencyOf(type);
  const { name = '', call } = type?.library ?? {};
  if (type && dependency) {
    const run = (): Value =>
      depend(scene, isNull(dependency) ? classOf(scene, parameter) : dependency, type.node);
    const own = call && option(call, 'scopes');
    if (!own) return run();
    // They add to those above, and hold only for what this dependency asks for.
    const above = scopesOf(scene);
    request.write(SCOPES, m.list([...flatten(above), ...flatten(own)]));
    const result = run();
    request.write(SCOPES, above);
    return result;
  }
  if (name === 'SecurityScopes') return m.make('object').partial().set('scopes', scopesOf(scene));
  const maker = call?.callee.library;
  if (call && maker?.name === 'createParamDecorator' && maker.call)
    return m.apply(maker.call.values[0] ?? NULL, [call.values[0] ?? NULL, request.exchange]);
  if (call && /^(?:Headers?|Cookie)$/.test(name)) {
    const alias = m.r.language.hasPythonObjects ? option(call, 'alias') : given(call, 0);
    if (!alias && name === 'Headers') return request.credentials;
    return request.credential(scalar(stringOf(alias) ?? m.program.text(parameter)));
  }
  if (call && name === 'Session') return request.credentials;
  return /^(?:Req|Res|Request|Response|WebSocket|HTTPConnection|Context|Ctx|ConnectedSocket)$/.test(
    name,
  )
    ? request.exchange
    : undefined;
}

function scopesOf({ m, request }: Scene): Value {
  request.uses++;
  request.reads.add(SCOPES);
  return request.written.get(SCOPES) ?? m.list([]);
}

/** A `Depends()` that names nothing makes the parameter's own class. */
function classOf({ m }: Scene, parameter: number): Value {
  const types = m.r.uses
    .of(parameter)
    .filter((at) => m.program.op(at) === Op.Annotate)
    .flatMap((at) => optionsOf(m.identities.valueOf(m.program.operand(at, 1), m.frame)));
  return types.find(isClass) ?? NULL;
}

/** A generator gives a list, which starts at the keyword before what it returns. */
function yielded({ m: { program, r } }: Scene, result: Value): Value {
  const isYield = ({ node }: Thing): boolean =>
    node !== NONE &&
    r.uses
      .of(node)
      .some((at) => program.op(at) === Op.Return && program.start(at) > program.start(node));
  if (result === NEVER) return result;
  return either(
    optionsOf(result).map((one) => (one.is === 'list' && isYield(one) && one.items?.[0]) || one),
  );
}

/** What a dependency of FastAPI's gives. */
export function depend(scene: Scene, dependency: Value, site: number): Value {
  const { m, request } = scene;
  if (!isThing(dependency)) return unknown('input');
  const isInherited = dependency.is === 'object' && isOpaque(m.member(dependency, '__call__'));
  if (!isInherited && (!isOpaque(dependency) || dependency.wraps))
    return yielded(scene, m.apply(dependency, [], { isPartial: true, site }));
  const type = isInherited ? m.member(dependency, 'constructor') : dependency;
  const check = libraryParent(type);
  if (!check || check.label.endsWith('Form')) return unknown('input');
  if (!passesCheck(scene, check, site === NONE ? check.node : site)) return refuse(scene, site);
  return meaningOf(m, check) ? request.ofCaller('credential') : unknown();
}

/** What Nest's `Reflector` reads from a handler or its class. */
export function reflected(
  { m }: Scene,
  { callee, values: [key = NULL, targets] }: Call,
): Value | undefined {
  if (!/^get(?:All\w*)?$/.test(callee.label) || targets === undefined) return undefined;
  const holders = flatten(targets);
  // Until the route is known, so is nothing that it declares.
  if (holders.some(({ mark }) => mark === 'route')) return unknown('route');
  if (!holders.some(({ is }) => is === 'function')) return undefined;
  const all = holders.filter(isThing).flatMap((one) => (isClass(one) ? lineOf(one) : [one]));
  for (const holder of all) {
    const made = declarations(holder).find(({ call }) => call.callee === key);
    const value = made ? (made.call.values[0] ?? m.make('object')) : metadataOf(holder, key);
    if (value && !isNull(value)) return value;
  }
  return callee.label === 'getAllAndMerge' ? m.list([]) : NULL;
}

/** Flask's `view_functions`, in which a hook looks up the view of the request to read its flags. */
export function viewFunctions({ m, request }: Scene): Value {
  const handler = m.apply(request.read('getHandler'), []);
  const layers = isThing(handler) && !handler.mark ? layersOf(handler) : undefined;
  // `functools.wraps` copies the attributes of what it wraps.
  const view = layers
    ? m.make('object').inherit(layers.filter(({ is }) => is === 'function'))
    : unknown('route');
  const all = m.make('object').define('get', () => view);
  all.lookUp = (): Value => view;
  return all;
}
