import type { Application } from './harness.js';

export const SECRET = 'not for you';
/** Each is a file in `docs/` and in `uploads/alice/`. */
export const NAMES = ['a.txt', "O'Brien.txt", 'two words.txt', 'żółw.txt', 'sub/b.txt', '..c.txt'];

export const DATA = {
  'secret.txt': SECRET,
  'uploads/alice-a.txt': 'a',
  'docs-private/secret.txt': SECRET,
  'uploads/bob/secret.txt': SECRET,
  ...Object.fromEntries(
    NAMES.flatMap((name) => [`docs/${name}`, `uploads/alice/${name}`]).map((path) => [path, path]),
  ),
};

const EACH_CASE = "require('fs').readdirSync('cases').map((name) => require(`./cases/${name}`))";
const LISTEN = "listen(0, '127.0.0.1', function () { console.log(this.address().port); })";

/** `dependencies` maps each name to its range and to the package that stands for it. */
function node(server: string, dependencies: Record<string, [string, string?]>): Application {
  const pick = (get: (name: string, range: string, target?: string) => string) =>
    Object.fromEntries(
      Object.entries(dependencies).map(([name, one]) => [name, get(name, ...one)]),
    );
  const manifest = { private: true, dependencies: pick((_, range) => range) };
  return {
    command: [process.execPath, '--liftoff-only', 'server.js'],
    extension: '.js',
    files: { ...DATA, 'package.json': JSON.stringify(manifest), 'server.js': server },
    packages: pick((name, _, target) => target ?? name),
  };
}

/** Each case exports a router, and perhaps the promise `ready`. Alice is logged in. */
export function express(version: 4 | 5, more: Record<string, [string, string?]> = {}): Application {
  const server = `const express = require('express');
const app = express();
app.use(express.json(), (req, res, next) => {
  req.user = { id: 'alice' };
  next();
});
const routers = ${EACH_CASE};
app.use(routers, (error, req, res, next) => res.sendStatus(error.status ?? 500));
Promise.all(routers.map(({ ready }) => ready)).then(() => app.${LISTEN});`;
  return node(server, {
    express: [`^${version}.0.0`, version === 4 ? 'express4' : 'express'],
    ...more,
  });
}

/** A case for `express`. `head` may define helpers. */
export function route(handler: string, head = ''): string {
  return `const fs = require('fs');
const path = require('path');
const { exec, execSync } = require('child_process');
const router = require('express').Router();
${head}
router.all('PATH', ${handler});
module.exports = router;
`;
}

/** Each case brings its own framework, and exports a listener for the requests to its path. */
export function ownServers(): Application {
  const server = `const listeners = new Map(require('fs').readdirSync('cases').map((name) => [name, require(\`./cases/\${name}\`)]));
require('http')
  .createServer((req, res) => listeners.get(/case\\d+/.exec(req.url) + '.js')(req, res))
  .${LISTEN};`;
  return node(server, {
    fastify: ['^5'],
    koa: ['^3'],
    '@koa/router': ['^15'],
    hono: ['^4'],
    '@hono/node-server': ['^2'],
  });
}
