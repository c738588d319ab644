import { groupBy } from '@bug-hunter/contracts/internal';
import { bare } from '../remembered.js';
import type { Edits, Line } from './edits.js';

/** A check may call a helper that is renamed with it, and so on. */
const MOST_ROUNDS = 4;
const MOST_LINES = 500;
const NAME = /[\w$]+/g;
/** A string stays whole: a right's name in one is no name of code. */
const TOKEN = /(['"])[^'"\n]*\1|[\w$]+/g;
/** How a function or a class, a variable, a value at the top of a file and a method begin. */
const DEFINITIONS = [
  /^\s*(?:(?:export|default|async|abstract) ){0,3}(?:def|function|class|const|let|var) ([\w$]+)/,
  /^(?:(?:module\.)?exports\.)?([\w$]+)\s?(?::[^=]{1,80})?=(?!=)/,
  /^import ([\w$]+) from/,
  /^func (?:\([^()]{1,80}\) )?(\w+)/,
  /^\s+(\w+) := func\(/,
  /^\s+(?:[a-z]+ ){0,3}([\w$]+)\s?[:=]\s?(?:async\s?)?(?:function\b|\()/,
  /^\s+(?:[a-z]+ ){0,3}([\w$]+)\([^'"`()]*\)(?::[^=]{1,80})?\s?\{$/,
];
const IMPORT = /^\s*(?:import|export|from)\b|^\s*[\w$]+ as [\w$]+,?$/;
const ALIAS = /(?<![\w$])([\w$]+) as ([\w$]+)/g;
const REQUIRED = /\}\s?=\s?require\(/;
const PICKED = /(?<![\w$])([\w$]+):\s?([\w$]+)/g;

interface Definition {
  name: string;
  /** Its code, with no name of its own. */
  text: string;
}

const indentOf = ({ text }: Line): number => text.search(/\S/);

/** The line, with its decorators and what is indented below it. */
function blockAt(lines: readonly Line[], at: number, depth: number): string {
  let first = at;
  while (at - first < MOST_LINES && /^\s*@/.test(lines[first - 1]?.text ?? '')) first--;
  const below = lines.slice(at + 1, at + MOST_LINES);
  const end = below.findIndex((line) => indentOf(line) <= depth && !/^\s*[)\]}]/.test(line.text));
  const inside = below.slice(0, end < 0 ? undefined : end);
  return [...lines.slice(first, at + 1), ...inside.filter((line) => indentOf(line) >= depth)]
    .map(({ text }) => text)
    .join('\n');
}

function startsIn(lines: readonly Line[]): { name: string; at: number; depth: number }[] {
  return lines.flatMap((line, at) => {
    const name = DEFINITIONS.map((start) => start.exec(line.text)?.[1]).find(Boolean);
    return name === undefined ? [] : { name, at, depth: indentOf(line) };
  });
}

/** What `lines` define and `others` do not. */
function definedOnlyIn(lines: readonly Line[], others: readonly Line[]): Definition[] {
  const kept = new Set(startsIn(others).map(({ name }) => name));
  return startsIn(lines)
    .filter(({ name }) => !kept.has(name))
    .map(({ name, at, depth }) => ({
      name,
      // A move may export it, or put it in a class.
      text: blockAt(lines, at, depth)
        .replace(/^\s*(?:export (?:default )?)?(?:const |let |var |(?:module\.)?exports\.)?/, '')
        .replace(TOKEN, (word) => (word === name ? '' : word)),
    }));
}

/** Each name that an import gives, with the name that it imports. */
function aliasesIn(lines: readonly Line[]): [alias: string, name: string][] {
  return lines.flatMap(({ text }) => {
    const form = IMPORT.test(text) ? ALIAS : REQUIRED.test(text) ? PICKED : undefined;
    const found = form ? [...text.matchAll(form)] : [];
    return found.map(([, name = '', alias = '']): [string, string] => [alias, name]);
  });
}

/** The names that a change gives to code which it leaves as it was. */
export class RenamedNames {
  /** From a later name to the earlier one. */
  private readonly earlier: Map<string, string> = new Map();
  private readonly aliases: Record<'earlier' | 'later', Map<string, string>>;

  constructor(edits: Edits) {
    const files = edits.files().map((path) => ({
      before: edits.lines('earlier', edits.earlierPath(path)),
      after: edits.lines('later', path),
    }));
    this.aliases = {
      earlier: new Map(files.flatMap(({ before }) => aliasesIn(before))),
      later: new Map(files.flatMap(({ after }) => aliasesIn(after))),
    };
    const gone = files.flatMap(({ before, after }) => definedOnlyIn(before, after));
    const fresh = files.flatMap(({ before, after }) => definedOnlyIn(after, before));
    const byCode = groupBy(gone, ({ text }) => bare(text));
    for (let round = 0; round < MOST_ROUNDS; round++) {
      for (const { name, text } of fresh) {
        if (this.earlier.has(name)) continue;
        const code = text.replace(TOKEN, (word) => this.earlier.get(word) ?? word);
        const self = byCode.get(bare(code))?.shift();
        if (self) this.earlier.set(name, self.name);
      }
    }
  }

  /** Whether a later name of a check stands for what an earlier one did. */
  isSame(was: string, now: string): boolean {
    const earlier = was.replace(NAME, (word) => this.aliases.earlier.get(word) ?? word);
    const later = now.replace(NAME, (word) => this.aliases.later.get(word) ?? word);
    const restored = (text: string): string =>
      text.replace(NAME, (word) => this.earlier.get(word) ?? word);
    return restored(now) === was || restored(later) === earlier;
  }
}
