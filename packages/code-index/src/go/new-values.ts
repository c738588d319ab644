const NAMED = String.raw`[\p{L}_][\p{L}\d_]*(?:\.[\p{L}\d_]+)?(?:\[(?!\d)[\w.*, [\]]{1,200}\])?\s{0,80}[,)]`;
/** A slice, an array or a map, unless the braces of a literal follow. */
const CONTAINER = String.raw`(?:map)?\[(?![^(){}\n]{1,200}(?<!struct ?|interface ?)\{)`;
const OTHER = String.raw`(?:struct|interface|func|chan|<- ?chan)\b`;
const NEW_VALUE = new RegExp(
  String.raw`(?<![\w.])new(?=\((?![\s*(]{0,80}(?:${NAMED}|${CONTAINER}|${OTHER})))`,
  'gu',
);

/**
 * Since Go 1.26 `new` takes a value too, where the grammar wants a type. This gives the lexer
 * another name of the same length for it, so that it reads an ordinary call.
 */
export function withPlainNew(text: string): string {
  return text.replace(NEW_VALUE, 'ne_');
}
