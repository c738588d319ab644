import { NONE, Op } from '@bug-hunter/code-index/internal';
import { ofType } from '../evaluate/typed-values.js';
import { isThing, lineOf, native, optionsOf } from '../evaluate/values.js';
import type { Thing, Value } from '../evaluate/values.js';
import { coreOf, type Application } from './framework.js';
import { asHandler } from './http-handlers.js';
import type { Router } from './router.js';

// A service is a value whose methods generated code or a library calls for requests.

export interface Operation {
  name: string;
  /** The method, bound to its service. */
  value: Thing;
  parameters: number[];
}

const MAX_SERVICES = 4;

/** The repository's types that lend a value their methods, each as its `this`. */
function typesBehind({ m: { program, r } }: Application, value: Thing): number[] {
  return lineOf(value)
    .filter(({ is, node }) => is === 'object' && r.types.isType(node))
    .flatMap(({ node }) => r.heap.ancestry(program.operand(node, 0)))
    .filter((type) => !r.types.isInterface(type));
}

/** What is given as a service: the value itself, or where the run has lost it, one of each type. */
export function servicesOf(
  app: Application,
  value: Value | undefined,
  types: () => readonly number[],
): Thing[] {
  const { m } = app;
  const known = optionsOf(value)
    .filter(isThing)
    .filter((one) => typesBehind(app, one).length > 0);
  if (known.length > 0) return known;
  return types()
    .flatMap((type) => (m.r.types.isInterface(type) ? m.r.interfaces.implementers(type) : type))
    .filter(
      (type, at, all) => !isPlaceholder(app, m.program.owner(type)) && all.indexOf(type) === at,
    )
    .slice(0, MAX_SERVICES)
    .flatMap((type) => ofType(m, type) ?? []);
}

/** Generators write a type whose methods only answer that they are not there. */
function isPlaceholder({ m }: Application, fn: number): boolean {
  return m.program.text(fn).startsWith('Unimplemented');
}

/** The exported methods that the repository has written for a service. */
export function operationsOf(app: Application, service: Thing): Operation[] {
  const { m } = app;
  const { program, r } = m;
  const found = new Map<string, Operation>();
  for (const type of new Set(typesBehind(app, service))) {
    for (const define of r.types.members().get(type)?.values() ?? []) {
      const [name, fn] = [program.text(define), program.operand(define, 1)];
      m.spend(1);
      if (program.op(fn) !== Op.Function || !/^[A-Z]/.test(name) || found.has(name)) continue;
      const value = isPlaceholder(app, fn) ? undefined : m.identities.thingOf(fn)?.boundTo(service);
      if (value) found.set(name, { name, value, parameters: program.arguments(fn) });
    }
  }
  return [...found.values()];
}

/** The name of a parameter's type, without its package. */
export function typeNameOf({ m: { program } }: Application, parameter: number): string {
  return program.text(program.annotationsOf(parameter)[0] ?? NONE);
}

/** The spelling in which a schema's name and that of its Go method are the same. */
export const plainName = (name: string): string => name.replace(/[^a-z\d]/gi, '').toLowerCase();

/** A request is decoded into the parameter, as the source of this `#type` says. */
export function fill({ m: { r } }: Application, parameter: number | undefined, type: string): void {
  if (parameter !== undefined) r.library.filled.set(parameter, r.api.type(type));
}

/** A router that is served wherever the value that stands for it is used as a handler. */
export function handlerRouter(app: Application, type: string): [Router, Thing] {
  const [router, holder] = app.nested(type);
  asHandler(app, holder);
  return [router, holder];
}

/** The function, with further arguments after the first `count` that it is given. */
export function withArguments(
  { m }: Application,
  fn: Value,
  count: number,
  more: readonly Value[],
): Value {
  const core = coreOf(fn);
  if (!core || more.length === 0) return fn;
  const made = native(
    ({ values }) => m.apply(fn, [...values.slice(0, count), ...more]),
    core.label,
  );
  made.wraps = isThing(fn) ? fn : core;
  return made;
}
