import { alias, derived, escaper, guard, rows, sanitizer, sink } from '../rows.js';

const PATH = '[path|path/filepath]';

const names = rows(
  derived(`${PATH}.Join`, '(*) -> ()', 'join-path'),
  derived(`${PATH}.{Clean,Dir}`, '(0) -> ()', 'normalize'),
  derived(`${PATH}.{Abs,EvalSymlinks}`, '(0) -> ()', 'resolve-path'),
  derived(`${PATH}.Rel`, '(1) -> ()', 'relative-path'),
  derived(`${PATH}.{ToSlash,FromSlash}`, '(0) -> ()'),
  derived(`${PATH}.Split`, '(0) -> ()'),
  derived(`${PATH}.Split`, '(0) -> ().$1', 'part', ['path']),
  escaper(`${PATH}.{Base,Ext}`, '/', 'path', 'request', 'redirect'),
  sanitizer(`${PATH}.Localize`, 'path'),
  sanitizer(`${PATH}.{Match,VolumeName}`),
  guard('safe', `${PATH}.{IsLocal,Localize}`, 'path'),
  guard('safe', '[io/fs].ValidPath', 'path'),
  guard('absolute', `${PATH}.IsAbs`),
  guard('has-prefix', `${PATH}.HasPrefix`),
  derived('[github.com/cyphar/filepath-securejoin].SecureJoin', '(0) -> ()'),
  derived('[github.com/cyphar/filepath-securejoin].SecureJoin', '(1) -> ()', 'join', ['path']),
  derived('[os].ExpandEnv', '(0) -> ()'),
);

const OPENS =
  'Open,OpenFile,Create,ReadFile,WriteFile,ReadDir,Remove,RemoveAll,Mkdir,MkdirAll,Chmod,Chown,Lchown,Chtimes,Truncate,Readlink,Rename';
const OF_FOLDER = 'CreateTemp,MkdirTemp,TempFile,TempDir,DirFS,OpenRoot,OpenInRoot,CopyFS';

const system = rows(
  alias('Disk', '[os|io/ioutil]'),
  sink('path', `#Disk.{${OPENS},${OF_FOLDER},Link,Symlink}(0)`),
  sink('path', '#Disk.{Rename,Link,Symlink}(1)'),
  sink('path', '#Disk.{Stat,Lstat}(0)', 'probe'),
  sink('path', '[path/filepath].{Walk,WalkDir,Glob}(0)'),
  sink('path', '[net/http].Dir(0)'),
  sanitizer(`#Disk.{${OPENS},${OF_FOLDER},Link,Symlink,Stat,Lstat}`),
  sanitizer('[os].{IsNotExist,IsExist,IsPermission,Getenv,LookupEnv}'),
  sanitizer('[path/filepath].{Walk,WalkDir,Glob}'),
  // These refuse a name that leads out of their folder.
  alias('Confined', '[os].{Root,OpenRoot,DirFS}()', '[io/fs|embed].FS()', '[io/fs].Sub()'),
  alias('Confined', '[net/http].{Dir,FS,FileSystem}()'),
  sanitizer(`#Confined.{${OPENS},Stat,Lstat}`),
  sanitizer('[io/fs].{ReadFile,ReadDir,Stat,Sub,Glob,WalkDir}'),
  alias('OpenFile', '[os].{File,Open,OpenFile,Create,CreateTemp}()', '[io/ioutil].TempFile()'),
  sanitizer('#OpenFile.{Name,Stat,Read,Write,WriteString,WriteAt,Seek,Sync,Chmod}'),
);

const AFERO = '[github.com/spf13/afero]';
const GIT = '[github.com/go-git/go-git]';

const libraries = rows(
  // A declared `afero.Fs` may be confined to a folder.
  alias('Disk', `${AFERO}.NewOsFs()`),
  alias('Confined', `${AFERO}.{NewBasePathFs,NewMemMapFs}()`),
  sink('path', `${AFERO}.{ReadFile,WriteFile,WriteReader,ReadDir,Walk}?(0=NewOsFs)(1)`),
  sink('path', '[github.com/otiai10/copy].Copy(*)'),
  sink('path', `${GIT}.{PlainOpen,PlainInit,PlainClone}(0)`),
  sink('path', `${GIT}.PlainCloneContext(1)`),
  sink(
    'path',
    '[database/sql|github.com/jmoiron/sqlx].{Open,Connect}?(0=sqlite|sqlite3)(1)',
    'database',
  ),
  sink(
    'path',
    '[gorm.io/driver/sqlite|github.com/glebarez/sqlite|go.etcd.io/bbolt].Open(0)',
    'database',
  ),
);

export const files = rows(names, system, libraries);
