import { constants, setPriority } from 'node:os';

/** Lets the server answer while scans fill every core. */
export function lowerPriority(pid: number): void {
  try {
    setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // The system may refuse it, and the scan is right at any priority.
  }
}
