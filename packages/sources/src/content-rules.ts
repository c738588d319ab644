import type { ScopedFile } from './file-step.js';
import type { Skip } from './path-rules.js';

const LONG_LINE = 500;
/** How much of the long lines is enough to tell code from data. */
const SAMPLE = 50_000;
const LEADING_COMMENTS = /^(?:\s|(?:\/\/|#).*|\/\*[^]*?(?:\*\/|$)|<\?php)*/;
const GENERATED_TAG = /^[\s/*#]*@generated\b/m;
const SAYS_GENERATED =
  /^[\s/*#!-]*(code generated\b|(auto-?|automatically )generated\b|generated (by|from|code|file)\b|this (file|code) (is|was|has been) (auto-?|automatically )?generated\b)/im;
const SAYS_HANDS_OFF = /\b(do not|don't) (\w+ )?(edit|modify)\b/i;
const STRINGS = /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|`(?:[^`\\]|\\.)*`?/g;
const CODE = /\b(?:function|return|var|let|const|if|for)\b|=>/g;
const OPTIONAL_SPACE = /[,;=({] | [=({]/g;

/** The skip rules that go by a file's decoded text. */
export function contentSkip({ language, named }: ScopedFile, text: string): Skip | undefined {
  if (isBinary(text)) return { reason: 'binary', detail: 'its bytes are not text' };
  if (named) return undefined;
  const header = LEADING_COMMENTS.exec(text.slice(0, 2000))?.[0] ?? '';
  if (GENERATED_TAG.test(header) || (SAYS_GENERATED.test(header) && SAYS_HANDS_OFF.test(header))) {
    return { reason: 'generated', detail: 'its header says that a tool wrote it' };
  }
  if (language === 'javascript' && isMinified(text)) {
    return { reason: 'minified', detail: 'most of it is long lines of packed code' };
  }
  return undefined;
}

/** Source may hold the odd NUL in a string, so one is not enough. */
function isBinary(text: string): boolean {
  const head = text.slice(0, 8000);
  if (!head.includes('\0')) return false;
  let controls = 0;
  for (const character of head)
    if (character < '\t' || (character > '\r' && character < ' ')) controls++;
  return controls > 3 && controls > head.length * 0.03;
}

/** A long string, table or source map is data: only long lines of dense code count. */
function isMinified(text: string): boolean {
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
