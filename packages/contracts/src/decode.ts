import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

export interface DecodedText {
  /** Without the BOM, and with its line endings as they are. */
  text: string;
  encoding: 'utf-8' | 'utf-16le' | 'utf-16be';
  bom: boolean;
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** WHATWG's "decode": UTF-8 unless a BOM says otherwise. Bytes that do not fit become U+FFFD. */
export function decode(bytes: Uint8Array): DecodedText {
  const marked = getBOMEncoding(bytes);
  return { text: legacyHookDecode(bytes), encoding: marked ?? 'utf-8', bom: marked !== null };
}
