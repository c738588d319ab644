import { alias, derived, rows, same, sanitizer } from '../rows.js';

// A reader stands for the text that it gives, and a writer for the text that it has taken.
const readers = rows(
  alias(
    'Reader',
    '[io].{Reader,ReadCloser,ReadSeeker,ReadSeekCloser,ReadWriter,LimitReader,TeeReader}()',
    '[strings|bytes|bufio].{Reader,NewReader}()',
    '[bufio].NewReaderSize()',
  ),
  derived('[strings|bytes|bufio].{NewReader,NewReaderSize,NewScanner}', '(0) -> ()'),
  derived('[io|io/ioutil].{ReadAll,NopCloser,LimitReader,TeeReader,NewSectionReader}', '(0) -> ()'),
  derived('[io].MultiReader', '(*) -> ()'),
  derived('[io].{ReadFull,ReadAtLeast,TeeReader}', '(0) -> (1)'),
  derived('[compress/gzip|compress/zlib|compress/flate].NewReader', '(0) -> ()', 'decode'),
  derived('#Reader.{Read,ReadAt,WriteTo}', 'this -> (0)'),
  derived('#Reader.{ReadString,ReadBytes,ReadLine,ReadSlice,ReadRune,Peek}', 'this -> ()', 'part'),
  alias('Scanner', '[bufio].{Scanner,NewScanner}()'),
  derived('#Scanner.{Text,Bytes}', 'this -> ()', 'part'),
  sanitizer('#Scanner.{Scan,Err,Buffer,Split}'),
  sanitizer('*.Close?(!0)'),
);

const writers = rows(
  alias('Buffer', '[strings].Builder()', '[bytes].{Buffer,NewBuffer,NewBufferString}()'),
  alias('Reader', '#Buffer'),
  alias('Writer', '#Buffer', '[io].{Writer,WriteCloser,StringWriter}()', '[bufio].Writer()'),
  alias('Writer', '[bufio].{NewWriter,NewWriterSize}()'),
  derived('[bytes].{NewBuffer,NewBufferString}', '(0) -> ()'),
  same('[bufio].{NewWriter,NewWriterSize}', '(0) -> ()'),
  derived('#Writer.{Write,WriteString,WriteByte,WriteRune,ReadFrom}', '(0) -> this', 'append'),
  derived('[io].{WriteString,Copy,CopyN,CopyBuffer}', '(1) -> (0)', 'append'),
  derived('#Buffer.{String,Bytes}', 'this -> ()'),
  sanitizer('#Writer.{Len,Grow,Reset,Truncate,Flush}'),
);

export const streams = rows(readers, writers);
