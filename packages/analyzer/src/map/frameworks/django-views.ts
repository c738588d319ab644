import {
  given,
  isThing,
  layersOf,
  lineOf,
  option,
  scalar,
  stringOf,
  textOf,
  type Call,
  type Thing,
  type Value,
} from '../../evaluate/values.js';
import { libraryBases, methodsOf, ownMember, ownMembers, type Application } from '../framework.js';
import { declaredCheck } from '../links.js';
import { Styles, type Link, type Route, type Router } from '../router.js';
import { permissionLinks, permissionsOf, requiresNothing } from './django-permissions.js';
import type { DjangoSettings } from './django-settings.js';
import { beforeView, decorating, verbRoutes, viewMethod, type View } from './views.js';

type Pathless = Omit<Route, 'path'>;

/** What a view set's methods answer, whether for one record, and the classes that bring each along. */
const ACTIONS: readonly [name: string, verb: string, isDetail: boolean, from: RegExp][] = [
  ['list', 'GET', false, /^(?:List|ModelViewSet|ReadOnlyModelViewSet)/],
  ['create', 'POST', false, /^(?:List)?Create|^ModelViewSet/],
  ['retrieve', 'GET', true, /^(?:Retrieve|ModelViewSet|ReadOnlyModelViewSet)/],
  ['update', 'PUT', true, /^(?:Retrieve)?Update|^ModelViewSet/],
  ['partial_update', 'PATCH', true, /^(?:Retrieve)?Update|^ModelViewSet/],
  ['destroy', 'DELETE', true, /Destroy|^ModelViewSet/],
];
/** Django's own views that take a form. */
const POSTS = /^(?:Form|Create|Update|Delete|Login|Password\w*(?<!Done|Complete))View$/;

function declared(holder: Value, name: string): Call | undefined {
  const all = isThing(holder) ? layersOf(holder).flatMap(({ decorators }) => decorators) : [];
  return all.find(({ library }) => library?.name === name)?.library?.call;
}

function isDecorated(holder: Value, name: string): boolean {
  return (
    isThing(holder) &&
    layersOf(holder).some((layer) =>
      [layer, ...layer.decorators].some(({ library }) => library?.name === name),
    )
  );
}

/** The routes of Django's function views, class views and view sets. */
export class DjangoViews {
  /** What each router puts at the end of a path. */
  readonly slashes: Map<Router, string> = new Map();

  constructor(
    private readonly app: Application,
    private readonly settings: DjangoSettings,
  ) {}

  routes(value: Value, view: View | undefined, site: number): Pathless[] {
    const { app } = this;
    const handler: Link = { value, style: Styles.declared, site };
    if (!view) return this.ofFunction(handler);
    const { type, options, actions } = view;
    const outer = isThing(value) && value.wraps ? [handler] : [];
    const named = isThing(actions)
      ? [...(actions.fields ?? [])].map(
          ([verb, name]) => [verb.toUpperCase(), textOf(name)] as const,
        )
      : undefined;
    const own = verbRoutes(app, type, site).map(
      ({ methods: [verb = ''] }) => [verb, verb.toLowerCase()] as const,
    );
    const inherited = this.inheritedVerbs(type).filter(
      ([verb]) => !own.some(([known]) => known === verb),
    );
    const allowed = ownMember(app, type, 'http_method_names');
    const all = (named ?? [...own, ...inherited]).filter(
      ([verb]) => !allowed || methodsOf(allowed).includes(verb),
    );
    return (all.length > 0 ? all : [['ALL', 'dispatch'] as const]).map(([verb, name]) => {
      const route = this.ofMethod(type, verb, name, site, (key) => options?.fields?.get(key));
      const isExempt = route.isExempt === true || isDecorated(value, 'login_not_required');
      return { ...route, chain: [...outer, ...route.chain], isExempt };
    });
  }

  addViewSet(router: Router, prefix: string, type: Thing, site: number): void {
    const { app } = this;
    const text = (name: string): string | undefined => stringOf(ownMember(app, type, name));
    const key = `(?P<${text('lookup_url_kwarg') ?? text('lookup_field') ?? 'pk'}>${text('lookup_value_regex') ?? '[^/.]+'})`;
    const allowed = ownMember(app, type, 'http_method_names');
    const add = (route: Pathless, ...parts: (string | false)[]): void => {
      if (allowed && !methodsOf(allowed).includes(route.methods[0] ?? '')) return;
      const path = [prefix, ...parts].filter(Boolean).join('/');
      router.add({ ...route, path: path + (path === '' ? '' : (this.slashes.get(router) ?? '/')) });
    };
    for (const [name, verb, isDetail, from] of ACTIONS) {
      if (ownMember(app, type, name) || libraryBases(type).some((base) => from.test(base)))
        add(this.ofMethod(type, verb, name, site), isDetail && key);
    }
    for (const [name, method] of ownMembers(app, type)) {
      const action = declared(method, 'action');
      if (!action) continue;
      const isDetail = textOf(given(action, 1, 'detail')) === 'true';
      for (const verb of methodsOf(given(action, 0, 'methods'))) {
        add(
          this.ofMethod(type, verb, name, site, (key) => option(action, key)),
          isDetail && key,
          stringOf(option(action, 'url_path')) ?? name,
        );
      }
    }
  }

  private ofFunction(handler: Link): Pathless[] {
    const { value, site } = handler;
    const rest = declared(value, 'api_view');
    const allowed = rest ?? declared(value, 'require_http_methods');
    const only = ['GET', 'POST'].filter((verb) => isDecorated(value, `require_${verb}`));
    const methods = allowed
      ? methodsOf(allowed.values[0] ?? option(allowed, 'http_method_names'))
      : only.length > 0
        ? only
        : ['ALL'];
    const library = isThing(value) ? value.library : undefined;
    // This makes a view of the REST framework's own, which has the usual permissions.
    const schema =
      library?.package === 'rest_framework' && library.name === 'get_schema_view'
        ? library.call
        : undefined;
    const own = schema
      ? option(schema, 'permission_classes')
      : declared(value, 'permission_classes')?.values[0];
    const classes =
      (rest ?? schema) && (own ?? this.app.m.list(this.settings.defaultPermissions(site)));
    return methods.map((verb) => ({
      kind: 'http',
      methods: [verb],
      chain: permissionLinks(this.app, classes, verb, site),
      handler,
      handlerType: 'DjangoView',
      isRest: classes !== undefined,
      isExempt: isDecorated(value, 'login_not_required'),
    }));
  }

  /** The verbs that a library's generic view answers, each with the method that it calls for it. */
  private inheritedVerbs(type: Thing): (readonly [verb: string, name: string])[] {
    const bases = libraryBases(type);
    const rest = ACTIONS.filter(([, , , from]) =>
      bases.some((base) => base.endsWith('APIView') && from.test(base)),
    );
    if (rest.length > 0) return rest.map(([name, verb]) => [verb, name]);
    if (bases.some((base) => /^(?:ObtainAuthToken|Token\w+View)$/.test(base)))
      return [['POST', 'post']];
    if (bases.every((base) => /^(?:Generic)?(?:API)?View$|Mixin$/.test(base))) return [];
    return [
      ['GET', 'get'],
      ...(bases.some((base) => POSTS.test(base)) ? [['POST', 'form_valid'] as const] : []),
    ];
  }

  /** `given` reads the attributes that the route or the action sets in place of the class's. */
  private ofMethod(
    type: Thing,
    verb: string,
    name: string,
    site: number,
    given?: (key: string) => Value | undefined,
  ): Pathless {
    const { app } = this;
    const line = lineOf(type);
    const isRest = line.some(({ library }) => library?.package.startsWith('rest_framework'));
    const decorators = line
      .flatMap((one) => one.decorators)
      .flatMap(({ library }) => {
        const call = library?.name === 'method_decorator' ? library.call : undefined;
        const target = call && (stringOf(option(call, 'name') ?? call.values[1]) ?? 'dispatch');
        return call && (target === 'dispatch' || target === name)
          ? decorating(app, call.values[0], site)
          : [];
      });
    // A view's `dispatch` does not go on to a mixin that comes after it.
    const end = line.findIndex(({ library }) => library?.name.endsWith('View'));
    const mixins = line
      .slice(0, end < 0 ? undefined : end)
      .filter(
        ({ library }) => library?.name.endsWith('Mixin') && /Required|Passes/.test(library.name),
      )
      .filter(
        ({ label, library }) =>
          label !== 'PermissionRequiredMixin' ||
          library?.package !== 'django' ||
          !requiresNothing(app, type, given?.('permission_required')),
      )
      .map((value): Link => {
        // These mixins leave the decision to a method that the view may replace.
        if (/^(?:braces|guardian)$/.test(value.library?.package ?? '')) {
          if (value.label.includes('Permission') && ownMember(app, type, 'check_permissions'))
            return declaredCheck('unknown', value.label, site);
          if (value.label.startsWith('Group') && ownMember(app, type, 'check_membership'))
            return declaredCheck('user', value.label, site);
        }
        const test =
          value.label === 'UserPassesTestMixin' ? ownMember(app, type, 'test_func') : undefined;
        return test
          ? { value: test, self: 'view', style: Styles.predicate, site, name: value.label }
          : { value, style: Styles.declared, site };
      });
    // These two of Django's views ask for a login themselves.
    if (libraryBases(type).some((base) => /^PasswordChange\w*View$/.test(base)))
      mixins.push(declaredCheck('user', 'login_required', site));
    const method = ownMember(app, type, name);
    const hooks = ['dispatch', 'initial'].filter((one) => one !== name);
    const chain = [...decorators, ...mixins, ...beforeView(app, type, hooks, site)];
    const view = { type, fields: { action: scalar(name) } };
    if (isRest)
      chain.push(
        ...permissionsOf(app, this.settings, view, verb, site, given?.('permission_classes')),
      );
    // Where the method is a library's, the class stands for the handler.
    const handler = viewMethod(method ?? type, site);
    return {
      kind: 'http',
      methods: [verb],
      chain,
      handler,
      view,
      handlerType: method ? 'DjangoView' : undefined,
      isRest,
      isExempt:
        decorators.some((link) => link.name === 'login_not_required') ||
        isDecorated(type, 'login_not_required') ||
        textOf(ownMember(app, type, 'login_required')) === 'false' ||
        libraryBases(type).some((base) => /^(?:Login|PasswordReset\w*)View$/.test(base)),
    };
  }
}
