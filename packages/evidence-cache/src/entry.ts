import { sha256 } from '@bug-hunter/contracts/internal';
import { z } from 'zod';

const entrySchema = z.object({
  schemaVersion: z.literal(1),
  key: z.string(),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  checksum: z.string(),
  value: z.unknown(),
});

export interface Entry {
  key: string;
  createdAt: number;
  expiresAt: number;
  value: unknown;
}

function checksum({ key, createdAt, expiresAt, value }: Entry): string {
  return sha256(JSON.stringify([key, createdAt, expiresAt, value]));
}

export function encodeEntry(entry: Entry): string {
  return `${JSON.stringify({
    schemaVersion: 1,
    key: entry.key,
    createdAt: new Date(entry.createdAt).toISOString(),
    expiresAt: new Date(entry.expiresAt).toISOString(),
    checksum: checksum(entry),
    value: entry.value,
  })}\n`;
}

/** Undefined for anything but an intact entry that was written under `key`. */
export function decodeEntry(text: string, key: string): Entry | undefined {
  try {
    const stored = entrySchema.parse(JSON.parse(text));
    const entry = {
      key,
      createdAt: Date.parse(stored.createdAt),
      expiresAt: Date.parse(stored.expiresAt),
      value: stored.value,
    };
    return stored.key === key && stored.checksum === checksum(entry) ? entry : undefined;
  } catch {
    return undefined;
  }
}
