/** Code that may prepare a value for a quoted place in SQL. */
const SIGNS = [
  // A doubled quote, or one behind a backslash, as a replacement.
  /(replace(All)?|join)\(.{0,80}("''"|`''`|'\\'\\''|\$&\$&|["`]\\\\'["`])/,
  // A quote that is replaced, unless by nothing or for HTML.
  /replace(All)?\(\s*(\/[^/<\n]{0,60}'[^/<\n]{0,60}\/\w*|["`]'["`]|'\\'')\s*,(?!\s*(''|"")\s*\)|\s*["'`][&%])/,
  /escape_?(literal|sql|string\b)|sql_?(escape|string)|addslashes|pg-(escape|format)/,
  /(sql\w{0,9}|db|pool|conn(ection)?|sequelize)\.escape\(/,
];
/** In a row or a list, one pair of quotes may also hold several values that were joined. */
const JOINS_VALUES = /', ?\\?'["'`]\)/;

const anyOf = (signs: readonly RegExp[]): RegExp =>
  new RegExp(signs.map(({ source }) => source).join('|'), 'i');

export const ESCAPES_QUOTES: RegExp = anyOf(SIGNS);
export const MAKES_LISTS: RegExp = anyOf([...SIGNS, JOINS_VALUES]);
