import { isHole, type Part } from './program/literals.js';
import type { Node } from './program/syntax.js';
import { decline, lastWords, type Site } from './site.js';
import { givenParameters, valueCode, type Binding, type Parameter } from './sql-parameters.js';
import { isNumeral, isValue, sketch, type Piece, type Value } from './sql-text.js';
import { codeOf, type Filled } from './writing/strings.js';
import type { Helper } from './writing/writer.js';

const SQL_NUMBER: Helper = {
  name: '_sql_number',
  code: String.raw`def NAME(value):
    text = str(value).strip()
    if not «re».fullmatch(r'[-+]?[0-9]+(\.[0-9]+)?|null|true|false', text, «re».IGNORECASE):
        REFUSE(The value is no number)
    return text`,
};

/** A parameter's name may be written as a keyword argument. */
const RESERVED =
  /^(and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|self|try|while|with|yield)$/;
const OWN_PLACEHOLDERS = "the query's own placeholders do not match its parameters";

export function checkedNumber({ writer }: Site, node: Node): string {
  return `${writer.helper(SQL_NUMBER)}(${codeOf(node)})`;
}

/** Puts a driver's placeholders in place of values, beside those that the query has already. */
export class Placeholders {
  readonly isNamed: boolean;
  private readonly given: readonly Parameter[];
  private readonly names: Set<string | undefined>;
  /** Whether a `%` of the text is written `%%` already. */
  private readonly isDoubled: boolean;

  constructor(
    private readonly site: Site,
    private readonly binding: Binding,
    sql: string,
  ) {
    const { driver, given, isFilledIn = false } = binding;
    this.given = givenParameters(given);
    this.isNamed = driver.placeholder === ':' || this.given.some(({ name }) => name !== undefined);
    this.names = new Set([
      ...this.given.map(({ name }) => name),
      ...(sql.match(/(?<=:)\w+/g) ?? []),
    ]);
    this.isDoubled = driver.doublesPercent === true && (given !== undefined || isFilledIn);
  }

  /** The text of one builder, and its parameters in the order of their placeholders. */
  fill(pieces: readonly Piece[]): { parts: (Part | Filled)[]; parameters: Parameter[] } {
    const parameters = this.isNamed ? [...this.given] : [];
    const waiting = this.isNamed ? [] : [...this.given];
    const parts = pieces.map((piece, at): Part | Filled => {
      if (typeof piece === 'string') {
        for (let count = this.countIn(piece); count > 0; count--) {
          parameters.push(waiting.shift() ?? decline(OWN_PLACEHOLDERS));
        }
        const needsDoubling = this.binding.driver.doublesPercent && this.given.length === 0;
        return needsDoubling ? this.single(piece).replaceAll('%', '%%') : piece;
      }
      if (isNumeral(piece))
        return { ...piece.numeral, code: checkedNumber(this.site, piece.numeral.node) };
      if (!isValue(piece)) return piece;
      const value = piece.parts.map((part) => (isHole(part) ? part : this.single(part)));
      const name = this.isNamed ? this.freshName(piece) : undefined;
      parameters.push({ name, code: valueCode(this.site, { ...piece, parts: value }) });
      const { placeholder } = this.binding.driver;
      if (name === undefined) return placeholder;
      if (placeholder === '%s') return `%(${name})s`;
      return sketch(pieces.slice(at + 1)).startsWith(':')
        ? decline('a cast follows the value')
        : `:${name}`;
    });
    return waiting.length > 0 ? decline(OWN_PLACEHOLDERS) : { parts, parameters };
  }

  private single(text: string): string {
    return this.isDoubled ? text.replaceAll('%%', '%') : text;
  }

  /** How many positional parameters a fixed piece of the query takes. */
  private countIn(text: string): number {
    const { placeholder, doublesPercent } = this.binding.driver;
    const code = text.replace(/'[^']*'/g, '');
    if (placeholder === ':') return 0;
    if (placeholder === '?') {
      if (!this.isNamed && /[:@]\w|\?\d/.test(code)) decline(OWN_PLACEHOLDERS);
      return code.split('?').length - 1;
    }
    // These drivers know nothing of quotes, so only a `%` that is doubled here is safe inside them.
    const seen = doublesPercent && this.given.length === 0 ? code : text;
    return (doublesPercent ? seen.replaceAll('%%', '') : seen).split('%s').length - 1;
  }

  private freshName({ parts }: Value): string {
    const words = parts.filter(isHole).flatMap(({ node }) => lastWords(node));
    const word = words.find((one) => /^[a-z]+$/.test(one) && !RESERVED.test(one)) ?? 'value';
    let name = word;
    for (let count = 2; this.names.has(name); count++) name = `${word}${count}`;
    this.names.add(name);
    return name;
  }
}
