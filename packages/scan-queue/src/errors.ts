import { BugHunterError } from '@bug-hunter/contracts';
import type { QueueErrorCode } from './api.js';
import type { ScanFailure } from './scan.js';

const MOST_MESSAGE_CHARACTERS = 2000;

export function refusal(code: QueueErrorCode, message: string, hint: string): BugHunterError {
  return new BugHunterError(code, message, { hint });
}

export function notFound(): BugHunterError {
  return refusal('scan-not-found', 'There is no scan with this id.', 'It may have been deleted.');
}

export function notEnded(): BugHunterError {
  return refusal('scan-not-ended', 'The scan has not ended.', 'Wait for it, or cancel it.');
}

export function queueFull(most: number): BugHunterError {
  return refusal('queue-full', `The queue is full: it holds at most ${most}.`, 'Try again later.');
}

export function newerStore(found: unknown, known: number): BugHunterError {
  const message = `The store has version ${String(found)}, and this Bug Hunter knows ${known}.`;
  return new BugHunterError('store-too-new', message, { hint: 'Upgrade Bug Hunter.' });
}

export function isUnavailable(error: unknown): boolean {
  return BugHunterError.is(error) && error.code === 'store-unavailable';
}

export function failureOf(error: unknown): ScanFailure {
  const said = error instanceof Error ? error.message : String(error);
  const message = said.slice(0, MOST_MESSAGE_CHARACTERS);
  return BugHunterError.is(error)
    ? { code: error.code, message, hint: error.hint }
    : { code: 'internal-error', message };
}
