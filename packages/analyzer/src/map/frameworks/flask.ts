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
import { Styles, type NewRoute, type Router } from '../router.js';
import { beforeView, decorating, verbRoutes, viewBehind } from './views.js';

/** Flask and Quart with their REST extensions, and Bottle. */
export function flask(app: Application): Framework {
  const views = new Map<Thing, Thing>();

  const blueprints = new Set<Router>();

  /** What `shared` says holds for each of its methods. */
  function addClass(
    router: Router,
    type: Thing,
    site: number,
    shared: Omit<NewRoute, 'handler'>,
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
        ...(shared.chain ?? []),
        ...decorating(app, declared('decorators', verb), site),
        ...before.filter((link) => link !== route.handler),
        ...decorating(app, declared('method_decorators', verb), site),
      ];
      router.add({ ...route, ...shared, chain });
    }
  }

  function add(router: Router, call: Call, view: Value, site: number, methods?: string[]): void {
    const type = isClass(view) ? view : viewBehind(views, view);
    const endpoint =
      stringOf(option(call, 'endpoint')) ??
      (type ? (isThing(view) ? view.label : type.label) : coreOf(view)?.label) ??
      '';
    const handler = { value: view, style: Styles.declared, site };
    const wrappers = isThing(view) && view.wraps ? [handler] : [];
    const verbs = methods ?? methodsOf(option(call, 'methods') ?? option(call, 'method'));
    for (const path of pathsOf(app, given(call, 0, 'rule') ?? option(call, 'path'))) {
      const shared = { path, handlerType: 'FlaskHandler', endpoint };
      if (type) addClass(router, type, site, { ...shared, chain: wrappers });
      else if (verbs.length === 0) router.add({ kind: 'socket', path, handler });
      else router.add({ ...shared, methods: verbs, handler });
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
    const inner = app.routerOf(call.values[0] ?? option(call, 'blueprint'));
    const prefix = option(call, 'url_prefix');
    if (inner) router.mount(textOf(prefix ?? NULL), inner, [], prefix !== undefined);
  };
  const mountIn: Method = (router, call) =>
    void app.routerOf(given(call, 0, 'app'))?.mount('', router);
  const addResource = (router: Router, { values: [type, ...paths], site }: Call): undefined => {
    if (!isClass(type)) return;
    const endpoint = type.label.toLowerCase();
    for (const path of paths.flatMap((one) => flatten(one)).map(textOf))
      addClass(router, type, site, { path, handlerType: 'ResourceHandler', endpoint });
  };
  const resource: Method = (router, call) =>
    decorator((type, site) =>
      addResource(router, { ...call, values: [type, ...call.values], site }),
    );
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
          Object.assign(router, {
            isRoot: !isPart,
            keepsSlash: true,
            name: isPart ? textOf(call.values[0]) : '',
            prefix: textOf(option(call, 'url_prefix') ?? NULL),
          });
        },
        add_url_rule(router, call) {
          const view = given(call, 2, 'view_func');
          if (view) add(router, call, view, call.site);
        },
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
        add_resource: addResource,
        ...each('route resource', () => resource),
        add_namespace(router, call) {
          const [inner, path] = [app.routerOf(given(call, 0, 'ns')), given(call, 1, 'path')];
          if (inner) router.mount(textOf(path ?? NULL), inner, [], path !== undefined);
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
