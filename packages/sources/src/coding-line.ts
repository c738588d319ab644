/** Python reads it from the first two lines. */
const CODING = /^(?:.{0,500}(?:\r\n?|\n))??[ \t\f]*#.{0,500}?coding[:=][ \t]*([\w.-]+)/;

/** For the codecs in which a byte of ASCII can be a part of another character: where that shows. */
const MISREAD: readonly (readonly [codec: RegExp, sign: RegExp])[] = [
  // The second byte of a character ends a string, or opens a field of an f-string.
  [
    /^(?:(?:cs)?s(?:hift)?jis|(?:cp|ms)?(?:932|936|950|1361)$|mskanji|gbk|gb18030|(?:cs)?big5|hkscs|johab)/,
    /^(?![ \t]*#).*?[^\0-\x7f][\\{}]/m,
  ],
  [/^(?:cs)?iso2022|^hz/, /\$[@-D(]|~\{/],
  [/^(?:utf|u|unicode11utf)7$/, /\+[A-Za-z\d+/]{3}/],
  [/unicodeescape$/, /\\/],
];

/** The encoding that a Python file declares, if reading the file as UTF-8 changes its code. */
export function misreadEncoding(text: string): string | undefined {
  const name = CODING.exec(text)?.[1];
  const codec = name?.toLowerCase().replace(/[-_.]/g, '') ?? '';
  return MISREAD.some(([names, sign]) => names.test(codec) && sign.test(text)) ? name : undefined;
}
