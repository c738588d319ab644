import type { Span } from './mapped-text.js';

/** A tag of a server's template language, such as Jinja, EJS, Handlebars, ERB or Go's. */
export interface ServerTag extends Span {
  kind: 'output' | 'else' | 'statement' | 'comment';
}

const OPENER =
  /\{%-?\s{0,9}comment\b|\{\{!--|\{\{\{|\{\{|\{%|\{#(?=[\s-])|<%--|<%|<\?(?:php|=)|[#!]\{/g;
const CLOSERS: Readonly<Record<string, string>> = {
  '{{!--': '--}}',
  '{{{': '}}}',
  '{{': '}}',
  '{%': '%}',
  '{#': '#}',
  '<%--': '--%>',
  '<%': '%>',
  '<?php': '?>',
  '<?=': '?>',
  '#{': '}',
  '!{': '}',
};
const COMMENT = /^(?:\{%-?\s*comment\b|\{\{!|\{#|<%(?:#|--))/;
const ELSE = /^(?:\{[{%]|<%|<\?php)[-+~_\s}]*(?:else|elif|elsif|elseif|empty)\b/;
const STATEMENT =
  /^(?:<%(?![=-])|<\?php(?!\s*echo)|\{\{[-~\s]*(?:[#/^]|(?:if|end|range|with)\s)|\{%[-+\s]*(?:if\w*|end\w*|for|unless|block|set|assign|with|load|raw|verbatim|autoescape|filter|macro|call|localize)\b)/;

function kindOf(tag: string): ServerTag['kind'] {
  if (COMMENT.test(tag)) return 'comment';
  if (ELSE.test(tag)) return 'else';
  return STATEMENT.test(tag) ? 'statement' : 'output';
}

/** Each search goes on from its last answer, which keeps a text full of openers linear. */
function searcher(text: string): (wanted: string, from: number) => number {
  const found = new Map<string, number>();
  return (wanted, from) => {
    if ((found.get(wanted) ?? -1) < from) {
      const at = text.indexOf(wanted, from);
      found.set(wanted, at < 0 ? Infinity : at);
    }
    return found.get(wanted) ?? Infinity;
  };
}

/** Only in a file that is known to be a template may a comment hide a script. */
export function findServerTags(text: string, isTemplate: boolean = false): ServerTag[] {
  const tags: ServerTag[] = [];
  const next = searcher(text);
  for (const { 0: opener, index: start } of text.matchAll(OPENER)) {
    if (start < (tags.at(-1)?.end ?? 0)) continue;
    const from = start + opener.length;
    const closer = CLOSERS[opener];
    const end = closer ? next(closer, from) + closer.length : next('endcomment', from);
    const kind = kindOf(text.slice(start, start + 40));
    const crossesScript = Math.min(next('<script', from), next('</script', from)) < end;
    if (end === Infinity || (crossesScript && !(isTemplate && kind === 'comment'))) continue;
    tags.push({ kind, start, end: closer ? end : Math.min(next('%}', end) + 2, text.length) });
  }
  return tags;
}

/**
 * The text with a name for each output and spaces for each other tag. Every offset stays.
 * With `joinsValues`, an `else` that follows a value becomes `||`.
 */
export function maskServerTags(
  text: string,
  tags: readonly ServerTag[],
  joinsValues: boolean = false,
): string {
  let masked = '';
  for (const { kind, start, end } of tags) {
    const before = text.slice(Math.max(0, start - 4), start);
    const isChoice = joinsValues && kind === 'else' && /[\w"'`)\]}] *$/.test(before);
    masked += text.slice(masked.length, start) + (isChoice ? '||' : '');
    masked = masked.padEnd(end, kind === 'output' ? '_' : ' ');
  }
  return masked + text.slice(masked.length);
}
