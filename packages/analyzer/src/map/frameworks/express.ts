import { textOf } from '../../evaluate/values.js';
import type { Application, Framework, Method } from '../framework.js';
import { links } from '../links.js';
import { Styles } from '../router.js';
import { ordered } from './ordered.js';

/** Express, and the servers that take its middleware. */
export function express(app: Application): Framework {
  const like = (handlerType: string, isApp: RegExp): Record<string, Method> =>
    ordered(app, { style: Styles.express, handlerType, isApp });
  const methods = like('ExpressHandler', /^(?:express|connect)$/);
  return {
    routers: {
      ExpressRouter: {
        ...methods,
        new(router, call) {
          // Meteor's is at the root, but any package may add middleware to it.
          router.isPlaced = /^(?:h|connectH|rawConnectH)andlers$/.test(call.callee.label);
          return methods['new']?.(router, call);
        },
        ws(router, { values: [path, ...rest], site }) {
          const chain = links(app, rest, Styles.express, site);
          const handler = chain.pop();
          const handlerType = 'ExpressSocketHandler';
          if (handler)
            router.add({ kind: 'socket', path: textOf(path), chain, handler, handlerType });
        },
      },
      Polka: like('PolkaHandler', /polka/),
      RestifyServer: like('RestifyHandler', /./),
    },
  };
}
