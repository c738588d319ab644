import { posix } from 'node:path';
import { HOLE } from '../resolve/constants.js';
import type { Global, Machine } from './machine.js';
import { MAX_TEXT } from './operators.js';
import { option, scalar, stringOf, textOf, unknown } from './values.js';
import type { Thing, Value } from './values.js';

// Set-up code loads its routers from folders. The only files that it finds there are the modules.

const IS_MODULE = /\.\w+$/;

/** What `stat` gives, and `readdir` for each name when it is asked for types. */
function entryOf(m: Machine, path: string): Thing {
  const isFile = IS_MODULE.test(path);
  return m
    .make('object')
    .partial()
    .set('name', scalar(posix.basename(path)))
    .set('parentPath', scalar(posix.dirname(path)))
    .define('isFile', () => scalar(isFile))
    .define('isDirectory', () => scalar(!isFile));
}

const folder: Global = (m, call) => {
  const path = textOf(call.values[0]);
  const isOn = (name: string): boolean => textOf(option(call, name)) === 'true';
  const all = m.modules.below(path);
  const names = isOn('recursive') ? all : [...new Set(all.map((one) => one.split('/')[0] ?? ''))];
  const item = (name: string): Value =>
    isOn('withFileTypes') ? entryOf(m, posix.join(path, name)) : scalar(name);
  return names.length > 0 ? m.list(names.map(item)) : undefined;
};

const stat: Global = (m, { values: [path] }) =>
  m.epoch === 0 && stringOf(path) !== undefined ? entryOf(m, textOf(path)) : undefined;

/** Of a pattern, only its folder, its depth and the end of its names are read. */
const glob: Global = (m, call) => {
  const pattern = stringOf(call.values[0]) ?? '';
  const start = pattern.indexOf('*');
  if (start < 0) return undefined;
  const base = pattern.slice(0, pattern.lastIndexOf('/', start) + 1);
  const rest = pattern.slice(base.length);
  // The sources may be TypeScript where the pattern names what they are compiled to.
  const stem = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('.')));
  const end = stem(rest.slice(Math.max(rest.lastIndexOf('*'), rest.lastIndexOf('/')) + 1));
  const depth = rest.split('/').length;
  const root = posix.join(stringOf(option(call, 'cwd')) ?? '', base);
  const prefix = textOf(option(call, 'absolute')) === 'true' ? root : base;
  const found = m.modules
    .below(root)
    .filter((path) => rest.includes('**') || path.split('/').length === depth)
    .filter((path) => stem(path).endsWith(end));
  return found.length > 0 ? m.list(found.map((path) => scalar(prefix + path))) : undefined;
};

const join: Global = (_, { values }) => {
  const path = posix.join(...values.map(textOf));
  return path.length > MAX_TEXT ? unknown() : scalar(path);
};

export const FILE_FUNCTIONS: Readonly<Record<string, Global>> = {
  'path.join': join,
  'posix.join': join,
  'path.resolve': join,
  'path.basename': (_, { values }) =>
    scalar(posix.basename(textOf(values[0]), stringOf(values[1]))),
  'path.dirname': (_, { values }) => scalar(posix.dirname(textOf(values[0]))),
  'path.extname': (_, { values }) =>
    textOf(values[0]).includes(HOLE) ? undefined : scalar(posix.extname(textOf(values[0]))),
  'path.parse': (m, { values: [path] }) => {
    if (stringOf(path) === undefined) return undefined;
    const parts = Object.entries(posix.parse(textOf(path)));
    return parts.reduce(
      (all, [name, part]) => all.set(name, scalar(String(part))),
      m.make('object'),
    );
  },
  // A file's URL stands for its path.
  'url.fileURLToPath': (_, { values: [url] }) => (url?.is === 'scalar' ? url : undefined),
  'url.pathToFileURL': (m, { values: [path] }) =>
    path?.is === 'scalar'
      ? m
          .make('object')
          .partial()
          .set('href', path)
          .define('toString', () => path)
      : undefined,
  'fs.readdirSync': folder,
  'promises.readdir': folder,
  'fs.statSync': stat,
  'fs.lstatSync': stat,
  'promises.stat': stat,
  'glob.sync': glob,
  'glob.glob': glob,
  'glob.globSync': glob,
  'fast-glob.sync': glob,
  'fs.globSync': glob,
};
