import { alias, derived, guard, pieces, rows, sanitizer } from '../rows.js';

/** The lowering makes the first argument of these packages' functions their receiver. */
const TEXT = '[strings|bytes]';

const changes = rows(
  derived(
    `${TEXT}.{TrimSpace,TrimSuffix,TrimRight,TrimRightFunc,CutSuffix,ToLower,ToUpper,ToTitle,Title,ToValidUTF8,Clone,Repeat,Runes}`,
    'this -> ()',
  ),
  derived(
    `${TEXT}.{Trim,TrimLeft,TrimPrefix,TrimFunc,TrimLeftFunc,Cut,CutPrefix}`,
    'this -> ()',
    'part',
  ),
  derived(`${TEXT}.Cut`, 'this -> ().$1', 'part'),
  pieces(
    `${TEXT}.{Split,SplitN,SplitSeq,SplitAfter,SplitAfterN,SplitAfterSeq,Fields,FieldsSeq,FieldsFunc,FieldsFuncSeq,Lines}`,
  ),
  derived(`${TEXT}.Join`, 'this[] -> ()', 'join'),
  derived(`${TEXT}.ReplaceAll`, 'this -> ()', 'replace-all'),
  derived(`${TEXT}.Replace?(2=-1)`, 'this -> ()', 'replace-all'),
  derived(`${TEXT}.Replace?(!2=-1)`, 'this -> ()', 'replace'),
  derived(`${TEXT}.{Replace,ReplaceAll}`, '(1) -> ()', 'join'),
  // Its first argument is the function.
  derived(`${TEXT}.Map`, '(0) -> this<0>'),
  derived(`${TEXT}.Map`, 'this() -> ()'),
  alias('Replacer', '[strings].{NewReplacer,Replacer}()'),
  derived('[strings].NewReplacer', '(*) -> ()'),
  derived('#Replacer.Replace', '(0) -> ()', 'replace-all'),
  derived('#Replacer.Replace', 'this -> ()', 'join'),
  derived('[unicode].{ToLower,ToUpper}', '(0) -> ()'),
  derived('[golang.org/x/text/cases].{Title,Lower,Upper,Fold}().String', '(0) -> ()'),
  derived('[golang.org/x/text/unicode/norm].{NFC,NFD}.String', '(0) -> ()'),
  // These turn a character that only looks like a slash or a quote into one.
  derived('[golang.org/x/text/unicode/norm].{NFKC,NFKD}.String', '(0) -> ()', 'decode'),
  sanitizer('[github.com/gosimple/slug].{Make,MakeLang}'),
);

const tests = rows(
  guard('includes', `${TEXT}.{Contains,ContainsRune,Count,Cut}`),
  guard('includes-any', `${TEXT}.{ContainsAny,IndexAny}`),
  guard('position', `${TEXT}.{Index,IndexByte,IndexRune}`),
  guard('starts-with', `${TEXT}.{HasPrefix,CutPrefix}`),
  guard('ends-with', `${TEXT}.{HasSuffix,CutSuffix}`),
  guard('equals', `${TEXT}.{EqualFold,Equal}`),
  guard('some', `${TEXT}.ContainsFunc`),
  guard('safe', '[unicode].{IsLetter,IsDigit,IsNumber,IsLower,IsUpper}'),
  sanitizer(`${TEXT}.{Compare,IndexFunc,LastIndex,LastIndexAny,LastIndexByte}`),
  sanitizer('[unicode].{IsSpace,IsControl,IsPrint,IsPunct,Is,In}'),
  sanitizer('[unicode/utf8].{RuneCount,RuneCountInString,RuneLen,Valid,ValidString}'),
);

const regexps = rows(
  alias('Regexp', '[regexp].{Regexp,Compile,MustCompile,CompilePOSIX,MustCompilePOSIX}()'),
  sanitizer('[regexp].{Compile,MustCompile,CompilePOSIX,MustCompilePOSIX}'),
  sanitizer('[regexp].QuoteMeta', 'regex'),
  guard('tests', '[regexp].{Match,MatchString}'),
  guard('tests', '#Regexp.{Match,MatchString,FindSubmatch,FindStringSubmatch}'),
  derived('#Regexp.{Find,FindString}', '(0) -> ()', 'part'),
  {
    ...derived(
      '#Regexp.{FindSubmatch,FindStringSubmatch,FindAll,FindAllString,FindAllSubmatch,FindAllStringSubmatch,Split}',
      '(0) -> ()',
      'part',
    ),
    list: true,
  },
  derived(
    '#Regexp.{ReplaceAll,ReplaceAllString,ReplaceAllLiteral,ReplaceAllLiteralString,ReplaceAllFunc,ReplaceAllStringFunc}',
    '(0) -> ()',
    'replace-all',
  ),
  derived(
    '#Regexp.{ReplaceAll,ReplaceAllString,ReplaceAllLiteral,ReplaceAllLiteralString}',
    '(1) -> ()',
    'join',
  ),
  derived('#Regexp.{ReplaceAllFunc,ReplaceAllStringFunc}', '(0) -> (1)<0>', 'part'),
  derived('#Regexp.{ReplaceAllFunc,ReplaceAllStringFunc}', '(1)() -> ()', 'join'),
  sanitizer(
    '#Regexp.{FindIndex,FindStringIndex,FindAllStringIndex,FindStringSubmatchIndex,FindAllStringSubmatchIndex}',
  ),
);

export const strings = rows(changes, tests, regexps);
