import { groupBy, type EntryPoint } from '@bug-hunter/contracts/internal';
import { setMetadata } from '../../evaluate/metadata.js';
import { NULL, flatten, isThing, lineOf, option, stringOf, textOf } from '../../evaluate/values.js';
import type { Call, Thing, Value } from '../../evaluate/values.js';
import { isWithin } from '../../resolve/conventions.js';
import { VERBS, each, isClass, ownMembers } from '../framework.js';
import type { Application, Framework } from '../framework.js';
import { joinPaths, readPath, samplePath } from '../paths.js';
import type { Link, Route, Router } from '../router.js';
import { NestChains, type Applied } from './nest-chains.js';
import { declarations, declaredWith } from './nest-declarations.js';
import { modulePaths, ownPaths, versionsOf } from './nest-paths.js';
import { viewMethod } from './views.js';

const HOLDERS = ['Controller', 'Resolver', 'WebSocketGateway', 'Processor'];
const KINDS: Readonly<Record<string, EntryPoint['kind']>> = {
  ...each(
    [...VERBS, 'all', 'sse'].map((verb) => verb.replace(/^./, (first) => first.toUpperCase())),
    () => 'http' as const,
  ),
  ...each('Query Mutation Subscription ResolveField', () => 'graphql' as const),
  ...each('MessagePattern EventPattern Process', () => 'job' as const),
  GrpcMethod: 'rpc',
  SubscribeMessage: 'socket',
};

/** What holds for all the routes of one application. */
interface NestApplication {
  /** The path that each controller's module starts at. */
  starts: ReadonlyMap<Value, string>;
  prefix: Call | undefined;
  versioning: Call | undefined;
  used: Link[];
  middleware: Applied[];
  guards: Link[];
}

export function nestjs(app: Application): Framework {
  const { m } = app;
  const chains = new NestChains(app);
  const classes = new Set<Thing>();
  const modules = new Map<Thing, Call>();
  const settings: { name: string; call: Call }[] = [];
  const dirs = app.packages.map(({ dir }) => dir).sort((a, b) => b.length - a.length);
  const packageOf = (node: number): string | undefined => {
    const { path } = m.program.moduleOf(node);
    return dirs.find((dir) => isWithin(path, dir));
  };

  /** What holds for the controllers of one package. Those of a shared one belong to whichever application there is. */
  function applicationOf(
    dir: string | undefined,
    provided: Pick<Applied, 'call' | 'links'>[],
    applied: Applied[],
  ): NestApplication {
    const hasOwn = settings.some(({ call }) => packageOf(call.site) === dir);
    const near = <T extends { call: Call }>(items: readonly T[]): T[] =>
      items.filter(({ call }) => !hasOwn || packageOf(call.site) === dir);
    const setting = (name: string): Call[] =>
      near(settings).flatMap((at) => (at.name === name ? [at.call] : []));
    // Of several servers in one package, the main one starts nearest to its root.
    const depth = ({ site }: Call): number => m.program.moduleOf(site).path.split('/').length;
    const main = (name: string): Call | undefined =>
      setting(name).sort((a, b) => depth(a) - depth(b))[0];
    const starts = new Map<Value, string>();
    for (const { values } of setting('register')) modulePaths(m, values[0], '', starts);
    for (const [module, call] of modules)
      for (const type of starts.has(module) ? flatten(option(call, 'controllers')) : [])
        starts.set(type, starts.get(module) ?? '');
    return {
      starts,
      prefix: main('setGlobalPrefix'),
      versioning: main('enableVersioning'),
      middleware: near(applied),
      used: setting('use').flatMap(({ values, site }) =>
        values[0]?.is === 'scalar' ? [] : chains.middleware(values, site),
      ),
      guards: [
        ...near(provided).flatMap(({ links }) => links),
        ...setting('useGlobalGuards').flatMap(({ values, site }) =>
          values.map((value) => chains.guard(value, site)),
        ),
      ],
    };
  }

  function addClass(router: Router, own: NestApplication, type: Thing): void {
    const { prefix, versioning, starts } = own;
    const [controller] = declaredWith(type, 'Controller');
    const [processor] = declaredWith(type, 'Processor');
    const ofClass = lineOf(type)
      .filter(isClass)
      .map((one) => chains.guardsOf(one))
      .reverse()
      .flat();

    function addHttp(
      route: Pick<Route, 'handler' | 'view' | 'chain'>,
      verb: string,
      method: Thing,
      call: Call,
    ): void {
      for (const path of ownPaths(app, starts.get(type) ?? '', controller, call)) {
        const named = { type, method: verb, url: samplePath(readPath(path)) };
        const isBare = !prefix || chains.isAmong([option(prefix, 'exclude') ?? NULL], named, false);
        const before = own.middleware.filter(
          ({ targets, skips }) =>
            chains.isAmong(targets, named, true) && !chains.isAmong(skips, named, false),
        );
        const chain = [...own.used, ...before.flatMap(({ links }) => links), ...route.chain];
        for (const version of versionsOf(method, controller, versioning)) {
          const whole = joinPaths([isBare ? '' : textOf(prefix.values[0]), version, path]);
          router.add({ ...route, methods: [verb], chain, path: whole });
        }
      }
    }

    for (const [key, method] of ownMembers(app, type)) {
      if (!isThing(method) || key === 'constructor') continue;
      const common = { handler: viewMethod(method, method.node), view: { type } };
      const declared = declarations(method).filter(({ name }) => Object.hasOwn(KINDS, name));
      if (key === 'process' && declared.length === 0 && processor)
        router.add({ ...common, kind: 'job', path: textOf(processor.values[0]) });
      for (const { name, call } of declared) {
        const kind = KINDS[name] ?? 'http';
        const isIndirect = kind === 'socket' || name === 'ResolveField';
        // Global guards run for neither a gateway's messages nor the fields of a type.
        const global = isIndirect ? [] : own.guards;
        const chain = name === 'Process' ? [] : [...global, ...ofClass, ...chains.guardsOf(method)];
        const given =
          [call.values[0], option(call, 'name'), option(call, 'cmd')].map(stringOf).find(Boolean) ??
          key;
        const holder = name === 'ResolveField' ? type.label.replace(/Resolver$/, '') : name;
        if (kind === 'http') {
          const verb = name === 'Sse' ? 'GET' : name.toUpperCase();
          addHttp({ ...common, chain }, verb, method, call);
        } else {
          const path = kind === 'graphql' ? `${holder}.${given}` : given;
          (isIndirect ? indirect : router).add({ ...common, kind, chain, path });
        }
      }
    }
  }

  /** For what is reached through a connection or through another field, whose checks come first. */
  const indirect = app.router('Nest');

  function finish(): void {
    const provided = [...modules.values()].map((call) => ({
      call,
      links: flatten(option(call, 'providers')).flatMap((one) => chains.provided(one, call.site)),
    }));
    const applied = [...modules].flatMap(([type, call]) => chains.configured(type, call));
    const router = Object.assign(app.router('Nest'), { isRoot: true });
    for (const [dir, types] of groupBy([...classes], ({ node }) => packageOf(node))) {
      const own = applicationOf(dir, provided, applied);
      for (const type of types) addClass(router, own, type);
    }
  }

  /** A decorator may also be applied by hand, inside one of the repository's own. */
  const decorates = (call: Call): undefined => {
    const [target, , descriptor] = call.values;
    const holder = descriptor ? m.member(descriptor, 'value') : target;
    if (!isThing(holder)) return;
    if (!holder.decorators.includes(call.callee))
      holder.decorators = [call.callee, ...holder.decorators];
    for (const { name, call: made } of declarations(holder)) {
      if (name === 'SetMetadata')
        setMetadata(holder, made.values[0] ?? NULL, made.values[1] ?? NULL);
      if (HOLDERS.includes(name) && isClass(holder)) classes.add(holder);
      if (name === 'Module') modules.set(holder, made);
    }
  };
  const setting =
    (name: string) =>
    (call: Call): undefined => {
      if (name !== 'register' || call.callee.library?.base?.label === 'RouterModule')
        settings.push({ name, call });
    };
  return {
    packages: /^@nestjs\//,
    seeds:
      /^(?:Controller|Resolver|WebSocketGateway|Processor|Module|setGlobalPrefix|enableVersioning|useGlobalGuards)$/,
    calls: {
      ...each(
        [
          ...HOLDERS,
          ...Object.keys(KINDS),
          'Module',
          'UseGuards',
          'SetMetadata',
          'applyDecorators',
        ].map((name) => `${name}()`),
        () => decorates,
      ),
      ...each('setGlobalPrefix enableVersioning useGlobalGuards use register', setting),
      mixin: ({ values }) => values[0],
    },
    finish,
  };
}
