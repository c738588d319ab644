export interface TokenCounter {
  /** The number of o200k_base tokens. Special tokens count as plain text. */
  count(text: string): number;
  /** Frees the tokeniser's memory, which the garbage collector cannot see. */
  close(): void;
}

/** tiktoken takes quadratic time in the length of one piece. */
const SLICE = /[^]{1,512}/gu;
const MAX_REMEMBERED = 500_000;

/** o200k_base cuts text into these pieces, and no token spans two of them. */
function piecePattern(
  upper: string,
  lower: string,
  letter: string,
  digit: string,
  flags: string,
): RegExp {
  const lead = `[^\\r\\n${letter}${digit}]?`;
  const suffix = "(?:'(?:[sStTmMdD]|[rRvV][eE]|[lL][lL]))?";
  const alternatives = [
    `${lead}[${upper}]*[${lower}]+${suffix}`,
    `${lead}[${upper}]+[${lower}]*${suffix}`,
    `[${digit}]{1,3}`,
    ` ?[^\\s${letter}${digit}]+[\\r\\n/]*`,
    '\\s*[\\r\\n]+',
    '\\s+(?!\\S)',
    '\\s+',
  ];
  return new RegExp(alternatives.join('|'), flags);
}

/** Code repeats the same few pieces, so tiktoken is asked about each distinct piece only once. */
export async function createTokenCounter(): Promise<TokenCounter> {
  const { get_encoding: getEncoding } = await import('tiktoken');
  const encoder = getEncoding('o200k_base');
  const caseless = '\\p{Lm}\\p{Lo}\\p{M}';
  const anyPiece = piecePattern(
    `\\p{Lu}\\p{Lt}${caseless}`,
    `\\p{Ll}${caseless}`,
    '\\p{L}',
    '\\p{N}',
    'gu',
  );
  const asciiPiece = piecePattern('A-Z', 'a-z', 'A-Za-z', '0-9', 'g');
  const remembered = new Map<string, number>();

  const countSlice = (slice: string): number => {
    let tokens = remembered.get(slice);
    if (tokens === undefined) {
      tokens = encoder.encode_ordinary(slice).length;
      if (remembered.size >= MAX_REMEMBERED) remembered.clear();
      // V8 keeps a whole file alive for a long substring of it, so the key is a copy.
      remembered.set(slice.length < 13 ? slice : structuredClone(slice), tokens);
    }
    return tokens;
  };

  return {
    count(text: string): number {
      const ascii = Buffer.byteLength(text) === text.length;
      let tokens = 0;
      for (const piece of text.match(ascii ? asciiPiece : anyPiece) ?? []) {
        if (piece.length === 1 && piece.charCodeAt(0) < 128) tokens++;
        else if (piece.length <= 512) tokens += countSlice(piece);
        else for (const slice of piece.match(SLICE) ?? []) tokens += countSlice(slice);
      }
      return tokens;
    },
    close: (): void => encoder.free(),
  };
}
