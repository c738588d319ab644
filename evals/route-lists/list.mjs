// Usage: list.mjs FRAMEWORK. Prints the routes that it lists for its fixture, with their answers.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import express from 'express';

const KEYS = [{}, { authorization: 'member' }, { authorization: 'admin' }];

// Express keeps the path of a route, and forgets that of a router.
const { use } = express.Router.prototype;
express.Router.prototype.use = function (path, ...rest) {
  const count = this.stack.length;
  use.call(this, path, ...rest);
  for (const layer of this.stack.slice(count)) layer.mount = path;
  return this;
};
const below = ({ stack = [] }, prefix) =>
  stack.flatMap(({ route, handle, mount }) =>
    route
      ? [route.path].flat().map((path) => [Object.keys(route.methods), prefix + path])
      : below(handle, prefix + mount),
  );

const FRAMEWORKS = {
  express: ({ app }) => [app, below(app.router, '')],
  koa: ({ app, router }) => [
    app.callback(),
    router.stack.map(({ methods, path }) => [methods, path]),
  ],
  hono: ({ app }) => [
    getRequestListener(app.fetch),
    app.routes.filter(({ method }) => method !== 'ALL').map(({ method, path }) => [[method], path]),
  ],
  async fastify({ app }) {
    const routes = [];
    await app.addHook('onRoute', ({ method, url }) => routes.push([[method].flat(), url])).ready();
    return [app.routing, routes];
  },
};

const name = process.argv[2];
const fixture = await import(`./fixtures/${name}/app.mjs`);
const [listener, listed] = await FRAMEWORKS[name](fixture);
const server = createServer(listener).listen(0, '127.0.0.1');
await once(server, 'listening');
const routes = [];
for (const [methods, path] of listed) {
  const url = `http://127.0.0.1:${server.address().port}${path.replace(/:\w+/g, '1')}`;
  for (const method of methods.map((one) => one.toUpperCase())) {
    const answers = await Promise.all(KEYS.map((headers) => fetch(url, { method, headers })));
    const statuses = answers.map(({ status }) => status);
    routes.push({ method, path: path.replace(/:(\w+)/g, '{$1}'), statuses });
  }
}
server.close().closeAllConnections();
console.log(JSON.stringify(routes));
