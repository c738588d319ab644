import type { ReadFailure, ReadResult } from '@bug-hunter/contracts/internal';

export type Unread = Extract<ReadResult, { ok: false }>;

export const MAX_READ_BYTES: number = 16 * 1024 * 1024;

export function unread(reason: ReadFailure, detail: string): Unread {
  return { ok: false, reason, detail };
}

export const notListed = (): Unread => unread('missing', 'no such file in the repository');
export const notAFile = (): Unread => unread('unreadable', 'it is not a regular file');
export const escapes = (): Unread => unread('escapes-root', 'it leads outside the repository');

export function tooLarge(size: number, limit: number): Unread {
  const format = (bytes: number): string => String(bytes).replace(/\B(?=(\d{3})+$)/g, ',');
  return unread('too-large', `${format(size)} bytes; the limit is ${format(limit)}`);
}
