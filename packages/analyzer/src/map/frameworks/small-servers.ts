import { NULL, flatten, given, isThing, option, textOf } from '../../evaluate/values.js';
import type { Value } from '../../evaluate/values.js';
import { isClass, ownMember, type Application, type Framework } from '../framework.js';
import { links } from '../links.js';
import { plainPath } from '../paths.js';
import { Styles, type Router } from '../router.js';
import { beforeView, verbRoutes, viewMethod } from './views.js';

const ROOT = { isRoot: true, keepsSlash: true };

/** Tornado and Falcon, which take a table of paths and classes. */
export function smallServers(app: Application): Framework {
  const { m } = app;
  const addTable = (router: Router, table: Value | undefined, site: number): undefined => {
    for (const row of (isThing(table) && table.items) || []) {
      const [path, type] =
        (isThing(row) ? (row.items ?? row.library?.call?.values) : undefined) ?? [];
      if (!isClass(type)) continue;
      const common = {
        path: plainPath(textOf(path)),
        chain: beforeView(app, type, ['prepare'], site),
        view: { type, isRequest: true },
      };
      for (const route of verbRoutes(app, type, site)) router.add({ ...route, ...common });
      const value = ownMember(app, type, 'on_message');
      if (value) router.add({ ...common, kind: 'socket', handler: viewMethod(value, site) });
    }
  };
  return {
    routers: {
      TornadoApplication: {
        new: (router, call) =>
          addTable(Object.assign(router, ROOT), given(call, 0, 'handlers'), call.site),
        add_handlers: (router, call) =>
          addTable(router, given(call, 1, 'host_handlers'), call.site),
      },
      FalconApp: {
        new(router, call) {
          for (const self of flatten(option(call, 'middleware')).filter(isThing)) {
            const methods = ['process_request', 'process_resource'].map((name) =>
              m.member(self, name),
            );
            router.hooks.push(
              ...links(app, self.library ? [self] : methods, Styles.hook, call.site),
            );
          }
          Object.assign(router, ROOT);
        },
        add_route(router, { values: [path, resource = NULL], site }) {
          const type = m.member(resource, 'constructor');
          for (const route of isClass(type) ? verbRoutes(app, type, site, 'on_') : [])
            router.add({ ...route, path: textOf(path) });
        },
      },
    },
  };
}
