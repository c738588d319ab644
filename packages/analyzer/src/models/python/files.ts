import { alias, derived, guard, mark, rows, sanitizer, sink, source } from '../rows.js';
import type { ModelRow } from '../schema.js';

const ONE_PATH =
  'open,remove,unlink,rmdir,removedirs,mkdir,makedirs,listdir,scandir,walk,chmod,chown';
const OPENERS = [
  '{open,execfile}',
  '[io|codecs|aiofiles|bz2|gzip|lzma|tarfile|shelve].open',
  '[tarfile].TarFile',
  '[tarfile].TarFile.open',
  '[bz2].BZ2File',
  '[gzip].GzipFile',
];

/** It keeps the later parts below the first, and leaves their other punctuation as it is. */
export function safeJoin(route: string): ModelRow[] {
  return [derived(route, '(0) -> ()'), derived(route, '(1..) -> ()', 'join-path', ['path'])];
}

const system = rows(
  OPENERS.flatMap((route) => [sink('path', `${route}(0|file)`), sanitizer(route)]),
  sink('path', `[os].{${ONE_PATH}}(0|path)`),
  sink('path', '[os].{rename,replace,link,symlink}(*)'),
  sink('path', '[shutil].{copy,copy2,copyfile,copytree,move,rmtree}(0|src)'),
  sink('path', '[shutil].{copy,copy2,copyfile,copytree,move}(1|dst)'),
  sanitizer(`[os].{${ONE_PATH},getenv}`),
  alias('OsPath', '[os].path', '[posixpath|ntpath]'),
  sanitizer('#OsPath.{exists,isfile,isdir,getsize,getmtime}'),
  // A later part that is absolute replaces the earlier ones, and `..` stays as it is.
  derived('#OsPath.join', '(*) -> ()', 'append-path'),
  derived('#OsPath.{abspath,realpath}', '(0) -> ()', 'resolve-path'),
  derived('#OsPath.normpath', '(0) -> ()', 'normalize'),
  derived('#OsPath.expanduser', '(0) -> ()'),
  derived('[os].{fspath,fsdecode,fsencode}', '(0) -> ()'),
  derived('#OsPath.relpath', '(0) -> ()', 'relative-path'),
  derived('#OsPath.commonpath', '(0)[] -> ()', 'common-path'),
  derived('#OsPath.commonprefix', '(0)[] -> ()', 'common-prefix'),
  derived('#OsPath.dirname', '(0) -> ()', 'part'),
  derived('#OsPath.{split,splitext}', '(0) -> ().0', 'part'),
  derived('#OsPath.{split,splitext}', '(0) -> ().1', 'part', ['path']),
  sanitizer('#OsPath.basename', 'path'),
  guard('absolute', '#OsPath.isabs'),
  sanitizer('[werkzeug].utils.secure_filename'),
  sanitizer('[werkzeug].secure_filename'),
  safeJoin('[werkzeug].{utils,security}.safe_join'),
  safeJoin('[flask|quart].safe_join'),
  sanitizer('[pathvalidate].sanitize_filename', 'path'),
  sanitizer('[slugify].slugify'),
);

const pathlib = rows(
  alias(
    'Path',
    '[pathlib|anyio].{Path,PurePath,PosixPath,PurePosixPath}()',
    '[pathlib].Path.{cwd,home}()',
    '#Path.{__truediv__,joinpath,resolve,absolute,expanduser,with_suffix}()',
    '#Path.parent',
  ),
  mark('from-text', '[pathlib].{Path,PurePath}()'),
  derived('[pathlib|anyio].{Path,PurePath,PosixPath,PurePosixPath}', '(*) -> ()', 'append-path'),
  ...['this', '(*)'].map((from) =>
    derived('*.{__truediv__,joinpath}', `${from} -> ()`, 'append-path'),
  ),
  derived('*.resolve?(!0)', 'this -> ()', 'resolve-path'),
  derived('*.{absolute,expanduser,as_posix,with_suffix}', 'this -> ()', 'append-path'),
  derived('*.relative_to', 'this -> ()', 'relative-path'),
  guard('within', '*.{is_relative_to,relative_to}'),
  sink('path', '*.{read_text,read_bytes,write_text,write_bytes,iterdir}(this)'),
  sink('path', '#Path.{open,unlink,rmdir,mkdir,touch,rename,glob,rglob}(this)'),
  sanitizer('*.{read_text,read_bytes,exists,is_file,is_dir}'),
  sanitizer('#Path.open'),
);

const UNFILTERED = '?(!filter=data|tar|data_filter|tar_filter)';

const archives = rows(
  alias('Tar', '[tarfile].{open,TarFile}()'),
  derived('[tarfile].{open,TarFile}', '(2|fileobj) -> ()'),
  // Before Python 3.14 an entry goes where its name says, unless a filter is given.
  sink('path', `#Tar.extractall${UNFILTERED}?(!1|members)(this)`, 'archive'),
  sink('path', `#Tar.extractall${UNFILTERED}?(1|members)(this)`, 'chosen-members'),
  source('archive', '#Tar.getnames()'),
  source('archive', '#Tar.getmembers().*.name'),
  source('archive', '#Tar[].name'),
  source('archive', '[zipfile].ZipFile().namelist()'),
  source('archive', '[zipfile].ZipFile().infolist().*.filename'),
);

export const files = rows(system, pathlib, archives);
