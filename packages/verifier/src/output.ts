import { StringDecoder } from 'node:string_decoder';

const CUT: string = '\n[...]\n';

/** At most `limit` bytes, from both ends: compilers say it first, and test runners last. */
export function shorten(text: string, limit: number): string {
  if (Buffer.byteLength(text) <= limit) return text;
  const bytes = Buffer.from(text);
  const head = (length: number): string => new StringDecoder().write(bytes.subarray(0, length));
  if (limit <= CUT.length) return head(limit);
  const half = Math.floor((limit - CUT.length) / 2);
  let start = bytes.length - half;
  // A continuation byte is the middle of a character.
  while (((bytes[start] ?? 0) & 0xc0) === 0x80) start++;
  return head(half) + CUT + bytes.toString('utf8', start);
}
