import type { SourceText, Span } from './source-text.js';

const BEGIN = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const LONGEST_KEY = 20_000;
/** An escaped line break or a header of the block, which stay; or else a piece of the body. */
const PIECE =
  /\\{1,4}[rn]|\b(?:Proc-Type|DEK-Info|Version|Comment):[^\r\n\\"']*|((?:[A-Za-z\d/]|\+(?! ))[A-Za-z\d+/=]*)/g;
const BETWEEN_LINES = /^[\s"'`+,.#*\\]*$/;
const WHOLE_LINE = 40;

/** The body of each private key, however the code wraps, joins or appends its lines. */
export function privateKeys(source: SourceText): Span[] {
  const { text } = source;
  const begins = [...text.matchAll(BEGIN)];
  return begins.flatMap(({ 0: header, index }, nth) => {
    const from = index + header.length;
    const rest = text.slice(from, Math.min(from + LONGEST_KEY, begins[nth + 1]?.index ?? Infinity));
    const end = rest.indexOf('-----END');
    const body = end < 0 ? rest : rest.slice(0, end);
    const isInText = source.isText(index);
    const spans: Span[] = [];
    let [passed, follows] = [0, true];
    for (const { 0: all, 1: piece, index: at } of body.matchAll(PIECE)) {
      follows &&= BETWEEN_LINES.test(body.slice(passed, at));
      passed = at + all.length;
      if (piece === undefined || /^(?:[bru]|\/\/|\+)$/.test(piece)) continue;
      // Code that only names the header has no body: its words are short, or outside the strings.
      const isText = !isInText || source.isText(from + at);
      const isBody =
        piece.length >= WHOLE_LINE ||
        (isText && (spans.length > 0 ? follows || end >= 0 : follows && /^.+[A-Z\d]/.test(piece)));
      if (isBody) spans.push({ start: from + at, end: from + at + piece.length });
      else follows = false;
    }
    return spans;
  });
}
