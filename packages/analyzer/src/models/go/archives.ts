import { alias, derived, rows, sanitizer, sink, source } from '../rows.js';

const ZIP = '[archive/zip|github.com/klauspost/compress/zip|github.com/bodgit/sevenzip]';
const TAR = '[archive/tar|github.com/nwaples/rardecode]';

// An entry is input where its reader gives it. Its declared type also serves to write archives.
export const archives = rows(
  alias('ZipReader', `${ZIP}.{Reader,ReadCloser,NewReader,OpenReader}()`, '#ZipReader.Reader'),
  sink('path', `${ZIP}.OpenReader(0)`),
  sanitizer(`${ZIP}.{NewReader,OpenReader}`),
  alias('ZipEntry', '#ZipReader.File.*', '#ZipEntry.FileHeader'),
  source('archive', '#ZipEntry.Name'),
  sanitizer('#ZipEntry.{Open,FileInfo,Mode}'),
  alias('TarReader', `${TAR}.{Reader,ReadCloser,NewReader,OpenReader}()`),
  sanitizer(`${TAR}.NewReader`),
  sanitizer('#TarReader.Next'),
  source('archive', '#TarReader.Next().{Name,Linkname}'),
  source(
    'archive',
    '[github.com/mholt/archives|github.com/mholt/archiver].{FileInfo,File}().{NameInArchive,LinkTarget}',
  ),
  derived('[github.com/klauspost/compress/zstd|compress/bzip2].NewReader', '(0) -> ()', 'decode'),
);
