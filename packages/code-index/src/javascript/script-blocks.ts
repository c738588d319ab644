import { matchAt } from '@bug-hunter/contracts/internal';
import { endOfExpression, markupPatterns, type MarkupUse } from './markup.js';

export interface Scripts {
  /** The file with all but its scripts and raw HTML expressions blanked, so offsets stay the same. */
  code: string;
  typed: boolean;
  uses: MarkupUse[];
}

const SCRIPT_TYPE = /^(?:module|(?:text|application)\/(?:javascript|typescript|babel)|ts)$/i;

/** Keeps the `<script>` blocks of a Vue, Svelte or Astro component, and Astro's front matter. */
export function extractScripts(text: string, language: string): Scripts {
  const scripts: Scripts = { code: '', typed: language === 'astro', uses: [] };
  const keep = (start: number, end: number): void => {
    // The semicolon keeps one block's last statement from running into the next block.
    const gap = blank(text.slice(scripts.code.length, start));
    scripts.code += (scripts.code === '' ? gap : gap.replace(' ', ';')) + text.slice(start, end);
  };

  let at = 0;
  const fence = language === 'astro' ? /^\s*(?:<!--[^]{0,2000}?-->\s*)?---/.exec(text) : null;
  if (fence) {
    at = matchAt(/^[ \t]*---/gm, text, fence[0].length)?.index ?? text.length;
    keep(fence[0].length, at);
  }
  const lastCommentEnd = text.lastIndexOf('-->');
  const marks = new RegExp(
    ['<!--', '<script(?=[\\s>])', ...markupPatterns(language)].join('|'),
    'g',
  );
  let element = '';
  // One expression with no end would make each later one search the rest of the file too.
  let isBroken = false;
  for (let mark = matchAt(marks, text, at); mark; mark = matchAt(marks, text, at)) {
    at = mark.index + mark[0].length;
    if (mark[0] === '<!--') {
      // An opener with no end, as in an attribute value, hides nothing.
      if (at <= lastCommentEnd) at = text.indexOf('-->', at);
    } else if (mark[0] !== '<script') {
      const { tag, raw, item, list, prop, path } = mark.groups ?? {};
      const span = { start: mark.index + 1, end: at };
      element = tag ?? element;
      if (item && list) scripts.uses.push({ ...span, kind: 'loop', name: item, path: list });
      if (path)
        scripts.uses.push({ ...span, kind: 'prop', tag: element, name: prop ?? path, path });
      if (!raw) continue;
      const end: number = isBroken ? -1 : endOfExpression(text, at, language);
      isBroken = end < 0;
      scripts.uses.push({ kind: 'raw-html', start: at, end: Math.max(at, end) });
      if (end > at) keep(at, (at = end));
    } else {
      const start = endOfTag(text, at);
      const tag = text.slice(at, start);
      at = tag.endsWith('/>')
        ? start
        : (matchAt(/<\/script[\s>]/g, text, start)?.index ?? text.length);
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
