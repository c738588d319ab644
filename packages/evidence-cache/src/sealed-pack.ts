import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';

/** The last byte is the version of the format. */
const MAGIC: Buffer = Buffer.from('bug-hunter pack\x01', 'latin1');
const CIPHER = 'aes-256-gcm';
const [NAME, NONCE, TAG] = [16, 12, 16];
/** A name, the minute of the last use, and a length. */
const RECORD_HEAD: number = NAME + 4 + 4;
const MINUTE_MS = 60_000;

export interface SealedEntry {
  usedAt: number;
  sealed: Buffer;
}

/** Both come from the key, and neither reveals it or the other. */
export interface Address {
  name: string;
  secret: Buffer;
}

export function addressOf(key: string): Address {
  // UTF-8 would give all lone surrogates one spelling.
  const digest = createHash('sha512').update(key, 'utf16le').digest();
  return { name: digest.toString('hex', 0, NAME), secret: digest.subarray(32) };
}

export function seal(plain: Buffer, { secret }: Address): Buffer {
  const nonce = randomBytes(NONCE);
  const cipher = createCipheriv(CIPHER, secret, nonce);
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

/** Throws unless these very bytes were sealed for this address. */
export function unseal(sealed: Buffer, { secret }: Address): Buffer {
  const nonce = sealed.subarray(0, NONCE);
  const decipher = createDecipheriv(CIPHER, secret, nonce, { authTagLength: TAG });
  decipher.setAuthTag(sealed.subarray(-TAG));
  const plain = decipher.update(sealed.subarray(NONCE, -TAG));
  decipher.final();
  return plain;
}

export function headerOf(build: string): Buffer {
  return Buffer.concat([MAGIC, createHash('sha256').update(build).digest()]);
}

export function recordBytes({ sealed }: SealedEntry): number {
  return RECORD_HEAD + sealed.length;
}

export function encodePack(header: Buffer, entries: readonly [string, SealedEntry][]): Buffer {
  const records = entries.flatMap(([name, { usedAt, sealed }]) => {
    const head = Buffer.alloc(RECORD_HEAD);
    head.write(name, 'hex');
    head.writeUInt32LE(Math.floor(usedAt / MINUTE_MS) >>> 0, NAME);
    head.writeUInt32LE(sealed.length, NAME + 4);
    return [head, sealed];
  });
  return Buffer.concat([header, ...records]);
}

/** The entries by name, as far as they can be told apart. Damage inside one shows in `unseal`. */
export function decodePack(header: Buffer, pack: Buffer): Map<string, SealedEntry> {
  const entries = new Map<string, SealedEntry>();
  if (!header.equals(pack.subarray(0, header.length))) return entries;
  for (let at = header.length; at + RECORD_HEAD <= pack.length;) {
    const start = at + RECORD_HEAD;
    const end = start + pack.readUInt32LE(at + NAME + 4);
    if (end > pack.length || end < start + NONCE + TAG) break;
    const usedAt = pack.readUInt32LE(at + NAME) * MINUTE_MS;
    entries.set(pack.toString('hex', at, at + NAME), { usedAt, sealed: pack.subarray(start, end) });
    at = end;
  }
  return entries;
}
