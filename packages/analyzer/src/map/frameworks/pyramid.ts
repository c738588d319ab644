import { posix } from 'node:path';
import { NULL, given, isThing, option, stringOf, textOf } from '../../evaluate/values.js';
import type { Call, Thing, Value } from '../../evaluate/values.js';
import { coreOf, decorator, isClass, methodsOf, ownMembers } from '../framework.js';
import type { Application, Framework } from '../framework.js';
import { declaredCheck } from '../links.js';
import { joinPaths } from '../paths.js';
import { Styles } from '../router.js';
import { decorating } from './views.js';

/** Pyramid names its routes, and gives views to the names. */
export function pyramid(app: Application): Framework {
  const { m } = app;
  const patterns = new Map<string, { path: string; methods: Value | undefined }>();
  const views: { value: Value; call: Call }[] = [];
  const classes: Thing[] = [];
  const prefixes: string[] = [];
  let general: Call | undefined;

  function include({ self = NULL, values: [target = NULL], site, keywords }: Call): Value {
    const name = stringOf(target);
    const folder = posix.dirname(m.program.moduleOf(site).path).replace(/^\.$/, '');
    const module =
      name === undefined
        ? target
        : name.startsWith('.')
          ? m.modules.at(`${folder}/${name.replaceAll('.', '/')}`)
          : m.modules.named(name, site);
    prefixes.push(textOf(keywords?.fields?.get('route_prefix') ?? NULL));
    if (module)
      m.apply(module.is === 'function' ? module : m.member(module, 'includeme'), [self], { site });
    prefixes.pop();
    return NULL;
  }

  function finish(): void {
    const router = Object.assign(app.router('Pyramid'), { isRoot: true, keepsSlash: true });
    for (const { value, call } of views) {
      const node = coreOf(value)?.node;
      const type = classes.find((one) =>
        [...ownMembers(app, one).values()].some((member) => coreOf(member)?.node === node),
      );
      const defaults = type?.decorators.find(({ label }) => label === 'view_defaults')?.library
        ?.call;
      const read = (name: string): Value | undefined =>
        option(call, name) ?? (defaults && option(defaults, name));
      const route = patterns.get(textOf(read('route_name')));
      const permission = read('permission') ?? general?.values[0];
      const isOpen =
        !permission || (isThing(permission) && permission.label === 'NO_PERMISSION_REQUIRED');
      // Whom a permission is granted to is in lists that the application builds as it runs.
      const chain = isOpen ? [] : [declaredCheck('unknown', 'permission', call.site)];
      if (!route) continue;
      router.add({
        methods: methodsOf(read('request_method') ?? route.methods, 'ALL'),
        path: route.path,
        chain: [...chain, ...decorating(app, read('decorator'), call.site)],
        handler: { value, style: Styles.declared, site: call.site, self: type && 'view' },
        view: type && { type },
        handlerType: type ? undefined : 'PyramidView',
      });
    }
  }

  return {
    packages: /^pyramid$/,
    seeds: /^(?:Configurator|view_config|view_defaults)$/,
    calls: {
      add_route(call) {
        const path = joinPaths([...prefixes, textOf(given(call, 1, 'pattern'))], true);
        return void patterns.set(textOf(given(call, 0, 'name')), {
          path,
          methods: option(call, 'request_method'),
        });
      },
      add_view: (call) => void views.push({ value: given(call, 0, 'view') ?? NULL, call }),
      view_config: (call) => decorator((value) => views.push({ value, call })),
      'view_defaults()': ({ values: [type] }) => void (isClass(type) && classes.push(type)),
      set_default_permission: (call) => void (general = call),
      include,
    },
    finish,
  };
}
