// Reads jobs as JSON, and writes a reply for each. See `Job` and `Reply` in ../probe.ts.
import { json } from 'node:stream/consumers';
import * as helpers from './helpers.mjs';

/** @type {(value: any) => unknown} */
function plain(value) {
  if (value === undefined || value === null) return null;
  if (['string', 'boolean', 'number'].includes(typeof value)) return value;
  if (Array.isArray(value)) return value.map(plain);
  if (![Object.prototype, null].includes(Object.getPrototypeOf(value))) return String(value);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, plain(inner)]));
}

/** @type {(job: import('../probe.js').Job) => Promise<import('../probe.js').Reply>} */
async function reply({ call, module, path, name, inputs }) {
  const lib = module === undefined ? globalThis : await helpers.load(module);
  let [owner, f] = [undefined, lib];
  for (const member of path ?? []) [owner, f] = [f, f?.[member]];
  if (f === undefined && module !== undefined) return null;
  const scope = { ...helpers, lib, name, f: owner && typeof f === 'function' ? f.bind(owner) : f };
  const run = new Function(...Object.keys(scope), `return async (x) => (${call})`)(
    ...Object.values(scope),
  );
  const outcomes = [];
  for (const input of inputs) {
    try {
      outcomes.push({ value: plain(await run(input)) });
    } catch (error) {
      outcomes.push({ error: String(error).slice(0, 200) });
    }
  }
  return outcomes;
}

// The output is for the replies alone, and a refused attack is no news.
console.log = console.info = console.warn = console.error = () => {};
const replies = [];
for (const job of /** @type {import('../probe.js').Job[]} */ (await json(process.stdin)))
  replies.push(await reply(job));
process.stdout.write(JSON.stringify(replies), () => process.exit());
