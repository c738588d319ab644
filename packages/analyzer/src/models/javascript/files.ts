import { alias, derived, guard, rows, sanitizer, sink } from '../rows.js';

const EXTRA_ONE_PATH =
  'remove,emptyDir,ensureDir,ensureFile,createFile,mkdirp,mkdirs,outputFile,outputJson,outputJSON,readJson,readJSON,writeJson,writeJSON';
const EXTRA_TWO_PATHS = 'copy,move,ensureLink,ensureSymlink';
const PROMISIFIED = 'readFile,writeFile,appendFile,open,readdir,unlink,rm,rmdir,mkdir';
const withTwins = (names: string): string => names.replace(/\w+/g, '$&,$&Sync,$&Async');
/** The names that `promisifyAll` adds. */
const promisified = (names: string): string => names.replace(/\w+/g, '$&Async');

export const files = rows(
  alias('Fs', '[fs-extra/esm|fs-promise|fs-extra-promise|original-fs]'),
  sink('path', `#Fs.{${withTwins(EXTRA_ONE_PATH)},${promisified(PROMISIFIED)}}(0)`),
  sink('path', `#Fs.{${withTwins(EXTRA_TWO_PATHS)},${promisified('rename,copyFile')}}(0)`),
  sink('path', `#Fs.{${withTwins(EXTRA_TWO_PATHS)},${promisified('rename,copyFile')}}(1)`),
  sanitizer(
    `#Fs.{${withTwins('readJson,readJSON,pathExists')},${promisified('readFile,readdir,stat,lstat')}}`,
  ),

  sink('path', '[rimraf|mkdirp|make-dir|del|trash|write-file-atomic|load-json-file](0)'),
  sink('path', '[rimraf].{sync,rimraf,rimrafSync}(0)'),
  sink('path', '[mkdirp|make-dir].{sync,mkdirp,mkdirpSync,makeDirectory,makeDirectorySync}(0)'),
  sink('path', '[del].{sync,deleteAsync,deleteSync}(0)'),
  sink('path', '[del|rimraf|trash](0).*'),
  sink('path', '[del].{sync,deleteAsync,deleteSync}(0).*'),
  sink('path', '[write-file-atomic].sync(0)'),
  sink('path', '[load-json-file].{sync,loadJsonFile,loadJsonFileSync}(0)'),
  sink('path', '[jsonfile].{readFile,readFileSync,writeFile,writeFileSync}(0)'),
  sanitizer('[jsonfile].{readFile,readFileSync}'),
  sink('path', '[ncp|mv](0)'),
  sink('path', '[ncp|mv](1)'),
  sink('path', '[ncp].ncp(0)'),
  sink('path', '[ncp].ncp(1)'),
  sink('path', '[glob|fast-glob|globby](0)'),
  sink('path', '[glob|fast-glob|globby|tinyglobby].{sync,glob,globSync,globby,globbySync}(0)'),

  sanitizer('[sanitize-filename|filenamify]', 'path'),
  guard('safe', '[is-path-inside|valid-filename]', 'path'),
  // Unlike is-path-inside, it does not resolve `..`.
  guard('inside', '[path-is-inside]'),
  guard('absolute', '[path-is-absolute|is-absolute]'),
  // It throws when the last argument leaves the root, which comes first.
  derived('[resolve-path]', '(last) -> ()', undefined, ['path']),
  derived('[resolve-path]?(1)', '(0) -> ()'),
  derived('[slash|normalize-path|untildify|expand-tilde]', '(0) -> ()', 'part'),
  sanitizer('[mime|mime/lite|mime-types].{lookup,getType,getExtension,extension,charset}'),
);
