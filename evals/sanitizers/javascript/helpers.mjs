// What the expression of a probe may use. Each server here listens on loopback only.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';

export const require = createRequire(import.meta.url);

/** @type {Map<string, any>} */
const made = new Map();

/** Makes a value once. @type {(key: string, make: () => any) => any} */
export function kept(key, make) {
  if (!made.has(key)) made.set(key, make());
  return made.get(key);
}

/** A package as a route names it: its default export, with the named ones as members. @param {string} name */
export function load(name) {
  return kept(name, async () => {
    const all = await import(name);
    const main = all.default ?? {};
    const isPlain = typeof main === 'function' || Object.getPrototypeOf(main) === Object.prototype;
    return isPlain ? new Proxy(main, { get: (_, key) => main[key] ?? all[key] }) : main;
  });
}

/** @type {Map<unknown, unknown>} */
const NOT_TEXT = new Map(
  Object.entries({
    '=1': 1,
    '=true': true,
    '=null': null,
    '=undefined': undefined,
    '=1n': 1n,
    '=today': new Date(),
  }),
);

/** Turns the harmless inputs of a rule that takes no text into their values. @param {unknown} x */
export function typed(x) {
  return NOT_TEXT.has(x) ? NOT_TEXT.get(x) : x;
}

/** Serves with the handler that `make` gives. @type {(make: () => any) => Promise<number>} */
function portOf(make) {
  return kept(String(make), async () => {
    const server = createServer(await make()).listen(0, '127.0.0.1');
    await once(server, 'listening');
    return /** @type {import('node:net').AddressInfo} */ (server.address()).port;
  });
}

/** @type {(make: () => any, options: import('node:http').RequestOptions, body?: string) => Promise<string>} */
async function ask(make, options, body) {
  const sent = request({ host: '127.0.0.1', port: await portOf(make), ...options }).end(body);
  const [response] = await once(sent, 'response');
  const answer = await text(response);
  if (response.statusCode !== 200) throw new Error(`status ${response.statusCode}`);
  return answer;
}

/** Sends the target as it is, but for what no request line can hold. @type {(make: () => any, target: string) => Promise<string>} */
export function get(make, target) {
  return ask(make, { path: target.replace(/[^!-~]/g, encodeURIComponent) });
}

/** Posts a file in both ways to write its name. @type {(make: () => any, name: string) => Promise<string[]>} */
export async function upload(make, name) {
  const encoded = Buffer.from(name).toString('hex').replace(/../g, '%$&');
  const names = [`filename="${name.replace(/["\\]/g, '\\$&')}"`, `filename*=UTF-8''${encoded}`];
  const headers = { 'content-type': 'multipart/form-data; boundary=cut' };
  const answers = await Promise.allSettled(
    names.map((part) => {
      const body = `--cut\r\nContent-Disposition: form-data; name="a"; ${part}\r\nContent-Type: text/plain\r\n\r\na\r\n--cut--\r\n`;
      return ask(make, { method: 'POST', headers }, body);
    }),
  );
  const taken = answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
  if (taken.length === 0) throw new Error('the upload is refused');
  return taken;
}

/** A Koa application that answers with what `read` takes from the context. @type {(read: Function, target: string) => Promise<string>} */
export function inKoa(read, target) {
  const make = async () =>
    new (await load('koa'))().use((/** @type {any} */ ctx) => (ctx.body = read(ctx))).callback();
  return get(Object.assign(make, { toString: () => `koa ${read}` }), target);
}

/** Evaluates an expression of `x` in Bun. @type {(call: string, x: unknown) => unknown} */
export function inBun(call, x) {
  const [platform = ''] = readdirSync('node_modules/@oven').sort();
  const script = `const x = await Bun.stdin.json(); console.write(JSON.stringify(String(${call})))`;
  const program = join('node_modules/@oven', platform, 'bin/bun');
  const options = { input: JSON.stringify(x), env: { DO_NOT_TRACK: '1' } };
  return JSON.parse(execFileSync(program, ['--no-install', '-e', script], options).toString());
}

const NEXT_APP = {
  'next.config.js': 'export default { turbopack: { root: import.meta.dirname } };',
  'app/layout.js': 'export default ({ children }) => <html><body>{children}</body></html>;',
  'app/page/[a]/page.js':
    "export default async ({ params }) => <p>{`hex:${Buffer.from((await params).a).toString('hex')}:`}</p>;",
  'app/[...a]/route.js': 'export const GET = (request) => new Response(request.nextUrl.pathname);',
};

/** The handler of a built Next.js application, which shows its pathname, and a parameter below /page/. */
export async function nextApp() {
  for (const [file, source] of Object.entries(NEXT_APP)) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, source);
  }
  process.env.NEXT_TELEMETRY_DISABLED = '1';
  execFileSync(process.execPath, [require.resolve('next/dist/bin/next'), 'build']);
  const app = require('next')({});
  await app.prepare();
  return app.getRequestHandler();
}
