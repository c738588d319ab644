import { once } from 'node:events';
import { createServer, request, type IncomingMessage } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export const PASSWORD = 'a made-up p@ssword';

/** A forward proxy on loopback that wants a password. To it, every host name means loopback. */
export async function forwardProxy(): Promise<{ url: string; asked: string[] }> {
  const asked: string[] = [];
  const admits = ({ method, url, headers }: IncomingMessage): boolean => {
    asked.push(`${method} ${url}`);
    return headers['proxy-authorization'] === `Basic ${btoa(`me:${PASSWORD}`)}`;
  };
  const server = createServer((incoming, response) => {
    if (!admits(incoming)) return void response.writeHead(407).end();
    const { port, pathname: path } = new URL(incoming.url ?? '');
    const { method, headers } = incoming;
    const onward = request({ host: '127.0.0.1', port, path, method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    incoming.pipe(onward.on('error', () => response.destroy()));
  });
  server.on('connect', (incoming, client) => {
    client.on('error', () => undefined);
    if (!admits(incoming)) return void client.end('HTTP/1.1 407 No\r\n\r\n');
    const port = Number(incoming.url?.split(':').at(-1));
    const onward = connect(port, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    client.pipe(onward.on('error', () => client.destroy())).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { url: `http://me:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`, asked };
}
