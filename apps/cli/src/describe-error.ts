import { BugHunterError } from '@bug-hunter/contracts';
import { printable } from './deliver.js';

/** An expected failure is a message and a hint; a crash keeps its stack. */
export function describeError(error: unknown): string {
  const lines = BugHunterError.is(error)
    ? [`error: ${error.message}`, ...(error.hint === undefined ? [] : [`hint: ${error.hint}`])]
    : [
        'error: Bug Hunter crashed. This is a fault of ours; please report it with the lines below.',
        ...String(error instanceof Error ? (error.stack ?? error) : error).split('\n'),
      ];
  return printable(lines);
}
