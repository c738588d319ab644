import { NONE, Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../program/multi-map.js';
import { isWithin, type PackageInfo } from '../resolve/conventions.js';
import type { Resolution } from '../resolve/resolution.js';
import type { BlindSpot, PastedRow } from './causes.js';
import type { SelectorsOfValues } from './selectors-of-values.js';

/** The packages and modules whose only job is to serve. Each is imported by an application that has routes. */
const SERVERS = new Set([
  ...['express', 'fastify', 'koa', 'hono', 'restify', 'polka', 'elysia', 'h3', 'connect'],
  ...['hapi', '@hapi/hapi', '@nestjs/core', '@trpc/server', '@orpc/server', '@tinyhttp/app'],
  ...['@adonisjs/core', '@feathersjs/feathers', '@loopback/rest', 'sails', 'egg', 'moleculer-web'],
  ...['@midwayjs/core', '@tsed/common', '@foal/core', 'routing-controllers', 'tsoa', 'restana'],
  ...['hyper-express', 'uWebSockets.js', 'itty-router', 'micro', '@oak/oak', 'encore.dev/api'],
  ...['@apollo/server', 'apollo-server', 'graphql-yoga', 'socket.io', '@connectrpc/connect-node'],
  ...['flask', 'quart', 'fastapi', 'starlette', 'django.urls', 'aiohttp.web', 'tornado.web'],
  ...['bottle', 'falcon', 'pyramid', 'sanic', 'litestar', 'blacksheep', 'cherrypy', 'robyn'],
  ...['hug', 'chalice', 'connexion', 'klein', 'twisted.web.server', 'microdot', 'socketio.Server'],
  ...['werkzeug.routing', 'werkzeug.wrappers', 'werkzeug.serving', 'werkzeug.Request', 'webob.dec'],
  ...['wsgiref.simple_server', 'cheroot.wsgi', 'gevent.pywsgi', 'twisted.web.resource', 'morepath'],
  ...['starlette.applications', 'starlette.routing', 'pyramid.config', 'falcon.asgi', 'py4web'],
  ...[
    'fasthtml.common',
    'emmett',
    'esmerald',
    'muffin',
    'masonite.routes',
    'odoo.http',
    'nameko.rpc',
  ],
  ...['xmlrpc.server', 'websockets.server', 'websockets.asyncio.server', 'socketio.AsyncServer'],
  ...[
    '@koa/router',
    'koa-router',
    'find-my-way',
    'ultimate-express',
    '@strapi/strapi',
    'actionhero',
  ],
  ...['loopback', '@keystone-6/core', 'total4', 'thinkjs', '@marblejs/http', '@hattip/router'],
  ...['apollo-server-express', 'express-graphql', 'mercurius', 'meteor/webapp', 'parse-server'],
]);

const rootOf = (name: string): string => name.replace(/^(\w+)\.(?!js$|dev\/).*/, '$1');

/** The mark for the first call that hands the package a function of the repository under a path. */
function handlerRows(r: Resolution, selectors: SelectorsOfValues, name: string): PastedRow[] {
  const { program, pointsTo, heap } = r;
  const root = `[${rootOf(name)}`;
  let found: string | undefined;
  for (const site of program.nodes(Op.Call)) {
    if (program.spelling(site) === '__init_subclass__') continue;
    const last = program.arguments(site).at(-1) ?? NONE;
    if (!pointsTo.tokens(last).some((token) => heap.isFunction(token))) continue;
    const callee = program.origin(program.operand(site, 0));
    const selector = selectors.of(callee);
    if (typeof selector !== 'string' || !selector.startsWith(root)) continue;
    const path = program.argument(program.isCall(callee) ? callee : site, 0);
    const isRouted = program.op(path) === Op.String && program.text(path).startsWith('/');
    if (isRouted || found === undefined) found = selector;
    if (isRouted) break;
  }
  return found === undefined ? [] : [{ type: 'mark', route: `${found}(last)`, mark: 'handler' }];
}

/** Whether something of an import is called or extended, and not only named as a type. */
function isRun({ program, uses }: Resolution, node: number): boolean {
  const through = [Op.Read, Op.Member, Op.Import];
  return uses.some([node], through, (user) => program.op(user) !== Op.Annotate);
}

/** The functions that a server of Python's can call with no framework between. */
function bareApplications({ api, library }: Resolution): BlindSpot[] {
  return api.signatures.flatMap((row) => {
    const subject = /^[WA]sgi/.exec(row.parameters[0]?.name ?? '')?.[0].toUpperCase();
    if (subject === undefined) return [];
    const detail = `A function takes ${subject} requests, but no entry point was found.`;
    const cause = { reason: 'no-entry-points' as const, subject, detail, rows: [] };
    return library.conventions.get(row).map((node) => ({ node, cause }));
  });
}

/** The imports of a server's framework, when no package that imports it has an entry point. */
export function unknownServers(
  r: Resolution,
  selectors: SelectorsOfValues,
  packages: readonly PackageInfo[],
): BlindSpot[] {
  const { program, entrances } = r;
  const imports = new MultiMap<string, number>();
  for (const node of program.nodes(Op.Import)) {
    const target = program.importTarget(node);
    if (target !== NONE && target !== program.operand(node, 0)) continue;
    const specifier = program.text(node).replace(/^(?:npm|jsr):/, '');
    const owner = /^(?:@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? '';
    const name = SERVERS.has(specifier) ? specifier : owner;
    if (!SERVERS.has(name) || !isRun(r, node)) continue;
    // Several modules of one package are one cause.
    const [same = name] =
      [...imports.entries()].find(([one]) => rootOf(one) === rootOf(name)) ?? [];
    imports.add(same, node);
  }
  const innermostFirst = packages.toSorted((a, b) => b.dir.length - a.dir.length);
  const folderOf = (module: { path: string }): string | undefined =>
    innermostFirst.find(({ dir }) => isWithin(module.path, dir))?.dir;
  const modules = entrances.all
    .flatMap(({ site, handler }) => [site, handler])
    .flatMap((node) => (node === NONE ? [] : [program.moduleOf(node)]));
  const served = new Set([...new Set(modules)].map(folderOf));
  const isServed = (node: number): boolean => served.has(folderOf(program.moduleOf(node)));
  const imported = [...imports.entries()].flatMap(([name, nodes]) => {
    if (nodes.some(isServed)) return [];
    const cause = {
      reason: 'no-entry-points' as const,
      subject: name,
      detail: `${name} is imported, but no entry point was found.`,
      rows: handlerRows(r, selectors, name),
    };
    return nodes.map((node) => ({ node, cause }));
  });
  return imported.length > 0 || entrances.all.length > 0 ? imported : bareApplications(r);
}

/** The routes whose place in the application is not known. */
export function looseRoutes({ entrances }: Resolution): BlindSpot[] {
  const cause = {
    reason: 'unmounted-router' as const,
    subject: 'routers',
    detail:
      'Some routes are on a router that nothing was seen to mount, so their paths may lack a start.',
    rows: [],
  };
  return entrances.all.flatMap(({ isLoose, site }) => (isLoose ? { node: site, cause } : []));
}
