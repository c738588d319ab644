import { LOOKUP } from './expression.js';
import { secretPart, secretStrings } from './judged.js';
import { NAME_PART, suspicionOf, type Suspicion } from './names.js';
import { matchAt, type SourceText, type Span } from './source-text.js';
import { namesAccounts, tableValues } from './tables.js';
import { looksChosen, looksRandom, namesSecret } from './values.js';

const DOTTED = /(?:api|access|secret|private|signing)\.$/i;
const NAME_TAIL = /[\w-]{0,60}/y;
/** Most names are followed by something that rules a value out, which is cheaper to see. */
const MAY_BIND = /^(?:[^.;]|\.[eE])/;

/** What closes a quoted name, a subscript or a getter. */
const CLOSERS = /(\\?["'`])?(?:\[\d{0,4}\]|\(\)|[\]}!?](?![=?:])|!(?= ?=[^=])|\?(?=:))*/y;
/** A type between a name and its value, in TypeScript, Python, Rust, Go or C#. */
const TYPE =
  /(?: ?: ?(?:&'static |[\w.&<>[\]|?]| (?=[|[])|(?<=[|,]) |,(?= ?\w+[\]>])){1,60}| (?:string|\[\]byte)| \{ get; (?:set; |init; )?\})(?= {0,40}=[^=>])/y;
const ASSIGNS = /[ \t]{0,40}(?:(?:\|\||\?\?|[:?])?=(?![=>~])|=>|<-|:-|:(?!:))/y;
const COMPARES =
  /\)?[ \t]{0,40}(?:[=!]==?|<>|eq |ne |\.(?:equals|equalsIgnoreCase|Equals|eql\?)\()/y;
const FALLS_BACK = /\){0,2}\s{0,40}(?:\|\||\?\?|\?:|or\b|\.(?:unwrap_or|orElse)\()/y;
/** `name="password" value=`, and `{ name: 'DB_PASSWORD', value:`. */
const VALUE_FIELD = /,?\s{1,40}["']?(?:value|default)["']? ?[=:]/y;
/** Documentation that follows the head of a function, or a sentence. */
const OPENS_BLOCK = /[ \t]{0,40}[\r\n]\s{0,200}r?(?:"""|'''|```)/y;
const SETTER = /^(?:[sS]et|[wW]ith)[_A-Z]/;
const PAIRING = /^(?:set|put|add|append|define|insert)|header|compare|equal|cmp/i;
const CALLEE = /([\w$]+)\(\s*\\?["'`:$]?(?:[\w$]+(?:\.|->))*$/;

/** Vague in code, but what many services call their key in a URL. */
const KEY_IN_QUERY = /^(?:key|app_?id|sig|signature)$/i;
const BARE = /([ \t]{0,40})([^\s"'`\\]{1,2000})/y;
const ENDS_LINE = /[ \t]{0,40}(?:$|[\r\n"'`]|\\[rn]|#)/y;
const STARTS_LINE = /(?:^|[\r\n"'`]|\\n)[ \t#/*-]*(?:[\w.-]+\.)?$/;

/** The credentials that a name gives away, however the language ties the two together. */
export function namedValues(source: SourceText): Span[] {
  const { text } = source;
  const spans: Span[] = [];
  for (let at = 0, part; (part = matchAt(NAME_PART, text, at));) {
    const start = part.index - headOf(source, part.index);
    at = part.index + (matchAt(NAME_TAIL, text, part.index)?.[0].length ?? 1);
    const name = text.slice(start, at);
    if (!MAY_BIND.test(text.slice(at, at + 2))) continue;
    const suspicion = suspicionOf(name);
    if (suspicion === undefined && !namesAccounts(name)) continue;
    const assigned = assignedAt(text, at);
    if (assigned !== undefined) spans.push(...tableValues(source, name, assigned));
    if (suspicion === undefined) continue;
    for (const span of new Binding(source, name, start, at, suspicion).values()) spans.push(span);
  }
  return spans;
}

/** Where the value starts, if one is assigned to the name that ends here. */
function assignedAt(text: string, end: number): number | undefined {
  const past = (pattern: RegExp, at: number): number =>
    at + (matchAt(pattern, text, at)?.[0].length ?? 0);
  const sign = past(TYPE, past(CLOSERS, end));
  const value = past(ASSIGNS, sign);
  return value > sign ? value : undefined;
}

function headOf(source: SourceText, offset: number): number {
  const { text } = source;
  let start = offset;
  while (offset - start < 60 && /[\w-]/.test(text[start - 1] ?? '')) start--;
  // The `n` of an escaped line break is no part of the name that follows it.
  if (text[start - 1] === '\\' && start < offset) start++;
  return offset - start + (DOTTED.exec(source.before(start, 9))?.[0].length ?? 0);
}

/** One occurrence of a telling name, and what stands around it. */
class Binding {
  constructor(
    private readonly source: SourceText,
    private readonly name: string,
    private readonly start: number,
    private readonly end: number,
    private readonly suspicion: Suspicion,
  ) {}

  values(): Span[] {
    const { source, name, start } = this;
    const { text } = source;
    const [closers = '', quote] = matchAt(CLOSERS, text, this.end) ?? [];
    const at = this.end + closers.length;
    const past = (pattern: RegExp, from: number = at): number | undefined => {
      const match = matchAt(pattern, text, from);
      return match ? from + match[0].length : undefined;
    };
    const before = source.before(start);

    const assigned = assignedAt(text, this.end);
    if (assigned !== undefined) {
      const isColon = text[assigned - 1] === ':';
      // A branch of a conditional, a label of a switch, or the head of a block.
      if (isColon && /(?:\? |\bcase |\bclass )["'`]?[\w.$]*$/.test(before)) return [];
      if (isColon && past(OPENS_BLOCK, assigned) !== undefined) return [];
      const quoted = this.strings(assigned);
      return quoted.length > 0 || quote ? quoted : this.bare(assigned, before);
    }
    const compared = past(COMPARES);
    if (compared !== undefined) {
      if (/typeof [\w.$?[\]'"]*$/.test(before)) return [];
      return this.strings(compared, /^token$/i.test(name) ? 'likely' : this.suspicion);
    }
    const fallback = past(FALLS_BACK) ?? (quote ? past(VALUE_FIELD) : undefined);
    if (fallback !== undefined) return this.strings(fallback);
    if (text[at] === ',') {
      const callee = CALLEE.exec(before)?.[1] ?? '';
      const isPair = quote
        ? LOOKUP.test(callee) || PAIRING.test(callee)
        : /compare|equal|cmp/i.test(callee);
      if (isPair) return this.strings(at + 1);
      if (quote && name.startsWith('--'))
        return this.strings(at + 1).filter(({ start }) => text[start] !== '-');
      return quote && past(/, ?["']/y) ? this.strings(at + 1, this.weaker()) : [];
    }
    if (text[at] === '(' && !quote) {
      return this.strings(at + 1, SETTER.test(name) ? this.suspicion : this.weaker());
    }
    if (text[at] === '>' && text[start - 1] === '<') {
      const end = past(/>[^<\r\n]{1,500}(?=<\/)/y);
      return end === undefined ? [] : this.judged({ start: at + 1, end });
    }
    if (text[at] !== ' ' || quote) return [];
    if (name.startsWith('--') || /^-[A-Z]/.test(name)) {
      if (text[at + 1] === ' ') return [];
      return past(/ \\?["']/y) ? this.strings(at) : this.word(at, /[;&|)]/, this.suspicion);
    }
    // A macro of C, a call of Ruby, or a clause of SQL.
    const isStatement = /#define $/.test(before) || name === 'PASSWORD';
    return past(/ +\\?["']/y) ? this.strings(at, isStatement ? this.suspicion : this.weaker()) : [];
  }

  private weaker(): Suspicion {
    return this.suspicion === 'sure' ? 'likely' : 'possible';
  }

  private strings(from: number, suspicion: Suspicion = this.suspicion): Span[] {
    return secretStrings(this.source, from, suspicion, this.name);
  }

  private judged(span: Span, suspicion: Suspicion = this.suspicion): Span[] {
    return secretPart(this.source, span, suspicion, this.name);
  }

  /** A value with no quotes of its own: in a URL, a command, a header or a configuration. */
  private bare(from: number, before: string): Span[] {
    const { source, name, suspicion } = this;
    const { text } = source;
    const isTight = from === this.end + 1 && text[this.end] === '=' && /\S/.test(text[from] ?? '');
    if (isTight && /[?&](?:amp;)?$/.test(before)) {
      return this.word(from, /[&#),;<>]/, KEY_IN_QUERY.test(name) ? 'likely' : suspicion);
    }
    if (text.startsWith(':-', this.end)) return this.word(from, /\}/, suspicion);
    // A part of an address, such as `user:@host` or `arn:aws:secret:name`.
    if (text[from - 1] === ':' && (text[from] === '@' || before.endsWith(':'))) return [];
    // All the code of a notebook lies in strings of JSON.
    const isText = source.isText(this.start) && !source.path?.endsWith('.ipynb');
    if (isTight && (isText || name.startsWith('-') || /(?:;|export )$/.test(before))) {
      return this.word(from, /[;&),]/, suspicion);
    }
    const scheme = matchAt(/ ?(?:Bearer|Basic|Token|Bot) /iy, text, from)?.[0].length;
    if (scheme)
      return this.word(from + scheme, /[;),]/, suspicion === 'possible' ? suspicion : 'likely');

    const [all = '', , value = ''] = matchAt(BARE, text, from) ?? [];
    const isAlone = matchAt(ENDS_LINE, text, from + all.length) !== null;
    if (!isText && /[()[\]{}<>,;]|^[&*!@-]|^[\w$]+(?:[.?!]+[\w$]+)+!?$/.test(value)) return [];
    const isSetting = isTight ? /^[A-Z\d_]+$/.test(name) : isText && isAlone && /\s/.test(all);
    if (isSetting && (isTight || STARTS_LINE.test(before))) return this.word(from, /;$/, suspicion);
    // In code, a bare word is a variable unless nobody would name one so.
    const isOdd =
      looksRandom(value) || (looksChosen(value) && (isText || source.path === undefined));
    return isOdd && suspicion !== 'possible' ? this.word(from, /[;,)}]|\.$/, 'likely') : [];
  }

  private word(from: number, stop: RegExp, suspicion: Suspicion): Span[] {
    const [all = '', space = '', whole = ''] = matchAt(BARE, this.source.text, from) ?? [];
    const cut = whole.search(stop);
    const value = cut < 0 ? whole : whole.slice(0, cut);
    const isCode =
      /^[$%{<[(?-]|^[:@]\D+$|^[\w$.:-]+[([]|^[A-Za-z_$]+(?:\.[A-Za-z_$]+)+$|\$[A-Za-z_{(]\D*$/.test(
        value,
      ) ||
      (namesSecret(value) && /^[A-Za-z_]+\d?$/.test(value) && !this.source.isUnquoted) ||
      (/^\d+$/.test(value) && value.length < 4);
    const start = from + space.length;
    return all === '' || isCode ? [] : this.judged({ start, end: start + value.length }, suspicion);
  }
}
