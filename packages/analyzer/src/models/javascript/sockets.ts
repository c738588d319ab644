import { alias, rows, sink, source } from '../rows.js';

export const sockets = rows(
  alias(
    'AcceptedSocket',
    '[net|tls].{createServer,Server}(last)<0>',
    '[net|tls].{createServer,Server}().on?(0=connection|secureConnection)(1)<0>',
  ),
  source('message', '#AcceptedSocket.{on,once}?(0=data)(1)<0>'),
  source('message', '[dgram].createSocket().on?(0=message)(1)<0>'),
  sink('request', '[net|tls].{connect,createConnection}(0).host', 'host'),
  sink('request', '[net].Socket().connect(0).host', 'host'),
  sink('request', '[http-proxy].{createProxyServer,createProxy,createServer}().{web,ws}(*).target'),
);
