import { alias, escaper, handler, quoter, record, rows, sanitizer, sink } from '../rows.js';
import { withSync } from './node.js';

const DENO_ONE_PATH =
  'readFile,readTextFile,writeFile,writeTextFile,open,create,remove,mkdir,readDir,truncate,chmod';

const bun = rows(
  alias('Bun', 'Bun', '[bun]'),
  alias('FetchHandler', '[bun].serve(0).fetch'),
  ['#Bun.serve(0).routes.*', '#Bun.serve(0).routes.*.{GET,POST,PUT,PATCH,DELETE}'].flatMap(
    (selector) => [handler('http', selector), ...alias('BunRequest', `${selector}<0>`)],
  ),
  alias('FetchRequest', '#BunRequest'),
  record('params', '#BunRequest.params'),
  sink('path', '#Bun.{file,write}(0)'),
  sanitizer('#Bun.{file,write,hash,$,sql}'),
  escaper('#Bun.escapeHTML', `<>"'`, 'html'),
  quoter('#Bun.$.escape', 'command'),
  sink('command', '#Bun.{spawn,spawnSync}(0).0', 'program'),
  // The shell template quotes each value, unless it is marked as raw.
  sink('command', '#Bun.$(1..).raw', 'written'),
  sink('sql', '#Bun.sql.unsafe(0)'),
  sink('sql', '#Bun.SQL().unsafe(0)'),
);

const deno = rows(
  sink('path', `Deno.{${withSync(`${DENO_ONE_PATH},rename,copyFile`)}}(0)`),
  sink('path', `Deno.{${withSync('rename,copyFile')}}(1)`),
  sanitizer(`Deno.{${withSync(DENO_ONE_PATH)}}`),
  sink('command', 'Deno.Command(0)', 'program'),
  alias('Path', '[@std/path|jsr:@std/path]'),
);

export const runtimes = rows(bun, deno);
