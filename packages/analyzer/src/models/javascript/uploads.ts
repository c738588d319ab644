import { alias, derived, record, rows, sink, source } from '../rows.js';

// Busboy, and so each parser on top of it, cuts the folders off a file's name unless told not to.
const busboy = rows(
  alias(
    'Busboy',
    '[busboy|@fastify/busboy]()',
    '[@fastify/busboy].Busboy()',
    '#ExpressRequest.busboy',
    '#Busboy.on()',
  ),
  source('body', '#Busboy.on?(0=field)(1)<1>'),
  source('upload', '#Busboy.on?(0=file)(1)<2>', 'path'),
  source('upload', '[busboy|@fastify/busboy]?(0.preservePath)().on?(0=file)(1)<2>'),

  alias(
    'MulterFile',
    '#ExpressRequest.file',
    '#ExpressRequest.files.*',
    '#ExpressRequest.files.*.*',
    '[multer|@koa/multer].diskStorage(0).{filename,destination}<1>',
  ),
  alias('ExpressRequest', '[multer].diskStorage(0).{filename,destination}<0>'),
  source('upload', '#MulterFile.{originalname,name}', 'path'),
  source('file', '#MulterFile.fieldname'),
  source('file', '#MulterFile.mimetype'),
  record('file', '#MulterFile.{buffer,data}'),
  sink('path', '#MulterFile.mv(0)'),
  sink('path', '[multer|@koa/multer].diskStorage(0).{filename,destination}<2>(1)'),
);

const formidable = rows(
  alias(
    'Formidable',
    '[formidable]()',
    '[formidable].{formidable,IncomingForm,Formidable}()',
    '[multiparty].Form()',
    '#Formidable.on()',
  ),
  record('body', '#Formidable.parse(1)<1>'),
  record('body', '#Formidable.parse().0'),
  source('body', '#Formidable.on?(0=field)(1)<1>'),
  alias('FormidableFiles', '#Formidable.parse(1)<2>', '#Formidable.parse().1'),
  alias(
    'FormidableFile',
    '#FormidableFiles.*',
    '#FormidableFiles.*.*',
    '#Formidable.on?(0=file|fileBegin)(1)<1>',
  ),
  source('upload', '#FormidableFile.{originalFilename,name}'),
  source('upload', '#MulterFile.originalFilename'),
  sink('path', '#FormidableFile.{filepath,path}='),
);

const contents = rows(
  source('file', '#MulterFile.{path,tempFilePath}<file>'),
  source('file', '#FormidableFile.{filepath,path}<file>'),
  derived('#Fs.{readFile,readFileSync,readJson,readJsonSync}', '(0)<file> -> ()'),
  derived('#Fs.readFile', '(0)<file> -> (last)<1>'),
);

export const uploads = rows(busboy, formidable, contents);
