import { alias, rows, source } from '../rows.js';

export const archives = rows(
  alias('ArchiveEntry', '*.{on,once}?(0=entry)(1)<0>', '[adm-zip]().getEntries().*'),
  source('archive', '#ArchiveEntry.{path,name,fileName,entryName,linkname,linkpath}'),
  source('archive', '[jszip].loadAsync().forEach(0)<0>'),
  source('archive', '[jszip].loadAsync().files'),
  source('archive', '[unzipper].Open.*().files.*.path'),
);
