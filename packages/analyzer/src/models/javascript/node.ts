import { alias, copy, derived, guard, rows, same, sanitizer, sink, source } from '../rows.js';

const ONE_PATH =
  'readFile,writeFile,appendFile,open,readdir,opendir,unlink,rm,rmdir,mkdir,truncate,chmod,chown,readlink';
const TWO_PATHS = 'rename,copyFile,cp,link,symlink';
const PROBES = 'stat,lstat,exists,access';
export const withSync = (names: string): string => names.replace(/\w+/g, '$&,$&Sync');

const processes = rows(
  sink('command', '[child_process].{exec,execSync}(0)'),
  sink('command', '[child_process].{spawn,spawnSync,execFile,execFileSync}(0)', 'program'),
  sink('command', '[child_process].{spawn,spawnSync,execFile,execFileSync}?(*.shell)(0)'),
  sink('command', '[child_process].{spawn,spawnSync,execFile,execFileSync}?(*.shell)(1).*'),
  // With `promisify`, the call gives a record of what the command has printed.
  derived('[child_process].exec', '(0) -> ().stdout', 'maybe'),
  sink('code', '[vm].{runInThisContext,compileFunction,Script}(0)'),
  sink('code', '[vm].{runInContext,runInNewContext}(0)', 'sandbox'),
);

const files = rows(
  alias('Fs', '[fs|fs/promises|graceful-fs|fs-extra|mz/fs]', '#Fs.promises'),
  sink('path', `#Fs.{${withSync(ONE_PATH)},createReadStream,createWriteStream}(0)`),
  sink('path', `#Fs.{${withSync(PROBES)}}(0)`, 'probe'),
  sink('path', 'require(0)'),
  source('file-name', '#Fs.{readdir,readdirSync}()'),
  source('file-name', '#Fs.readdir(last)<1>'),
  sink('path', `#Fs.{${withSync(TWO_PATHS)}}(0)`),
  sink('path', `#Fs.{${withSync(TWO_PATHS)}}(1)`),
  sanitizer(`#Fs.{${withSync(`${ONE_PATH},${PROBES}`)},createReadStream}`),
  derived('#Fs.{realpath,realpathSync}', '(0) -> ()', 'normalize'),
  derived('#Fs.realpath', '(0) -> (last)<1>', 'normalize'),
  alias('Path', '[path|path/posix|path/win32|upath|pathe]', '#Path.{posix,win32}'),
  derived('#Path.join', '(*) -> ()', 'join-path'),
  derived('#Path.resolve', '(*) -> ()', 'resolve-path'),
  derived('#Path.toNamespacedPath', '(0) -> ()'),
  derived('#Path.normalize', '(0) -> ()', 'normalize'),
  derived('#Path.relative', '(1) -> ()', 'relative-path'),
  derived('#Path.dirname', '(0) -> ()', 'part'),
  derived('#Path.parse', '(0) -> ().dir', 'part'),
  derived('#Path.format', '(0)** -> ()'),
  ...['base', 'name', 'ext'].map((part) =>
    derived('#Path.parse', `(0) -> ().${part}`, 'part', ['path']),
  ),
  sanitizer('#Path.{basename,extname}', 'path'),
  guard('absolute', '#Path.isAbsolute'),
);

const urls = rows(
  alias('URL', 'URL', '[url].URL', 'URL.parse'),
  derived('#URL', '(0) -> ().pathname', 'parse-url'),
  derived('#URL', '(0) -> ().searchParams', 'query'),
  ...['href', 'origin', 'search', 'hash', 'username', 'password'].map((part) =>
    derived('#URL', `(0) -> ().${part}`, 'url-part'),
  ),
  ...['host', 'hostname'].map((part) => ({
    ...derived('#URL', `(0) -> ().${part}`, 'url-part', ['path']),
    removes: '/',
  })),
  derived('#URL', '(0) -> ()', 'whole-url'),
  ...['', '.href', '.origin'].map((part) => derived('#URL', `(1) -> ()${part}`, 'base-url')),
  derived('#URL().toJSON', 'this -> ()'),
  derived('Request', '(0) -> ()', 'whole-url'),
  derived('Request', '(0) -> ().url', 'url-part'),
  derived('[url].parse', '(0) -> ().query', 'query'),
  ...['pathname', 'path', 'href', 'host', 'hostname', 'search', 'hash'].map((part) =>
    derived('[url].parse', `(0) -> ().${part}`, 'url-part'),
  ),
  derived('[url].parse', '(0) -> ()', 'whole-url'),
  derived('[url].{format,fileURLToPath}', '(0) -> ()'),
  derived('[url].pathToFileURL', '(0) -> ()', 'resolve-path'),
  derived('[url].resolve', '(0) -> ()', 'base-url'),
  derived('[url].resolve', '(1) -> ()'),
  derived('[url].urlToHttpOptions', '(0).hostname -> ().hostname'),
  derived('URLSearchParams', '(0) -> ()[]', 'query'),
  derived('[url].URLSearchParams', '(0) -> ()[]', 'query'),
  derived('[querystring|qs].{parse,decode}', '(0) -> ()', 'query'),
  derived('[querystring].unescape', '(0) -> ()', 'decode'),
);

const utilities = rows(
  derived('[util].format', '(*) -> ()', 'format'),
  derived('[util].{stripVTControlCharacters,toUSVString}', '(0) -> ()'),
  derived('[util].inspect', '(0)** -> ()', 'join'),
  same('[util].{promisify,deprecate}', '(0) -> ()'),
  copy('[util].inherits', '(1).prototype -> (0).prototype'),
  copy('[util]._extend', '(1) -> (0)', '(*) -> ()'),
  derived('Buffer', '(0) -> ()'),
  derived('Buffer.from', '(0) -> ()', 'decode'),
  derived('Buffer.concat', '(0)[] -> ()'),
  guard('asserts', '[assert|assert/strict|invariant|tiny-invariant]'),
  guard('asserts', '[assert|assert/strict].ok'),
  guard('safe', '[net].{isIP,isIPv4,isIPv6}', 'command', 'path', 'sql', 'code', 'html'),
  same('*.emit', '(1) -> this[on 0]'),
  same('*.{on,once,addListener}', 'this[on 0] -> (1)<0>'),
  ...[2, 3].flatMap((at) => [
    ...same('*.emit', `(${at}) -> this.argument${at}[on 0]`),
    ...same('*.{on,once,addListener}', `this.argument${at}[on 0] -> (1)<${at - 1}>`),
  ]),
  // With a flow into it, each emitter is an object of its own.
  copy('[events|eventemitter3|mitt]', '(0) -> ()'),
  copy('[events|eventemitter3].EventEmitter', '(0) -> ()'),
  same('process.nextTick', '(1) -> (0)<0>'),
  same('setImmediate', '(1) -> (0)<0>'),
  same('[timers/promises].setTimeout', '(1) -> ()'),
  alias('AsyncStore', '[async_hooks].AsyncLocalStorage()'),
  same('#AsyncStore.{run,enterWith}', '(0) -> this.store', '(1)() -> ()'),
  same('#AsyncStore.getStore', 'this.store -> ()'),
);

const UNPACKERS = 'gunzip,unzip,inflate,inflateRaw,brotliDecompress,zstdDecompress';

const bytes = rows(
  alias('TextCodec', '{TextDecoder,TextEncoder}()', '[util].{TextDecoder,TextEncoder}()'),
  derived('#TextCodec.{decode,encode}', '(0) -> ()'),
  derived('[string_decoder].StringDecoder().{write,end}', '(0) -> ()'),
  derived('{Blob,File}', '(0)[] -> ()'),
  same('File', '(1) -> ().name'),
  derived('*.{text,arrayBuffer,bytes}?(!0)', 'this -> ()'),
  derived(`[zlib].{${withSync(UNPACKERS)}}`, '(0) -> ()', 'decode'),
  derived(`[zlib].{${UNPACKERS}}`, '(0) -> (last)<1>', 'decode'),
);

// A stream stands for its text, and a loop over a request gives its body.
const streams = rows(
  derived('[stream].Readable.{from,fromWeb,toWeb}', '(0) -> ()'),
  derived('[stream].Readable.from', '(0)[] -> ()'),
  derived('[stream/consumers].{text,buffer,arrayBuffer,blob}', '(0)[] -> ()'),
  derived('[stream/consumers].json', '(0)[] -> ()', 'decode'),
  derived('[readline|readline/promises].createInterface', '(0).input[] -> ()[]', 'part'),
  derived('[readline].createInterface().on?(0=line)', 'this[] -> (1)<0>'),
);

export const node = rows(processes, files, urls, utilities, bytes, streams);
