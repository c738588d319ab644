import { alias, derived, rows, sink, source } from '../rows.js';
import { reader } from './files.js';

const UNFILTERED = '?(!filter=data|tar|data_filter|tar_filter)';

const tar = rows(
  alias('TarOpener', '[tarfile].{open,TarFile}', '[tarfile].TarFile.open'),
  alias('Tar', '#TarOpener()'),
  derived('#TarOpener', '(2|fileobj) -> ()<file>'),
  // Before Python 3.14 an entry goes where its name says, unless a filter is given.
  sink('path', `#Tar.{extract,extractall}${UNFILTERED}(this)<file>`, 'archive'),
  sink('path', `[shutil].unpack_archive${UNFILTERED}?(!2|format=zip)(0|filename)<file>`, 'archive'),
  derived('[shutil].unpack_archive', '(0|filename)<file> -> (1|extract_dir)<file>'),
  source('archive', '#Tar.getnames()'),
  source('archive', '#Tar.getmembers().*.{name,path,linkname}'),
  source('archive', '#Tar[].{name,path,linkname}'),
);

// These keep their entries in the folder, unless the program joins the names itself.
const others = rows(
  alias('ZipOpener', '[zipfile].ZipFile', '[rarfile].RarFile', '[py7zr].SevenZipFile'),
  alias('Zip', '#ZipOpener()'),
  reader('#ZipOpener', '(0|file)'),
  source('archive', '#Zip.{namelist,getnames}()'),
  source('archive', '#Zip.{infolist,list}().*.filename'),
  source('archive', '#Zip.filelist.*.filename'),
  source('archive', '[arpy].Archive().{archived_files,headers}'),
  source('archive', '[arpy].Archive().{namelist,infolist}()'),
  source('archive', '[libarchive].{file_reader,memory_reader}()[].{pathname,path,name}'),
);

const contents = rows(
  alias('Archive', '#{Tar,Zip}'),
  source('content', '#Archive<file>'),
  reader('#Archive.{read,open,extractfile}', 'this'),
  derived('#Archive.extractall?(!1|members)', 'this<file> -> (0|path)<file>'),
  derived('#Archive.extractall?(1|members)', 'this<file> -> (0|path)<file>', 'maybe'),
  derived('#Archive.extract', 'this<file> -> (1|path)<file>'),
);

// A mail is an archive of its attachments.
const mails = rows(
  alias(
    'Mail',
    '[email].{message_from_bytes,message_from_string,message_from_binary_file}()',
    '#Mail.{walk,iter_attachments,iter_parts}().*',
  ),
  source('content', '#Mail.get_filename()'),
);

export const archives = rows(tar, others, contents, mails);
