const LAZY_IMPORT = /(?<=(?:^|[;:]|(?<!\\\r?)\n)[ \t]{0,200})lazy([ \t]{1,200})(import|from)\b/g;
const MERGED_DICTS =
  /(?<=\{\s{0,200})\*\*(?=[\w.]{1,200}(?:\([^()]{0,200}\)|\[[^[\]]{0,200}\])?\s{1,200}(?:async|for)\b)/g;
const GENERIC = /\b(?:type|class|def)[ \t]{1,200}[\p{L}\p{N}_]{1,200}[ \t]{0,200}\[/gu;
const TOKEN = /#.*|"{3}|'{3}|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|[=!<>]=|[()[\]{}=]/g;
const LONGEST_PARAMETERS = 2000;

/**
 * Shows the lexer what the grammar lacks as syntax of the same length that it has: a lazy import
 * as a plain one, `{**a for …}` as a set, and a type parameter's default as one more parameter.
 */
export function withOlderSyntax(text: string): string {
  const eager = text.replace(LAZY_IMPORT, '$2$1    ').replace(MERGED_DICTS, '  ');
  let [shown, searched] = ['', 0];
  for (const { 0: header, index } of eager.matchAll(GENERIC)) {
    const start = index + header.length;
    if (start < searched) continue;
    const { length, signs } = parameterList(eager.slice(start, start + LONGEST_PARAMETERS));
    for (const at of signs) shown += `${eager.slice(shown.length, start + at)},`;
    searched = start + length;
  }
  return shown + eager.slice(shown.length);
}

/** Where the defaults' `=` are, in a list whose `[` came before. Prose that opens one has none. */
function parameterList(text: string): { length: number; signs: number[] } {
  const signs: number[] = [];
  let depth = 1;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '=' && depth === 1) signs.push(index);
    else if ('([{'.includes(token)) depth += 1;
    else if (')]}'.includes(token) && --depth === 0) {
      return { length: index, signs: /^\][ \t]*[(:=]/.test(text.slice(index)) ? signs : [] };
    } else if (/^(?:"{3}|'{3})$/.test(token)) return { length: index, signs: [] };
  }
  return { length: text.length, signs: [] };
}
