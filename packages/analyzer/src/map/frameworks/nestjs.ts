import type { EntryPoint } from '@bug-hunter/contracts';
import { setMetadata } from '../../evaluate/globals.js';
import {
  NULL,
  flatten,
  isThing,
  layersOf,
  lineOf,
  native,
  option,
  stringOf,
  textOf,
} from '../../evaluate/values.js';
import type { Call, Thing, Value } from '../../evaluate/values.js';
import { isWithin } from '../../resolve/conventions.js';
import { VERBS, each, isClass, pathsOf, type Application, type Framework } from '../framework.js';
import { covers, joinPaths, readPath, samplePath } from '../paths.js';
import { Styles, type Link } from '../router.js';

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

/** The calls that made the decorators of a class or a method, those of `applyDecorators` among them. */
export function declarations(holder: Thing): { name: string; call: Call; made: Thing }[] {
  const open = (made: Value): ReturnType<typeof declarations> => {
    const { name = '', call } = (isThing(made) && made.library) || {};
    if (!call || !isThing(made)) return [];
    return name === 'applyDecorators' ? call.values.flatMap(open) : [{ name, call, made }];
  };
  return [...new Set(layersOf(holder).flatMap(({ decorators }) => decorators))].flatMap(open);
}

/** A setting of the application, and the package that it is made in. */
interface Setting {
  name: string;
  call: Call;
}

export function nestjs(app: Application): Framework {
  const { m } = app;
  const classes = new Set<Thing>();
  const modules: { type: Thing; call: Call }[] = [];
  const settings: Setting[] = [];
  const named = (holder: Thing, name: string): Call[] =>
    declarations(holder).flatMap((at) => (at.name === name ? [at.call] : []));
  const packageOf = (node: number): string | undefined =>
    app.packages
      .map(({ dir }) => dir)
      .filter((dir) => isWithin(m.program.moduleOf(node).path, dir))
      .sort((a, b) => b.length - a.length)[0];
  /** A controller of a shared package belongs to whichever application there is. */
  const near = <T extends { call: Call }>(items: readonly T[], type: Thing): T[] => {
    const own = packageOf(type.node);
    const hasOwn = settings.some(({ call }) => packageOf(call.site) === own);
    return items.filter(({ call }) => !hasOwn || packageOf(call.site) === own);
  };

  function guard(value: Value, site: number): Link {
    if (!isThing(value)) return { value, style: Styles.predicate, site };
    const self = isClass(value)
      ? m.apply(value, [], { isNew: true, isPartial: true, site })
      : value;
    const method = self.is === 'object' ? m.member(self, 'canActivate') : value;
    // A guard that adds nothing to a library's is that library's.
    const inherited = lineOf(value).find(({ library }) => library?.call);
    const isOwn = method.is === 'function';
    return {
      value: isOwn ? method : (inherited ?? value),
      self: isOwn && isThing(self) ? self : undefined,
      style: Styles.predicate,
      site,
      name: value.label,
    };
  }
  const guardsOf = (holder: Thing): Link[] =>
    named(holder, 'UseGuards')
      .reverse()
      .flatMap(({ values, site }) => values.map((value) => guard(value, site)));

  /** The prefix that `RouterModule` gives each module. */
  function modulePaths(
    routes: Value | undefined,
    before: string,
    paths: Map<Value, string>,
  ): Map<Value, string> {
    for (const route of flatten(routes)) {
      const path = isClass(route) ? before : `${before}/${textOf(m.member(route, 'path'))}`;
      paths.set(isClass(route) ? route : m.member(route, 'module'), path);
      if (!isClass(route) && paths.size < 500)
        modulePaths(m.member(route, 'children'), path, paths);
    }
    return paths;
  }

  /** Whether a route is among those that a list of paths, route objects and controllers names. */
  const isAmong = (
    targets: readonly Value[],
    type: Thing,
    method: string,
    url: string,
    isPrefix: boolean,
  ): boolean =>
    targets
      .flatMap((target) => flatten(target))
      .some((target) => {
        if (isClass(target)) return target === type;
        const wanted = target.is === 'object' ? m.member(target, 'method') : NULL;
        const fits = !isThing(wanted) || ['ALL', method].includes(wanted.label);
        const pattern = textOf(target.is === 'object' ? m.member(target, 'path') : target).replace(
          /\(\.\*\)/,
          '*',
        );
        return fits && covers(m.r.patterns, { pattern, isPrefix }, url) === true;
      });

  /** What the `configure` methods of modules apply. */
  function configured(): {
    links: Link[];
    call: Call;
    skips: Value[];
    targets: readonly Value[];
  }[] {
    const found: ReturnType<typeof configured> = [];
    for (const { type, call } of modules) {
      const consumer = m.make('object');
      let current: (typeof found)[number] = { links: [], call, skips: [], targets: [] };
      consumer.set(
        'apply',
        native(({ values, site }) => {
          const links = values.map((value): Link => {
            const self = isClass(value)
              ? m.apply(value, [], { isNew: true, isPartial: true, site })
              : undefined;
            return {
              value: self ? m.member(self, 'use') : value,
              self: isThing(self) ? self : undefined,
              style: Styles.express,
              site,
              name: isThing(value) ? value.label : undefined,
            };
          });
          current = { links, call, skips: [], targets: [] };
          return consumer;
        }),
      );
      consumer.set(
        'exclude',
        native(({ values }) => (current.skips.push(...values), consumer)),
      );
      consumer.set(
        'forRoutes',
        native(({ values }) => (found.push({ ...current, targets: values }), consumer)),
      );
      const configure = m.prototypeOf(type).fields?.get('configure');
      if (configure)
        m.apply(configure, [consumer], {
          self: Object.assign(m.instanceOf(type), { isPartial: true }),
        });
    }
    return found;
  }

  function finish(): void {
    const provided = modules.flatMap(({ call }) =>
      flatten(option(call, 'providers')).flatMap((provider) => {
        const token = provider.is === 'object' ? m.member(provider, 'provide') : NULL;
        const used = ['useClass', 'useExisting', 'useValue', 'useFactory']
          .map((key) => isThing(provider) && provider.fields?.get(key))
          .find(Boolean);
        return isThing(token) && token.label === 'APP_GUARD' && used
          ? [{ call, link: guard(used, call.site) }]
          : [];
      }),
    );
    const middleware = configured();
    const router = Object.assign(app.router('Nest'), { isRoot: true });
    for (const type of classes) {
      const own = near(settings, type);
      const setting = (name: string): Call[] =>
        own.flatMap((at) => (at.name === name ? [at.call] : []));
      const paths = setting('register').reduce(
        (all, { values }) => modulePaths(values[0], '', all),
        new Map<Value, string>(),
      );
      const modulePath =
        modules.flatMap((at) =>
          flatten(option(at.call, 'controllers')).includes(type) ? (paths.get(at.type) ?? []) : [],
        )[0] ?? '';
      const global = [
        ...near(provided, type).map(({ link }) => link),
        ...setting('useGlobalGuards').flatMap(({ values, site }) =>
          values.map((value) => guard(value, site)),
        ),
      ];
      const used = setting('use').flatMap(({ values, site }) =>
        values[0]?.is === 'function' ? [{ value: values[0], style: Styles.express, site }] : [],
      );
      const [controller] = named(type, 'Controller');
      const [prefix] = setting('setGlobalPrefix');
      const [versioning] = setting('enableVersioning');
      const ofClass = lineOf(type).filter(isClass).flatMap(guardsOf);
      const methods = new Map(
        lineOf(m.prototypeOf(type))
          .reverse()
          .flatMap(({ fields }) => [...(fields ?? [])]),
      );
      for (const [key, method] of methods) {
        if (!isThing(method) || key === 'constructor') continue;
        const declared = declarations(method).filter(({ name }) => Object.hasOwn(KINDS, name));
        const handler: Link = {
          value: method,
          style: Styles.declared,
          site: method.node,
          self: 'view',
        };
        const guards = (): Link[] => [...global, ...ofClass, ...guardsOf(method)];
        if (key === 'process' && declared.length === 0 && named(type, 'Processor').length > 0) {
          router.add({
            kind: 'job',
            methods: [],
            path: textOf(named(type, 'Processor')[0]?.values[0]),
            chain: [],
            handler,
            view: { type },
          });
        }
        for (const { name, call } of declared) {
          const kind = KINDS[name] ?? 'http';
          if (kind !== 'http') {
            const given =
              stringOf(call.values[0]) ??
              stringOf(option(call, 'name')) ??
              stringOf(option(call, 'cmd')) ??
              key;
            router.add({
              kind,
              methods: [],
              path: kind === 'graphql' && name !== 'ResolveField' ? `${name}.${given}` : given,
              chain: name === 'Process' ? [] : guards(),
              handler,
              view: { type },
            });
            continue;
          }
          const verb = name === 'Sse' ? 'GET' : name.toUpperCase();
          const start =
            controller?.values[0]?.is === 'object'
              ? option(controller, 'path')
              : controller?.values[0];
          const version =
            named(method, 'Version')[0]?.values[0] ??
            (controller && option(controller, 'version')) ??
            (versioning && option(versioning, 'defaultVersion'));
          const style = versioning && option(versioning, 'type');
          const isInPath = versioning !== undefined && (!isThing(style) || style.label === 'URI');
          const letter = (versioning && option(versioning, 'prefix')) ?? {
            is: 'scalar',
            value: 'v',
          };
          const versions =
            isInPath && version
              ? flatten(version).map((one) =>
                  stringOf(one) === undefined ? '' : (stringOf(letter) ?? '') + textOf(one),
                )
              : [''];
          for (const path of pathsOf(app, start).flatMap((first) =>
            pathsOf(app, call.values[0]).map((last) => joinPaths([modulePath, first, last])),
          )) {
            const url = samplePath(readPath(path));
            const isBare =
              !prefix || isAmong([option(prefix, 'exclude') ?? NULL], type, verb, url, false);
            const before = near(middleware, type).filter(
              ({ targets, skips }) =>
                isAmong(targets, type, verb, url, true) && !isAmong(skips, type, verb, url, false),
            );
            const chain = [...used, ...before.flatMap(({ links }) => links), ...guards()];
            for (const one of versions)
              router.add({
                kind,
                methods: [verb],
                path: joinPaths([isBare ? '' : textOf(prefix.values[0]), one, path]),
                chain,
                handler,
                view: { type },
              });
          }
        }
      }
    }
  }

  /** A decorator may also be applied by hand, inside one of the repository's own. */
  const applied = (call: Call): undefined => {
    const [target, , descriptor] = call.values;
    const holder = descriptor ? m.member(descriptor, 'value') : target;
    if (!isThing(holder)) return undefined;
    if (!holder.decorators.includes(call.callee))
      holder.decorators = [call.callee, ...holder.decorators];
    for (const { name, call: made } of declarations(holder)) {
      if (name === 'SetMetadata')
        setMetadata(holder, made.values[0] ?? NULL, made.values[1] ?? NULL);
      if (HOLDERS.includes(name) && isClass(holder)) classes.add(holder);
      if (name === 'Module' && !modules.some(({ type }) => type === holder))
        modules.push({ type: holder, call: made });
    }
    return undefined;
  };
  const setting =
    (name: string) =>
    (call: Call): undefined => {
      if (name !== 'register' || call.callee.library?.base?.label === 'RouterModule')
        settings.push({ name, call });
      return undefined;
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
        () => applied,
      ),
      ...each('setGlobalPrefix enableVersioning useGlobalGuards use register', setting),
      mixin: ({ values }) => values[0],
    },
    finish,
  };
}
