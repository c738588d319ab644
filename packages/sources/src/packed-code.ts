const LONG_LINE = 500;
/** How much of the long lines is enough to tell code from data. */
const SAMPLE = 50_000;
const STRINGS = /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|`(?:[^`\\]|\\.)*`?/g;
const CODE = /\b(?:function|return|var|let|const|if|for)\b|=>/g;
const OPTIONAL_SPACE = /[,;=({] | [=({]/g;
/** What webpack, esbuild, Rollup, Parcel, Browserify and Emscripten put around the code. */
const BUNDLER =
  /__webpack_(?:require|modules)__|\bwebpack(?:Jsonp|Chunk)|\bvar __(?:commonJS|toESM|defProp) =|\bparcelRequire|\bdefine\.amd\b|"Cannot find module '"\s?\+|\bEMSCRIPTEN_|^\/\/# sourceMappingURL=/m;
/** Once escapes are gone, no repetition here needs the stack, however long a string is. */
const TEXT = /"""[^]*?"""|"[^"\n]*"|'[^'\n]*'|`[^`$]*`|(\/\/.*|#.*|\/\*[^]*?(?:\*\/|$))/g;
const MOST_ASSIGNMENTS = 20;
const LEAST_ASSETS = 100_000;
const BYTE = /\\x[\da-f]{2}|\b0x[\da-f]{2}, ?/gi;

export function isBundle(text: string): boolean {
  return BUNDLER.test(text);
}

/** A few names for large literals, and nothing that runs. */
export function isData(text: string): boolean {
  let comments = 0;
  const code = text.replace(/\\[^]/g, '').replace(TEXT, (_, comment: string = '') => {
    comments += comment.length;
    return ' ';
  });
  const bare = code.replace(/\b(?:JSON\.parse|Object\.freeze|define|byte)\(/g, '');
  if (comments > text.length / 2 || /[\w)\]] ?\(|=>|`|\bimport\b/.test(bare)) return false;
  return bare.split(/[=;]/, 2 * MOST_ASSIGNMENTS + 1).length <= 2 * MOST_ASSIGNMENTS;
}

/** A large file that is nearly all bytes or long lines, with a little code to serve them. */
export function isMostlyLiterals(text: string): boolean {
  if (text.length < LEAST_ASSETS) return false;
  let code = 0;
  for (const line of text.split('\n')) {
    if (line.length < LONG_LINE) code += line.replace(BYTE, '').length;
  }
  return code < text.length * 0.2;
}

/** A long string, table or source map is data: only long lines of dense code count. */
export function isMinified(text: string): boolean {
  let long = 0;
  let sample = '';
  for (const line of text.split(/[\r\n]/)) {
    if (line.length < LONG_LINE || /^\s*\/\//.test(line)) continue;
    long += line.length;
    if (sample.length < SAMPLE) sample += `${line.slice(0, SAMPLE).replace(STRINGS, '""')}\n`;
  }
  if (long < 2000 || long < text.length * 0.6) return false;
  const keywords = sample.match(CODE)?.length ?? 0;
  const spaces = sample.match(OPTIONAL_SPACE)?.length ?? 0;
  return keywords >= 20 && spaces < sample.length * 0.03;
}
