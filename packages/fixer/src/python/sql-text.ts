import { merged } from '../merged.js';
import { isHole, withoutBreaks, type Hole, type Part } from './program/literals.js';
import { isInput } from './program/origins.js';
import { assertRaw, decline, knownOrigins, lastWords, quoted, type Site } from './site.js';

/** A string of the query that holds a value, and is to be bound. */
export interface Value {
  quote: string;
  parts: (string | Hole)[];
}

/** Input that stands without quotes, where only a number makes sense. */
export interface Numeral {
  numeral: Hole;
}

export type Piece = Part | Value | Numeral;

const TAKES_PARAMETERS = /^[\s(]*(SELECT|INSERT|UPDATE|DELETE|REPLACE|WITH)\b/i;
const ATTACHES = /^\s*ATTACH(\s+DATABASE)?\s+$/i;
const COMPARISON =
  /([\w"`)\]']\s*(=|<>|!=|<=?|>=?)|\bI?LIKE|\bBETWEEN(\s+\S+\s+AND)?)\s*((lower|upper)\(\s*)?$/i;
const IN_ROW = /\bVALUES\s*\(([^()]*,|([^()]|\(\))*,)?\s*$/i;
const IN_LIST = /\bIN\s*\(([^()]*,)?\s*$/i;
const IN_GROUPING = /\b(GROUP|ORDER)\s+BY\b(?![^]*\b(HAVING|LIMIT)\b)/i;
const COUNTS_ROWS = /\b(LIMIT(\s+\w+\s*,)?|OFFSET)\s+$/i;
const NAMES_TABLE = /\b(FROM|JOIN|INTO|UPDATE)\s+["`]?[\w.]*$/i;
const NUMERIC = /^(id|pk|count|age|year|price|amount|quantity|number|limit|offset|page)$/;

export function isValue(piece: Piece): piece is Value {
  return typeof piece === 'object' && 'quote' in piece;
}

export function isNumeral(piece: Piece): piece is Numeral {
  return typeof piece === 'object' && 'numeral' in piece;
}

/** The query as SQL, with a stand-in for each value. */
export function sketch(pieces: readonly Piece[]): string {
  return pieces
    .map((piece) => (typeof piece === 'string' ? piece : 'indent' in piece ? '' : '0'))
    .join('');
}

/** Tells the values in a piece of SQL from the rest. `start` is the SQL before it. */
export function readSql(site: Site, parts: readonly Part[], start: string): Piece[] {
  const pieces: Piece[] = [];
  let open: { quote: string; parts: Part[] } | undefined;
  for (const [at, part] of parts.entries()) {
    const after = (): string => sketch(parts.slice(at + 1));
    if (typeof part !== 'string') {
      if (open) open.parts.push(part);
      else pieces.push(isHole(part) ? unquoted(site, part, start + sketch(pieces), after()) : part);
      continue;
    }
    for (let index = 0; index < part.length; index++) {
      const [character, rest] = [part.charAt(index), part.slice(index + 1)];
      if (
        character === '\\' ||
        (!open && /^(--|\/\*|#|\$|;\s*\S)/.test(character + rest + after()))
      ) {
        decline('the query has escapes, comments or several statements');
      }
      if (!open) {
        if (/['"`]/.test(character)) open = { quote: character, parts: [] };
        else pieces.push(character);
      } else if (character !== open.quote) open.parts.push(character);
      else if (rest.startsWith(character)) open.parts.push(character + part.charAt(++index));
      else {
        pieces.push(
          ...closed(site, open.quote, open.parts, start + sketch(pieces), rest + after()),
        );
        open = undefined;
      }
    }
  }
  return open ? decline('the query leaves a quote open') : merged(pieces);
}

function closed(site: Site, quote: string, parts: Part[], before: string, rest: string): Piece[] {
  const holes = parts.filter(isHole);
  const isName = quote !== "'" && NAMES_TABLE.test(before);
  if (holes.every(({ node }) => isName && !knownOrigins(site, node).some(isInput)))
    return [quote, ...parts, quote];
  if (IN_LIST.test(before) && /\(\s*$/.test(before) && !/^\s*,/.test(rest))
    decline('the value may be a whole list');
  // A column that is grouped by must be written as it was selected, and `'a' 'b'` is one string.
  const fits =
    ATTACHES.test(before) ||
    (TAKES_PARAMETERS.test(before) &&
      [COMPARISON, IN_ROW, IN_LIST].some((place) => place.test(before)));
  if (!fits || quote === '`' || IN_GROUPING.test(before) || /^\s*['".]/.test(rest)) {
    decline('a parameter may not be allowed where the value stands');
  }
  for (const { node } of holes) assertRaw(site, node, /['"\\]/);
  const text = withoutBreaks(parts).map((part) =>
    isHole(part) ? part : part.replaceAll(quote + quote, quote),
  );
  const breaks = parts.filter((part) => typeof part !== 'string' && !isHole(part)).slice(-1);
  return [
    /\w$/.test(before) ? ' ' : '',
    { quote, parts: text },
    /^\w/.test(rest) ? ' ' : '',
    ...breaks,
  ];
}

/** What the program itself puts in stays as it is, if it can hold no quote and no placeholder. */
function unquoted(site: Site, hole: Hole, before: string, rest: string): Piece {
  const { node, format } = hole;
  const origins = knownOrigins(site, node);
  const column = /([a-z]+)["`]?\s*[=<>!]+\s*$/i.exec(before)?.[1]?.toLowerCase() ?? '';
  const names = lastWords(node);
  const isCompared =
    /[=<>]\s*$/.test(before) && [column, ...names].some((name) => NUMERIC.test(name));
  const isListed = IN_ROW.test(before) && names.some((name) => NUMERIC.test(name));
  const isNumber =
    (isCompared || isListed || COUNTS_ROWS.test(before)) && /^([\s),;]|$)/.test(rest);
  if (/^:.*[df]$/.test(format)) return hole;
  if (!origins.some(isInput)) {
    const isOwn = origins.every(({ kind, text = '' }) =>
      kind === 'other' ? isNumber || NAMES_TABLE.test(before) : /^[\w\s.,*()=<>]*$/.test(text),
    );
    if (isOwn && format === '') return hole;
  }
  if (!isNumber || format !== '')
    decline(`${quoted(node)} may be a name or a piece of SQL, not a value`);
  assertRaw(site, node, /[^\d.-]/);
  return { numeral: hole };
}
