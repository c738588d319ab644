import { scalar, stringOf, textOf, type Value } from '../../evaluate/values.js';
import { each, type Application, type Framework, type Method } from '../framework.js';
import { links } from '../links.js';
import { Styles, type Router } from '../router.js';

const OWN_EVENTS = /^(?:disconnect|disconnecting|error|close|open|ping|pong)$/;

/** Socket.IO and `ws`: each event that a connected socket listens for is an entry point. */
export function sockets(app: Application): Framework {
  const { m } = app;
  const below = (router: Router, type: string): Value => {
    const [inner, holder] = app.nested(type);
    inner.prefix = router.prefix;
    router.mount('', inner);
    return holder;
  };
  const accept =
    (type: string): Method =>
    (router, { values: [event, listener], site }) => {
      if (!listener || !/^connect(?:ion)?$/.test(stringOf(event) ?? '')) return;
      const socket = below(router, type);
      m.apply(listener, [socket], { isPartial: true, site });
      // The listener may turn the caller away before it listens for anything.
      app.routerOf(socket)?.hooks.push(...links(app, [listener], Styles.hook, site));
    };
  const listen: Method = (router, { values: [event, listener], site }) => {
    const [handler] = links(app, [listener], Styles.action, site);
    const name = textOf(event);
    if (handler && !OWN_EVENTS.test(name))
      router.add({ kind: 'socket', path: `${router.prefix} ${name}`.trim(), handler });
  };
  const use: Method = (router, { values, site }) =>
    void router.hooks.push(...links(app, values, Styles.pair, site));
  const root: Method = (router) => void (router.isRoot = true);
  return {
    routers: {
      IoServer: {
        new: root,
        use,
        on: accept('IoSocket'),
        of(_, { values }) {
          // A namespace does not run the middleware of the main one.
          const [inner, holder] = app.nested('IoServer');
          Object.assign(inner, { isRoot: true, prefix: textOf(values[0]) });
          return holder;
        },
      },
      IoSocket: {
        use,
        ...each('on once', () => listen),
        onAny: (router, call) => listen(router, { ...call, values: [scalar('*'), ...call.values] }),
      },
      // Its upgrade may be checked by the HTTP server, so it is no root.
      WsServer: { on: accept('WsSocket') },
      WsSocket: each('on once addEventListener', () => listen),
    },
  };
}
