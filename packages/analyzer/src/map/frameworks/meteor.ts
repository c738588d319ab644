import { textOf } from '../../evaluate/values.js';
import { methodsOf, type Application, type Framework } from '../framework.js';
import { links } from '../links.js';
import { Styles } from '../router.js';

/** The package `simple:json-routes`. Meteor's own `WebApp.handlers` is a router of Express. */
export function meteor(app: Application): Framework {
  return {
    routers: {
      JsonRoutes: {
        new: (router) => void (router.isPlaced = true),
        add(router, { values: [method, path, given], site }) {
          const [handler] = links(app, [given], Styles.express, site);
          if (handler) router.add({ methods: methodsOf(method), path: textOf(path), handler });
        },
      },
    },
  };
}
