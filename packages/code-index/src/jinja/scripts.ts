import type { TemplateTag } from './tags.js';

const DATA_TYPE =
  /\btype\s{0,9}=\s{0,9}["']?(?!module|\w{1,20}\/(?:java|ecma)script|text\/babel)\w/i;
/** A string or a comment. One that is not closed ends with its line, or with the script. */
const TEXT =
  /"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?|`(?:[^`\\]|\\[^])*`?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;

/** Tells each tag how it stands in an inline script of the page, in which tags are blanked out. */
export function placeInScripts(page: string, tags: readonly TemplateTag[]): void {
  const element = /<script\b([^>]*)>?([^]*?)(?:<\/script|$)/gi;
  let next = 0;
  const place = (end: number, script: TemplateTag['script']): void => {
    for (let tag = tags[next]; tag && tag.start < end; tag = tags[++next]) {
      if (script) tag.script = script;
    }
  };
  for (const { 1: attributes = '', 2: code = '', index } of page.matchAll(element)) {
    if (DATA_TYPE.test(attributes) || code.trim() === '') continue;
    const start = index + '<script>'.length + attributes.length;
    place(start, undefined);
    for (const { 0: text, index: at } of code.matchAll(TEXT)) {
      place(start + at, 'code');
      place(start + at + text.length, 'text');
    }
    place(start + code.length, 'code');
  }
}
