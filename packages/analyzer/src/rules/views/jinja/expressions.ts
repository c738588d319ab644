import type { Outputs } from './outputs.js';

/** A part of a template's data that an expression may give. */
export interface Datum {
  /** `*` is any element. */
  fields: readonly string[];
  /** It is marked as markup, so nothing escapes it. */
  isSafe?: boolean;
  /** A filter on its way that we do not know. */
  unread?: string;
}

/** By name, or by position as a digit. */
export type Arguments = Map<string, readonly Datum[]>;

/** The root of what `get_flashed_messages()` gives, and Django's name for the same. */
export const MESSAGES = 'messages';

const MAX_DEPTH = 24;
const MAX_DATA = 12;
const MAX_FIELDS = 10;
const KEEPS_TEXT =
  /^(?:default|d|default_if_none|lower|upper|title|capitalize|capfirst|trim|strip|[lr]strip|string|center|[lr]just|indent|wordwrap|truncate\w*|replace|cut|format|stringformat|add|pprint|markdown|decode|list|sort|dictsort|reverse|unique|slice|select\w*|reject\w*|all|filter|order_by|values)$/;
const ADDS_ARGUMENT = /^(?:default|d|default_if_none|format|add|replace)$/;
/** Django's filters that escape their input unless it is already marked. */
const KEEPS_MARKUP = /^(?:linebreaks|linebreaksbr|urlize|urlizetrunc|linenumbers)$/;
const GIVES_NO_MARKUP =
  /escape|sanit|clean|bleach|purif|encode|strip_?tags|json|date|time|slug|^(?:e|int|float|round|abs|sum|length|count|wordcount|floatformat|filesizeformat|intcomma|yesno|pluralize|xmlattr|quote)$/;
const ONE_ELEMENT = /^(?:first|last|random)$/;
const ENDS = /^(?:[,)\]}:=]|as|only|recursive|reversed)$/;

export const unquote = (word: string = ''): string | undefined =>
  /^["']/.test(word) ? word.slice(1, -1) : undefined;

export function into(data: readonly Datum[], ...steps: string[]): Datum[] {
  return data
    .map((datum) => ({ ...datum, fields: [...datum.fields, ...steps] }))
    .filter(({ fields }) => fields.length <= MAX_FIELDS);
}

function filtered(data: readonly Datum[], name: string, given: Arguments): readonly Datum[] {
  if (name === 'safe' || name === 'safeseq') return data.map((at) => ({ ...at, isSafe: true }));
  if (name === 'join' || ONE_ELEMENT.test(name)) return into(data, '*');
  if (KEEPS_MARKUP.test(name)) return data.filter(({ isSafe }) => isSafe);
  if (ADDS_ARGUMENT.test(name)) return [...data, ...[...given.values()].flat()];
  if (KEEPS_TEXT.test(name)) return data;
  // Jinja's `escape` leaves alone what is already marked.
  if (name === 'e') return data.filter(({ isSafe }) => isSafe);
  return GIVES_NO_MARKUP.test(name) ? [] : data.map((datum) => ({ ...datum, unread: name }));
}

/** Reads the words of one tag, in the syntax of Jinja or of Django. */
export class Expressions {
  private depth: number = 0;

  constructor(
    private readonly words: readonly string[],
    private readonly names: Outputs,
    private at: number = 0,
  ) {}

  get next(): string | undefined {
    return this.words[this.at];
  }

  take(word?: string): string | undefined {
    return word === undefined || this.next === word ? this.words[this.at++] : undefined;
  }

  value(): readonly Datum[] {
    if (this.depth >= MAX_DEPTH) {
      this.at = this.words.length;
      return [];
    }
    this.depth++;
    let data = this.operand();
    let isTest = false;
    while (this.next !== undefined && !ENDS.test(this.next)) {
      if (this.words[this.at + 1] === '=' && /^\w/.test(this.next)) break;
      const sign = this.take() ?? '';
      if (/^[<>!]$/.test(sign)) this.take('=');
      const other = this.operand();
      if (sign === 'if' || sign === 'else') isTest = sign === 'if';
      if (isTest) continue;
      if (/^(?:else|or|[~+%])$/.test(sign)) data = [...data, ...other].slice(0, MAX_DATA);
      else data = sign === 'and' ? other : [];
    }
    this.depth--;
    return data;
  }

  /** `a, b=c` up to `close`, or to the end of the tag. */
  arguments(close?: string): Arguments {
    const given: Arguments = new Map();
    while (this.next !== undefined && !(close && this.take(close))) {
      const before = this.at;
      const isNamed = this.words[this.at + 1] === '=';
      const name = isNamed ? this.next : `${given.size}`;
      if (isNamed) this.at += 2;
      given.set(name, this.value());
      if (!this.take(',') && this.at === before) this.at++;
    }
    return given;
  }

  private operand(): readonly Datum[] {
    const isNegated = this.take('not') !== undefined;
    let data = this.chain();
    while (this.take('|')) {
      const name = this.take() ?? '';
      let given: Arguments = new Map();
      if (this.take('(')) given = this.arguments(')');
      else if (this.take(':')) given.set('0', this.chain());
      data = filtered(data, name, given).slice(0, MAX_DATA);
    }
    // `==` is two words, and one alone ends the value.
    if (this.next === '=' && this.words[this.at + 1] === '=') this.at++;
    else return isNegated ? [] : data;
    this.at++;
    this.chain();
    return [];
  }

  private chain(): readonly Datum[] {
    let name = this.take() ?? '';
    let data: readonly Datum[] = [];
    if (name === '(') data = [...this.arguments(')').values()].flat();
    else if (name === '[' || name === '{') this.arguments(name === '[' ? ']' : '}');
    else if (/^[\p{L}_]/u.test(name)) data = this.names.read(name);
    for (;;) {
      if (this.take('(')) {
        const given = this.arguments(')');
        this.names.call(name, given);
        data = name === 'get_flashed_messages' ? [{ fields: [MESSAGES] }] : [];
      } else if (this.take('[')) {
        const [key = '', after] = this.words.slice(this.at, this.at + 2);
        const isSlice = key === ':' || after === ':';
        this.arguments(']');
        if (!isSlice) data = into(data, unquote(key) ?? (/^\d$/.test(key) ? key : '*'));
      } else if (this.take('.')) {
        name = this.take() ?? '';
        data = this.take('(') ? this.method(data, name) : into(data, name);
      } else return data.slice(0, MAX_DATA);
    }
  }

  private method(data: readonly Datum[], name: string): readonly Datum[] {
    const key = unquote(this.next) ?? '*';
    const given = this.arguments(')');
    this.names.call(name, given);
    if (name === 'get') return given.has('type') ? [] : into(data, key);
    if (name === 'getlist') return into(data, key);
    if (name === 'items') return into(data, name);
    if (name === 'join') return into(given.get('0') ?? [], '*');
    return KEEPS_TEXT.test(name) || ONE_ELEMENT.test(name) ? filtered(data, name, given) : [];
  }
}
