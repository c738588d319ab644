import { LAST_LINE_END } from './dialect.js';
import type { Pattern } from './pattern.js';

const MAX_NESTING = 100;
const CONTROL: Readonly<Record<string, string>> = {
  a: '\x07',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};
const ANCHORS: Readonly<Record<string, string>> = { A: '^', Z: '$', z: '$', b: '\\b', B: '\\B' };

interface Item {
  source: string;
  /** How it is written inside a class, if it is one character or a class that is not negated. */
  members?: string;
}

class Untranslatable extends Error {}

/** A pattern of Python's `re` in ECMAScript's syntax. `flags` has letters of `imsx`. */
export function translatePattern(source: string, flags: string): Pattern | undefined {
  const [leading = ''] = /^(?:\s*\(\?[aiLmsux]+\))+/.exec(source) ?? [];
  const all = flags + leading;
  try {
    const translated = new Translator(source.slice(leading.length)).pattern(all);
    return { source: translated, flags: all.includes('i') ? 'i' : '' };
  } catch (error) {
    if (error instanceof Untranslatable) return undefined;
    throw error;
  }
}

/** The replacement of `re.sub`. A named group stands for the whole match, which holds it. */
export function translateTemplate(template: string): string {
  return template.replace(
    /\$|\\(?:g<(\w+)>|([1-9]\d?)|([\\afnrtv]))/g,
    (_, ...found: unknown[]) => {
      const [name, number, letter] = found as (string | undefined)[];
      if (letter) return CONTROL[letter] ?? letter;
      const group = name ?? number;
      if (group === undefined) return '$$';
      return /^[1-9]$/.test(group) ? `$${group}` : '$&';
    },
  );
}

function literal(character: string): Item {
  const code = character.charCodeAt(0).toString(16).padStart(4, '0');
  const source = /\w/.test(character) ? character : `\\u${code}`;
  return { source, members: source };
}

const join = (items: readonly Item[]): string => items.map(({ source }) => source).join('');

/** Python takes out a common start and makes one class of single characters, which cannot backtrack. */
function choice(branches: Item[][]): Item[] {
  const [first = []] = branches;
  if (branches.length === 1) return first;
  const differing = first.findIndex(
    ({ source, members }, at) => !members || branches.some((items) => items[at]?.source !== source),
  );
  const shared = differing < 0 ? first.length : differing;
  const rests = branches.map((items) => items.slice(shared));
  const members = rests.map((items) => (items.length === 1 ? items[0]?.members : undefined));
  const rest = members.includes(undefined)
    ? { source: `(?:${rests.map(join).join('|')})` }
    : { source: `[${members.join('')}]`, members: members.join('') };
  return [...first.slice(0, shared), rest];
}

class Translator {
  private at: number = 0;
  private depth: number = 0;
  private groups: number = 0;
  private atomics: number = 0;
  private readonly names: Map<string, number> = new Map();

  constructor(private readonly text: string) {}

  pattern(flags: string): string {
    const items = this.branches(flags);
    if (this.at < this.text.length) throw new Untranslatable();
    return join(items);
  }

  /** `token` must be sticky. */
  private take(token: RegExp): RegExpExecArray | undefined {
    token.lastIndex = this.at;
    const match = token.exec(this.text) ?? undefined;
    if (match) this.at = token.lastIndex;
    return match;
  }

  private next(): string {
    if (this.at >= this.text.length) throw new Untranslatable();
    return this.text.charAt(this.at++);
  }

  private branches(flags: string): Item[] {
    const branches = [this.sequence(flags)];
    while (this.take(/\|/y)) branches.push(this.sequence(flags));
    return choice(branches);
  }

  private sequence(flags: string): Item[] {
    const atoms: Item[][] = [];
    while (this.at < this.text.length && !'|)'.includes(this.text.charAt(this.at))) {
      if (this.take(/\(\?#[^)]*\)/y)) continue;
      if (flags.includes('x') && this.take(/[ \t-\r]+|#[^\n]*/y)) continue;
      const [, count, mode] = this.take(/([*+?]|\{(?:\d+|\d*,\d*)\})([?+]?)/y) ?? [];
      if (count === undefined) {
        atoms.push(this.atom(flags));
        continue;
      }
      const items = atoms.pop();
      if (!items) throw new Untranslatable();
      const repeated = `(?:${join(items)})${count.replace('{,', '{0,')}`;
      atoms.push([mode === '+' ? this.atomic(repeated) : { source: repeated + (mode ?? '') }]);
    }
    return atoms.flat();
  }

  /** A lookahead is never entered again, so reading what it found gives nothing back. */
  private atomic(source: string): Item {
    const name = `a${this.atomics++}`;
    return { source: `(?=(?<${name}>${source}))\\k<${name}>` };
  }

  private atom(flags: string): Item[] {
    const character = this.next();
    switch (character) {
      case '(':
        return this.group(flags);
      case '[':
        return [this.characterClass()];
      case '\\':
        return [this.reference() ?? this.escape()];
      case '.':
        return [{ source: flags.includes('s') ? '[^]' : '[^\\n]' }];
      case '^':
        return [{ source: flags.includes('m') ? '(?<![^\\n])' : '^' }];
      case '$':
        return [{ source: flags.includes('m') ? '(?![^\\n])' : LAST_LINE_END }];
      default:
        return [literal(character)];
    }
  }

  private group(flags: string): Item[] {
    const [, earlier] = this.take(/\?P=(\w+)\)/y) ?? [];
    if (earlier) return [this.backreference(this.names.get(earlier))];
    const [, look] = this.take(/\?(<?[=!]|>)/y) ?? [];
    if (look === '>') return [this.atomic(join(this.body(flags)))];
    if (look) return [{ source: `(?${look}${join(this.body(flags))})` }];
    const [, on, off = ''] = this.take(/\?([aiLmsux]*)(?:-([imsx]+))?:/y) ?? [];
    if (on !== undefined) {
      const inner = [...flags, ...on].filter((letter) => !off.includes(letter)).join('');
      if (inner.includes('i') !== flags.includes('i')) throw new Untranslatable();
      return this.body(inner);
    }
    // Any other `(?`, such as a conditional, fails as a repeat of nothing.
    const [, name] = this.take(/\?P<(\w+)>/y) ?? [];
    const number = ++this.groups;
    if (name) this.names.set(name, number);
    return [{ source: `(?<g${number}>${join(this.body(flags))})` }];
  }

  private body(flags: string): Item[] {
    if (++this.depth > MAX_NESTING) throw new Untranslatable();
    const items = this.branches(flags);
    this.next();
    this.depth--;
    return items;
  }

  private backreference(group: number | undefined): Item {
    if (group === undefined || group > this.groups) throw new Untranslatable();
    return { source: `\\k<g${group}>` };
  }

  /** The escapes that mean something only outside a class. */
  private reference(): Item | undefined {
    const [anchor] = this.take(/[AZzbB]/y) ?? [];
    if (anchor) return { source: ANCHORS[anchor] ?? '' };
    const [number] = this.take(/(?![0-7]{3})[1-9]\d?/y) ?? [];
    return number ? this.backreference(Number(number)) : undefined;
  }

  private escape(): Item {
    const [digits] = this.take(/[0-7]{1,3}|x[\da-fA-F]{2}|(?:u|U0000)[\da-fA-F]{4}/y) ?? [];
    if (digits) {
      const code = /^\d/.test(digits) ? parseInt(digits, 8) : parseInt(digits.slice(1), 16);
      return literal(String.fromCharCode(code));
    }
    const letter = this.next();
    if ('dDsSwW'.includes(letter)) return { source: `\\${letter}`, members: `\\${letter}` };
    const control = letter === 'b' ? '\b' : CONTROL[letter];
    if (!control && /[a-z\d]/i.test(letter)) throw new Untranslatable();
    return literal(control ?? letter);
  }

  private characterClass(): Item {
    const isNegated = this.take(/\^/y) !== undefined;
    const member = (): string => {
      const character = this.next();
      return (character === '\\' ? this.escape() : literal(character)).source;
    };
    let members = '';
    // A bracket that comes first is a member.
    do members += member() + (this.take(/-(?!\])/y) ? `-${member()}` : '');
    while (!this.take(/\]/y));
    return isNegated ? { source: `[^${members}]` } : { source: `[${members}]`, members };
  }
}
