import { NONE, Op } from '@bug-hunter/code-index/internal';
import { truthOf } from '../../evaluate/operators.js';
import { NULL, flatten, isThing, scalar, textOf } from '../../evaluate/values.js';
import type { Call, Value } from '../../evaluate/values.js';
import { MultiMap } from '../../program/multi-map.js';
import { coreOf, methodsOf, type Application, type Framework } from '../framework.js';
import { asHandler, attach } from '../http-handlers.js';
import { declaredCheck, links } from '../links.js';
import { Styles, type Link, type Router } from '../router.js';
import { servicesOf, withArguments } from '../services.js';
import { ProtoServices, type Procedure } from './proto-services.js';

const REGISTERS = /^Register(\w+)(?<!HTTP|Handler)Server$/;
/** grpc-gateway's and Kratos's. Those that end in `Server` call the service past its interceptors. */
const EXPOSES = /^Register(\w+?)(?:Handler(Server|Client|FromEndpoint)?|HTTP(Server))$/;
const MAX_NESTING = 6;

/** gRPC's servers, with the interceptors of go-grpc-middleware. */
export function grpc(app: Application): Framework {
  const { m } = app;
  const { program } = m;
  const services = new ProtoServices(app);
  const made = new Map<Router, Call>();
  /** By the name of their service. */
  const registered = new MultiMap<string, { procedure: Procedure; chain: readonly Link[] }>();
  const forwarding: { router: Router; name: string; site: number }[] = [];

  /** Whether a selector's matcher takes the procedure. */
  function matches(matcher: Value = NULL, { path }: Procedure): boolean | undefined {
    const [, service = '', method = ''] = path.split('/');
    const meta = m
      .make('object')
      .partial()
      .set('Service', scalar(service))
      .set('Method', scalar(method))
      .define('FullMethod', () => scalar(path));
    const given = isThing(matcher) ? matcher.library?.call?.values[0] : undefined;
    return truthOf(m, m.apply(given ?? m.member(matcher, 'Match'), [m.make('unknown'), meta]));
  }

  function opened(value: Value, to: Procedure, site: number, depth: number): Link[] {
    const { name = '', call, package: from = '' } = (isThing(value) && value.library) || {};
    const style = to.isStream ? Styles.streamInterceptor : Styles.unaryInterceptor;
    if (!call || depth > MAX_NESTING) return links(app, [value], style, site);
    const all = (values: readonly Value[]): Link[] =>
      flatten(m.list(values)).flatMap((one) => opened(one, to, call.site, depth + 1));
    const [first = NULL, second] = call.values;
    if (/^(?:With|Chain)?(?:Unary|Stream)(?:Interceptor|Server|ServerChain)$/.test(name)) {
      if (name.includes('Stream') !== to.isStream) return [];
      return [...all(call.values), ...(call.isPartial ? [unseen(call.site)] : [])];
    }
    if (/grpc-middleware\/interceptors\/selector$/.test(from)) {
      const runs = matches(second, to);
      return runs === false ? [] : all([first]).map((one) => ({ ...one, isDoubtful: !runs }));
    }
    if (/grpc-middleware\/(?:interceptors\/)?auth$/.test(from)) {
      const own = m.member(to.service, 'AuthFuncOverride');
      const check = coreOf(own) ? withArguments(app, own, 1, [scalar(to.path, 'route')]) : first;
      return links(app, [check], Styles.served, site);
    }
    // Its other options are no interceptors.
    return from === 'google.golang.org/grpc' ? [] : links(app, [value], style, site);
  }

  const unseen = (site: number): Link => declaredCheck('unknown', 'interceptors', site);

  function add(router: Router, name: string, procedure: Procedure, site: number): void {
    const { path, value, isStream, parameters } = procedure;
    const { values = [], site: at = site, isPartial } = made.get(router) ?? {};
    const chain = flatten(m.list(values)).flatMap((one) =>
      one.is === 'unknown' ? [unseen(at)] : opened(one, procedure, at, 0),
    );
    if (isPartial) chain.push(unseen(at));
    const streaming = parameters.length > 1 ? Styles.streaming : Styles.served;
    const style = isStream ? streaming : Styles.served;
    router.add({ kind: 'rpc', path, chain, handler: { value, style, site } });
    registered.add(name, { procedure, chain });
  }

  function bind(router: Router, to: Procedure, chain: readonly Link[], site: number): void {
    const handler = { value: to.value, style: Styles.served, site };
    for (const { method, path } of to.bindings)
      router.add({ methods: [method], path, chain, handler });
  }

  function expose(call: Call): Value | undefined {
    const { callee, values, site } = call;
    const [, name, way, own] = EXPOSES.exec(callee.label) ?? [];
    if (name === undefined) return undefined;
    const mux = own ? undefined : app.routerOf(values[1]);
    if (mux?.type !== 'GatewayMux' && !own) return undefined;
    const router = mux ?? app.router('GatewayMux');
    if ((way ?? own) !== 'Server') return (forwarding.push({ router, name, site }), NULL);
    const procedures = services.given(call, values.length - 1, name, 'Server');
    for (const procedure of procedures) bind(router, procedure, [], site);
    return procedures.length > 0 ? NULL : undefined;
  }

  return {
    packages: /^(?:google\.golang\.org\/grpc|github\.com\/go-kratos\/kratos)(?:\/|$)/,
    seeds: /^Register\w+(?:Server|HandlerFromEndpoint)$/,
    routers: {
      GatewayMux: {
        new: (_, { self }) => asHandler(app, self),
        HandlePath: (router, { values: [verb, path, value], site }) =>
          void attach(app, router, { methods: methodsOf(verb), path: textOf(path), value, site }),
      },
      GrpcServer: {
        new(router, call) {
          router.isRoot = true;
          made.set(router, call);
          asHandler(app, call.self);
        },
      },
    },
    generated(call) {
      const name = call.values.length === 2 && REGISTERS.exec(call.callee.label)?.[1];
      if (!name) return expose(call);
      const server = app.routerOf(call.values[0]);
      const isOther = server ? server.type !== 'GrpcServer' : call.values[0]?.is === 'object';
      const procedures = isOther ? [] : services.given(call, 1, name, 'Server');
      if (procedures.length === 0) return undefined;
      const router = server ?? app.router('GrpcServer');
      for (const procedure of procedures) add(router, name, procedure, call.site);
      return NULL;
    },
    // Another module, or a container, may register a service.
    finish() {
      for (const [embedded, types] of services.embedding().entries()) {
        const name = /^Unimplemented(\w+)Server$/.exec(embedded)?.[1];
        if (name === undefined || registered.has(name)) continue;
        const asked = program.named(Op.Function, program.intern(`${name}Server`));
        // Of several versions, the methods' shape tells.
        const [fn = NONE] = asked.length === 1 ? asked : [];
        const router = app.router('GrpcServer');
        for (const service of servicesOf(app, undefined, () => types))
          for (const procedure of services.of(service, name, program.operand(fn, 0)))
            add(router, name, procedure, procedure.value.node);
      }
      for (const { router, name, site } of forwarding)
        for (const { procedure, chain } of registered.get(name))
          bind(router, procedure, chain, site);
    },
  };
}
