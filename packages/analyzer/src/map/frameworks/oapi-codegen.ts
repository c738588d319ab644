import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { NULL, flatten, isThing, option, scalar, stringOf } from '../../evaluate/values.js';
import type { Call, Thing, Value } from '../../evaluate/values.js';
import { coreOf, type Application, type Framework } from '../framework.js';
import { wrappers } from '../http-handlers.js';
import { declaredCheck, links } from '../links.js';
import { declaredOperations, generatedName, takeParts } from '../operations.js';
import { Styles, type Link, type Route, type Router } from '../router.js';
import { handlerRouter, operationsOf, plainName, servicesOf, typeNameOf } from '../services.js';
import type { Operation } from '../services.js';
import { readOpenApi, type DeclaredOperation } from './open-api-documents.js';

const WIRES = /^(?:RegisterHandlers|HandlerFromMux|Handler(?=With|$))(?:With(?:BaseURL|Options))?$/;
const WRAPPER = /^ServerInterfaceWrapper\./;
const STRICT = /^strictHandler\./;

/** The handler that the application has written, and the middleware that only the generated code runs. */
interface Wiring {
  operation: Operation;
  outer: Value | undefined;
  strict: Value | undefined;
}

/** Servers of oapi-codegen, plain and strict. Without their generated code, the document gives the routes. */
export function oapiCodegen(app: Application): Framework {
  const { m } = app;
  const { program, r } = m;
  const documents = memoized(() => readOpenApi(app.files));
  const methodsOf = memoized(
    (service: Thing) => new Map(operationsOf(app, service).map((one) => [one.name, one])),
  );
  /** What the application has given to the generated functions. */
  const passed = new Set<Value>();
  /** The links are made once for all routes, and so tried once. */
  const outerLinks = new Map<Value | undefined, Link[]>();

  /** The validator of requests enforces an operation's `security`, once it is given a function for that. */
  const guards = memoized((): ReadonlyMap<string, DeclaredOperation['guard']> => {
    const name = program.intern('AuthenticationFunc');
    const isEnforced = [...program.named(Op.Define, name), ...program.named(Op.Store, name)].some(
      (at) => r.heap.functionsAt(program.operand(at, 1)).length > 0,
    );
    const all = isEnforced ? documents().flatMap(({ operations }) => operations) : [];
    return new Map(all.map((operation) => [generatedName(operation), operation.guard]));
  });

  function outerChain({ type }: Router, outer: Value | undefined, site: number): Link[] {
    if (type === 'GinRouter') return links(app, [outer], Styles.aborting, site);
    if (type === 'FiberRouter') return links(app, [outer], Styles.pair, site);
    return wrappers(app, [outer], site).reverse();
  }

  function wired(router: Router, wiring: Wiring, site: number): Pick<Route, 'chain' | 'handler'> {
    const { operation, outer, strict } = wiring;
    const { name, value, parameters } = operation;
    takeParts(app, parameters, 'OperationParameter');
    const isStrict = typeNameOf(app, parameters[1] ?? NONE).endsWith('RequestObject');
    const isPair = typeNameOf(app, parameters[0] ?? NONE) === 'ResponseWriter';
    const own = router.type === 'GinRouter' ? Styles.aborting : Styles.chained;
    const inner = flatten(strict)
      .reverse()
      .map((one): Link => {
        const made = m.apply(one, [app.next, scalar(name, 'route')], { site });
        const style = Styles.intercepting;
        return { value: made, style, site, name: isThing(one) ? one.label : undefined };
      });
    const chain = outerLinks.get(outer) ?? outerChain(router, outer, site);
    outerLinks.set(outer, chain);
    const style = isStrict ? Styles.served : isPair ? Styles.http : own;
    const guard = guards().get(plainName(name));
    const declared = guard ? [declaredCheck(guard.level, guard.name, site)] : [];
    return { chain: [...declared, ...chain, ...inner], handler: { value, style, site } };
  }

  /** The method of the same name that a generated one calls on what it holds in `field`. */
  function calledBy(caller: Thing, field: string, name: string): Operation | undefined {
    const types = (): number[] =>
      r.bodies
        .within(caller.node)
        .filter((node) => program.is(node, Op.Call, name))
        .flatMap((site) => r.calls.targets.get(site))
        .flatMap(({ fn }) => r.types.typesOf(program.operand(fn, 0)));
    const services = servicesOf(app, m.member(caller.self ?? NULL, field), types);
    return services.flatMap((service) => methodsOf(service).get(name) ?? [])[0];
  }

  function unwrap(router: Router, route: Route, wrapper: Thing): void {
    const first = calledBy(wrapper, 'Handler', program.text(wrapper.node).replace(WRAPPER, ''));
    if (!first) return;
    const isStrict = STRICT.test(program.text(first.value.node));
    const operation = isStrict ? calledBy(first.value, 'ssi', first.name) : first;
    if (!operation) return;
    const outer = m.member(wrapper.self ?? NULL, 'HandlerMiddlewares');
    const strict = isStrict ? m.member(first.value.self ?? NULL, 'middlewares') : undefined;
    const { chain, handler } = wired(router, { operation, outer, strict }, route.handler.site);
    Object.assign(route, { handler, chain: [...route.chain, ...chain] });
  }

  function fromDocument(call: Call): Value | undefined {
    const { callee, values, site } = call;
    const isRegistered = callee.label.startsWith('Register');
    const [given, base] = isRegistered ? [values[1], values[0]] : values;
    const made = isThing(given) ? given.library?.call : undefined;
    const inner = made?.callee.label.startsWith('NewStrictHandler') ? made : undefined;
    const node = program.argument(inner?.site ?? site, inner || !isRegistered ? 0 : 1);
    const operations = servicesOf(app, inner?.values[0] ?? given, () =>
      r.types.typesOf(node),
    ).flatMap((service) => declaredOperations(app, service, documents()));
    if (operations.length === 0) return undefined;
    const target = option(call, 'BaseRouter') ?? base;
    const known = app.routerOf(target);
    const [router, holder] = known ? [known, target] : handlerRouter(app, 'ServeMux');
    const prefix = callee.label.endsWith('BaseURL') ? values[2] : option(call, 'BaseURL');
    const more = { outer: option(call, 'Middlewares'), strict: inner?.values[1] };
    for (const operation of operations) {
      const path = (prefix ? (stringOf(prefix) ?? operation.prefix) : '') + operation.path;
      router.add({
        methods: [operation.method],
        path,
        ...wired(router, { ...more, operation }, site),
      });
    }
    return holder;
  }

  function finish(): void {
    const all = app.routers.flatMap((router) =>
      router.parts.flatMap((part) => {
        const wrapper = part.is === 'route' ? coreOf(part.route.handler.value) : undefined;
        if (part.is !== 'route' || !wrapper || !WRAPPER.test(program.text(wrapper.node))) return [];
        const isPassed = passed.has(m.member(wrapper.self ?? NULL, 'Handler'));
        return { router, route: part.route, wrapper, isPassed };
      }),
    );
    const used = new Set(all.flatMap(({ wrapper, isPassed }) => (isPassed ? wrapper.node : [])));
    // The generated functions that nothing calls have been run too, and have added each route again.
    const strays = all.filter(({ wrapper, isPassed }) => !isPassed && used.has(wrapper.node));
    const dropped = new Set(strays.map(({ route }) => route));
    for (const router of new Set(strays.map((one) => one.router)))
      router.parts = router.parts.filter((part) => part.is !== 'route' || !dropped.has(part.route));
    for (const { router, route, wrapper } of all)
      if (!dropped.has(route)) unwrap(router, route, wrapper);
  }

  return {
    // An application need import nothing of the generator's.
    packages: /^(?:net\/http$|github\.com\/(?:gin-gonic|labstack|gofiber)\/)/,
    seeds: /^(?:RegisterHandlers|HandlerFromMux|HandlerWithOptions)/,
    generated(call) {
      const { callee, values, site } = call;
      if (!WIRES.test(callee.label)) return undefined;
      if (callee.is !== 'function') return fromDocument(call);
      if (site !== callee.node && !WIRES.test(program.text(program.owner(site))))
        for (const value of values) passed.add(value);
      return undefined;
    },
    finish,
  };
}
