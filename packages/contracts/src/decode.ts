import { isUtf8 } from 'node:buffer';

export interface DecodedText {
  /** Without the BOM, and with its line endings as they are. */
  text: string;
  encoding: 'utf-8' | 'utf-16le' | 'utf-16be' | 'latin1';
  bom: boolean;
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** Never fails: bytes that are neither UTF-8 nor UTF-16 are read as Latin-1. */
export function decode(bytes: Uint8Array): DecodedText {
  const buffer = asBuffer(bytes);
  const [first, second, third] = buffer;
  if (first === 0xef && second === 0xbb && third === 0xbf) {
    return { text: buffer.toString('utf8', 3), encoding: 'utf-8', bom: true };
  }
  if (first === 0xff && second === 0xfe) return decodeUtf16(buffer, 'utf-16le', true);
  if (first === 0xfe && second === 0xff) return decodeUtf16(buffer, 'utf-16be', true);
  const wide = guessUtf16(buffer.subarray(0, 1024));
  if (wide) return decodeUtf16(buffer, wide, false);
  return isUtf8(buffer)
    ? { text: buffer.toString('utf8'), encoding: 'utf-8', bom: false }
    : { text: buffer.toString('latin1'), encoding: 'latin1', bom: false };
}

function decodeUtf16(buffer: Buffer, encoding: 'utf-16le' | 'utf-16be', bom: boolean): DecodedText {
  const units = Buffer.from(buffer.subarray(bom ? 2 : 0, buffer.length - (buffer.length % 2)));
  if (encoding === 'utf-16be') units.swap16();
  return { text: units.toString('utf16le'), encoding, bom };
}

/** Code is mostly ASCII, so in UTF-16 every other byte is zero. */
function guessUtf16(head: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  if (head.length < 4 || !head.includes(0)) return undefined;
  let even = 0;
  let odd = 0;
  for (const [offset, byte] of head.entries()) {
    if (byte === 0 && offset % 2 === 0) even++;
    else if (byte === 0) odd++;
  }
  if (odd > head.length / 4 && even < odd / 10) return 'utf-16le';
  if (even > head.length / 4 && odd < even / 10) return 'utf-16be';
  return undefined;
}
