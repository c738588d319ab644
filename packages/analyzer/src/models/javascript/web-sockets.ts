import { alias, record, rows, source } from '../rows.js';

// Only a socket that a server accepted is remote: a client has chosen whom it listens to.
const ws = rows(
  alias('WsServer', '[ws].{Server,WebSocketServer}()', '[ws].WebSocket.Server()'),
  alias(
    'WsHandler',
    '#WsServer.on?(0=connection)(1)',
    '#WsServer.handleUpgrade(3)',
    '#ExpressRouter.ws(last)',
  ),
  alias('WsSocket', '#WsHandler<0>', '#WsSocket.on()'),
  alias('NodeRequest', '#WsHandler<1>'),
  source('message', '#WsSocket.{on,once}?(0=message)(1)<0>'),
  source('message', '#WsSocket.addEventListener?(0=message)(1)<0>.data'),
  source('message', '#WsSocket.onmessage=<0>.data'),
);

const socketIo = rows(
  alias(
    'IoServer',
    '[socket.io]()',
    '[socket.io].{Server,Namespace,listen}()',
    '#IoServer.{of,use,listen,attach}()',
    '#IoServer.sockets',
  ),
  alias(
    'IoSocket',
    '#IoServer.on?(0=connection|connect)(1)<0>',
    '#IoServer.use(0)<0>',
    '[socket.io].Socket()',
    '#IoSocket.on()',
  ),
  [0, 1, 2].map((at) =>
    source('message', `#IoSocket.{on,once}?(!0=disconnect|disconnecting|error)(1)<${at}>`),
  ),
  record('query', '#IoSocket.handshake.query'),
  record('header', '#IoSocket.handshake.headers'),
  record('message', '#IoSocket.handshake.auth'),
  alias('NodeRequest', '#IoSocket.request'),
);

const others = rows(
  source('message', '#IoSocket.onAny(0)<1>'),
  source('message', '#Bun.serve(0).websocket.message<1>'),
  source('message', '#Elysia.ws(1).message<1>'),
  alias(
    'HonoUpgrade',
    '[hono/bun|hono/deno|hono/cloudflare-workers].upgradeWebSocket',
    '[hono/bun|@hono/node-ws].{createBunWebSocket,createNodeWebSocket}().upgradeWebSocket',
  ),
  source('message', '#HonoUpgrade(0)().onMessage<0>.data'),
  alias('WsSocket', 'Deno.upgradeWebSocket().socket'),
  source('message', '[sockjs].createServer().on?(0=connection)(1)<0>.on?(0=data)(1)<0>'),
  source('message', '[websocket].server().on(1)<0>.accept().on?(0=message)(1)<0>'),
);

export const webSockets = rows(ws, socketIo, others);
