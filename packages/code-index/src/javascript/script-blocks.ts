export interface Scripts {
  /** The file with everything but its scripts blanked, so offsets and lines stay those of the file. */
  code: string;
  typed: boolean;
  /** Where the markup, which is not analysed, first writes raw HTML. */
  rawHtmlAt: number | undefined;
}

const SCRIPT_TYPE = /^(?:module|(?:text|application)\/(?:javascript|typescript|babel)|ts)$/i;

/** Keeps the `<script>` blocks of a Vue, Svelte or Astro component, and Astro's front matter. */
export function extractScripts(text: string, language: string): Scripts {
  const scripts: Scripts = { code: '', typed: language === 'astro', rawHtmlAt: undefined };
  const keep = (start: number, end: number): void => {
    // The semicolon keeps one block's last statement from running into the next block.
    const gap = blank(text.slice(scripts.code.length, start));
    scripts.code += (scripts.code === '' ? gap : gap.replace(' ', ';')) + text.slice(start, end);
  };
  const search = (pattern: RegExp, from: number): RegExpExecArray | null => {
    pattern.lastIndex = from;
    return pattern.exec(text);
  };

  let at = 0;
  const fence = language === 'astro' ? /^\s*(?:<!--[^]{0,2000}?-->\s*)?---/.exec(text) : null;
  if (fence) {
    at = search(/^[ \t]*---/gm, fence[0].length)?.index ?? text.length;
    keep(fence[0].length, at);
  }
  const lastCommentEnd = text.lastIndexOf('-->');
  const marks = /<!--|<script(?=[\s>])|\bv-html=|\{@html\s|\bset:html=/g;
  for (let mark = search(marks, at); mark; mark = search(marks, at)) {
    at = mark.index + mark[0].length;
    if (mark[0] === '<!--') {
      // An opener with no end, as in an attribute value, hides nothing.
      if (at <= lastCommentEnd) at = text.indexOf('-->', at);
    } else if (mark[0] !== '<script') {
      scripts.rawHtmlAt ??= mark.index;
    } else {
      const start = endOfTag(text, at);
      const tag = text.slice(at, start);
      at = tag.endsWith('/>') ? start : (search(/<\/script[\s>]/g, start)?.index ?? text.length);
      const [type, lang] = [attribute(tag, 'type'), attribute(tag, 'lang')];
      if (!SCRIPT_TYPE.test(type ?? 'module')) continue;
      // A block in another language stays, so that it shows as a parse error and not as clean.
      scripts.typed ||= /^(?:tsx?|typescript)$/i.test(lang ?? '');
      keep(start, at);
    }
  }
  keep(text.length, text.length);
  return scripts;
}

function blank(text: string): string {
  return text.replace(/[^\r\n]+/g, (run) => ' '.repeat(run.length));
}

/** An attribute value may hold `>`, as in `generic="T extends Map<K, V>"`. */
function endOfTag(text: string, from: number): number {
  let quote = '';
  for (let at = from; at < text.length; at++) {
    const character = text[at];
    if (quote !== '') quote = character === quote ? '' : quote;
    else if (character === '"' || character === "'") quote = character;
    else if (character === '>') return at + 1;
  }
  return text.length;
}

function attribute(tag: string, name: string): string | undefined {
  return new RegExp(`\\s${name} ?= ?["']?([\\w/+-]+)`).exec(tag)?.[1];
}
