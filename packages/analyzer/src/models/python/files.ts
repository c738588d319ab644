import {
  alias,
  allBut,
  derived,
  encoder,
  guard,
  mark,
  rows,
  same,
  sanitizer,
  sink,
} from '../rows.js';
import type { ModelRow } from '../schema.js';

/** The functions that open a file, each with the keyword for its path. */
const OPENERS = Object.entries({
  open: 'file',
  '[io|aiofiles].open': 'file',
  '[codecs|bz2|gzip|lzma].open': 'filename',
  '[bz2].BZ2File': 'filename',
  '[gzip].GzipFile': 'filename',
  '#TarOpener': 'name',
});

/** The others that take a path first. */
const TAKERS = Object.entries({
  execfile: 'file',
  '[shelve].open': 'filename',
  '[os].{open,remove,unlink,rmdir,mkdir,listdir,scandir,chmod,chown}': 'path',
  '[os].{makedirs,removedirs}': 'name',
  '[os].walk': 'top',
  '[shutil].rmtree': 'path',
});

/** It keeps the later parts below the first, and leaves their other punctuation as it is. */
export function safeJoin(selector: string): ModelRow[] {
  return [derived(selector, '(0) -> ()'), derived(selector, '(1..) -> ()', 'join-path', ['path'])];
}

/** It leaves letters, digits, dashes and dots, which still spell a host. */
export function fileName(selector: string): ModelRow {
  return encoder(selector, '(0|filename) -> ()', allBut('_.-'), 'key');
}

/** A call that takes a path or an open file, and gives what it holds. */
export function reader(selector: string, position: string = '(0)'): ModelRow {
  return derived(selector, `${position}<file> -> ()`);
}

const contents = rows(
  OPENERS.flatMap(([selector, name]) => [
    sink('path', `${selector}(0|${name})`),
    reader(selector, `(0|${name})`),
  ]),
  reader('*.{read_text,read_bytes}', 'this'),
  reader('#Path.open', 'this'),
  derived('[io].{BytesIO,StringIO}', '(0) -> ()<file>'),
  derived('[gzip].GzipFile', '(3|fileobj) -> ()<file>'),
  alias(
    'OpenFile',
    'open()',
    '[io|aiofiles].open()',
    '#Path.open()',
    '[os].fdopen()',
    '[tempfile].{NamedTemporaryFile,TemporaryFile,SpooledTemporaryFile}()',
  ),
  ['<file>', '.name<file>'].flatMap((file) => [
    derived('#OpenFile.write', `(0) -> this${file}`),
    derived('[shutil].copyfileobj', `(0) -> (1)${file}`),
  ]),
  derived('*.{write_text,write_bytes}', '(0) -> this<file>'),
  derived('[shutil].{copy,copy2,copyfile,copytree,move}', '(0|src)<file> -> (1|dst)<file>'),
  derived('[os].{rename,replace}', '(0)<file> -> (1)<file>'),
);

const system = rows(
  TAKERS.flatMap(([selector, name]) => [
    sink('path', `${selector}(0|${name})`),
    sanitizer(selector),
  ]),
  sink('path', '[os].{rename,replace,link,symlink}(*)'),
  sink('path', '[shutil].{copy,copy2,copyfile,copytree,move}(0|src)'),
  sink('path', '[shutil].{copy,copy2,copyfile,copytree,move}(1|dst)'),
  same('[os].getenv', '(1|default) -> ()'),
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
  guard('absolute', '*.is_absolute'),
  fileName('[werkzeug].utils.secure_filename'),
  fileName('[werkzeug].secure_filename'),
  safeJoin('[werkzeug].{utils,security}.safe_join'),
  safeJoin('[flask].safe_join'),
  sanitizer('[pathvalidate].sanitize_filename', 'path'),
  encoder('[slugify].slugify', '(0|text) -> ()', allBut('-'), 'key'),
);

const PATHS = ['[pathlib].{Path,PurePath,PosixPath,PurePosixPath}', '[anyio].Path'];

const pathlib = rows(
  alias(
    'Path',
    ...PATHS.map((selector) => `${selector}()`),
    '[pathlib].Path.{cwd,home}()',
    '#Path.{__truediv__,joinpath,resolve,absolute,expanduser,with_suffix}()',
    '#Path.parent',
  ),
  mark('from-text', '[pathlib].{Path,PurePath}()'),
  PATHS.map((selector) => derived(selector, '(*) -> ()', 'append-path')),
  ...['this', '(*)'].map((from) =>
    derived('*.{__truediv__,joinpath}', `${from} -> ()`, 'append-path'),
  ),
  derived('*.resolve?(!0)', 'this -> ()', 'resolve-path'),
  derived('*.{absolute,expanduser,as_posix,with_suffix}', 'this -> ()', 'append-path'),
  derived('*.relative_to', 'this -> ()', 'relative-path'),
  guard('within', '*.{is_relative_to,relative_to}'),
  sink('path', '*.{read_text,read_bytes,write_text,write_bytes,iterdir}(this)'),
  sink('path', '#Path.{open,unlink,rmdir,mkdir,touch,rename,glob,rglob}(this)'),
  sanitizer('*.{exists,is_file,is_dir}'),
);

// These take an open file as well, so only a path that the code has put together counts.
const formats = [
  '[PIL].Image.open(0|fp)',
  '[PIL].Image.{open,new}().save(0|fp)',
  '[cv2].{imread,imwrite}(0|filename)',
  '[pandas].{read_csv,read_json,read_excel,read_parquet}(0)',
  '*.{to_csv,to_excel,to_parquet,savefig,save_pretrained}(0)',
  '[torch].save(1|f)',
  '[sqlite3|aiosqlite].connect(0|database)',
  '[glob].{glob,iglob}(0|pathname)',
  '[aiofiles].os.{remove,unlink,rename,makedirs}(0)',
  '[shutil].make_archive(2|root_dir)',
  '#ZipOpener(0|file)',
  '#Zip.write(0|filename)',
  '#Archive.extractall(0|path)',
].map((selector) => sink('path', selector, 'below'));

export const files = rows(contents, system, pathlib, formats);
