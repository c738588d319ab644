import { setPriority } from 'node:os';

/** Lets the server answer while scans fill every core. */
export function lowerPriority(pid: number, niceness: number): void {
  try {
    if (niceness > 0) setPriority(pid, niceness);
  } catch {
    // The system may refuse it, and the scan is right at any priority.
  }
}
