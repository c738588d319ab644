import { alias, derived, rows, sink, source } from '../rows.js';

const names = rows(
  alias(
    'ArchiveEntry',
    '*.{on,once}?(0=entry)(1)<0>',
    '#AdmZip.getEntries().*',
    '#AdmZip.forEach(0)<0>',
    '[tar].{t,list}(0).{onentry,onReadEntry}<0>',
  ),
  source('archive', '#ArchiveEntry.{path,name,fileName,entryName,linkname,linkpath}'),
  // It refuses a name that is absolute or has `..` in it.
  source('archive', '[@zip.js/zip.js].ZipReader().getEntries().*.filename'),
  source('archive', '#JsZip.forEach(0)<0>'),
  source('archive', '#JsZip.files'),
  source('archive', '[unzipper].Open.*().files.*.path'),
);

// What is in an archive is as trusted as the archive.
const contents = rows(
  alias('AdmZip', '[adm-zip]()'),
  alias('JsZip', '[jszip].loadAsync()', '[jszip]().loadAsync()'),
  derived('[adm-zip]', '(0) -> ()', 'decode'),
  derived('[adm-zip]', '(0)<file> -> ()'),
  derived('#AdmZip.{readAsText,readFile,getEntry}', 'this -> ()'),
  derived('#AdmZip.getEntry().getData', 'this -> ()'),
  derived('[jszip].loadAsync', '(0) -> ()', 'decode'),
  derived('#JsZip.file?(!1)', 'this -> ()'),
  derived('#JsZip.file().async', 'this -> ()'),
);

// These keep each entry below the folder that they are given.
const folders = [
  '#AdmZip.{extractAllTo,extractAllToAsync}(0)',
  '#AdmZip.extractEntryTo(1)',
  '[extract-zip](1).dir',
  '[decompress](1)',
  '[tar].{x,extract}(0).{cwd,C}',
  '[unzipper].Extract(0).path',
].map((selector) => sink('path', selector));

export const archives = rows(names, contents, folders);
