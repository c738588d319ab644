import {
  NULL,
  flatten,
  given,
  isThing,
  native,
  option,
  stringOf,
  textOf,
  type Call,
  type Thing,
  type Value,
} from '../../evaluate/values.js';
import {
  VERBS,
  coreOf,
  decorator,
  each,
  isClass,
  methodsOf,
  ownMember,
  pathsOf,
  type Application,
  type Framework,
  type Method,
} from '../framework.js';
import { links } from '../links.js';
import { Styles, type Link, type Router } from '../router.js';
import { beforeView, decorating, verbRoutes, viewBehind } from './views.js';

/** Flask and Quart with their REST extensions, and Bottle. */
export function flask(app: Application): Framework {
  const views = new Map<Thing, Thing>();

  const blueprints = new Set<Router>();

  function addClass(
    router: Router,
    type: Thing,
    path: string,
    site: number,
    outer: Link[],
    handlerType: string,
    endpoint: string,
  ): void {
    const declared = (name: string, verb: string): Value | undefined => {
      const value = ownMember(app, type, name);
      return value?.is === 'object' ? value.fields?.get(verb) : value;
    };
    const routes = verbRoutes(app, type, site);
    const before = beforeView(app, type, ['dispatch_request'], site);
    const [own] = before;
    if (routes.length === 0 && own)
      routes.push({
        kind: 'http',
        methods: methodsOf(ownMember(app, type, 'methods')),
        chain: [],
        handler: own,
        view: { type },
      });
    for (const route of routes) {
      const verb = route.methods[0]?.toLowerCase() ?? '';
      const chain = [
        ...outer,
        ...decorating(app, declared('decorators', verb), site),
        ...before.filter((link) => link !== route.handler),
        ...decorating(app, declared('method_decorators', verb), site),
      ];
      router.add({ ...route, path, chain, handlerType, endpoint });
    }
  }

  function add(router: Router, call: Call, view: Value, site: number, methods?: string[]): void {
    const type = isClass(view) ? view : viewBehind(views, view);
    const endpoint =
      stringOf(option(call, 'endpoint')) ??
      (type ? (isThing(view) ? view.label : type.label) : coreOf(view)?.label) ??
      '';
    const handler = { value: view, style: Styles.declared, site };
    for (const path of pathsOf(app, given(call, 0, 'rule') ?? option(call, 'path'))) {
      if (type)
        addClass(
          router,
          type,
          path,
          site,
          isThing(view) && view.wraps ? [handler] : [],
          'FlaskHandler',
          endpoint,
        );
      else if (methods?.length === 0)
        router.add({ kind: 'socket', methods, path, chain: [], handler });
      else
        router.add({
          kind: 'http',
          methods: methods ?? methodsOf(option(call, 'methods') ?? option(call, 'method')),
          path,
          chain: [],
          handler,
          handlerType: 'FlaskHandler',
          endpoint,
        });
    }
  }

  const route =
    (methods?: string[]): Method =>
    (router, call) =>
      decorator((view, site) => add(router, call, view, site, methods));
  const routing = {
    route: route(),
    websocket: route([]),
    ...each(VERBS, (verb) => route([verb.toUpperCase()])),
  };
  const hook =
    (list: 'hooks' | 'globalHooks'): Method =>
    (router, { values, site }) => {
      router[list].push(...links(app, values, Styles.before, site));
      return values[0];
    };
  const register: Method = (router, call) => {
    const [inner, prefix] = [
      app.routerOf(call.values[0] ?? option(call, 'blueprint')),
      option(call, 'url_prefix'),
    ];
    return inner && void router.mount(textOf(prefix ?? NULL), inner, [], prefix !== undefined);
  };
  const mountIn: Method = (router, call) =>
    void app.routerOf(given(call, 0, 'app'))?.mount('', router);
  const addResource = (
    router: Router,
    type: Value | undefined,
    paths: readonly Value[],
    site: number,
  ): undefined => {
    for (const path of isClass(type) ? paths.flatMap((one) => flatten(one)) : [])
      if (isClass(type))
        addClass(router, type, textOf(path), site, [], 'ResourceHandler', type.label.toLowerCase());
    return undefined;
  };
  const namespace = (router: Router, call: Call): void => {
    router.prefix = textOf(option(call, 'path') ?? given(call, 0, 'name'));
    router.hooks.push(...decorating(app, option(call, 'decorators'), call.site));
  };
  return {
    routers: {
      FlaskRouter: {
        ...routing,
        new(router, call) {
          const isPart =
            call.callee.label.endsWith('Blueprint') || option(call, 'url_prefix') !== undefined;
          if (isPart) blueprints.add(router);
          return void Object.assign(router, {
            isRoot: !isPart,
            keepsSlash: true,
            name: isPart ? textOf(call.values[0]) : '',
            prefix: textOf(option(call, 'url_prefix') ?? NULL),
          });
        },
        add_url_rule: (router, call) =>
          void (
            given(call, 2, 'view_func') &&
            add(router, call, given(call, 2, 'view_func') ?? NULL, call.site)
          ),
        ...each('register_blueprint register_api', () => register),
        before_request: hook('hooks'),
        before_app_request: hook('globalHooks'),
      },
      FlaskApi: {
        new(router, call) {
          router.keepsSlash = true;
          if (call.callee.label === 'Namespace') return void namespace(router, call);
          router.prefix = textOf(option(call, 'prefix') ?? NULL);
          router.hooks.push(...decorating(app, option(call, 'decorators'), call.site));
          return mountIn(router, call);
        },
        init_app: mountIn,
        register_blueprint: register,
        add_resource: (router, { values: [type, ...paths], site }) =>
          addResource(router, type, paths, site),
        ...each(
          'route resource',
          (): Method => (router, call) =>
            decorator((type, site) => addResource(router, type, call.values, site)),
        ),
        add_namespace(router, call) {
          const [inner, path] = [app.routerOf(given(call, 0, 'ns')), given(call, 1, 'path')];
          return inner && void router.mount(textOf(path ?? NULL), inner, [], path !== undefined);
        },
        namespace(router, call) {
          const [inner, holder] = app.nested('FlaskApi');
          inner.keepsSlash = true;
          namespace(inner, call);
          router.mount('', inner);
          return holder;
        },
      },
      Bottle: { ...routing, new: (router) => void (router.isRoot = true) },
    },
    packages: /^(?:flask|quart|flask_smorest|flask_restful|flask_restx|flask_restplus)$/,
    calls: {
      as_view({ self, values }) {
        if (!isClass(self)) return undefined;
        const view = native(() => NULL, stringOf(values[0]) ?? self.label);
        views.set(view, self);
        return view;
      },
    },
    /** Whatever registers a blueprint can add no check to it, so one application's hooks are all that runs first. */
    finish() {
      const tops = app.routers.filter(
        ({ type, isMounted }) => type.startsWith('Flask') && !isMounted,
      );
      const [root, other] = tops.filter(({ isRoot }) => isRoot);
      for (const router of root && !other ? tops : [])
        if (blueprints.has(router)) root?.mount('', router);
    },
  };
}
