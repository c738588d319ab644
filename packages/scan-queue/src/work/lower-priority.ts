import { writeFileSync } from 'node:fs';
import { constants, setPriority } from 'node:os';

const { PRIORITY_BELOW_NORMAL } = constants.priority;

/** Lets the server answer while scans fill every core. `pid` must lead a session of its own. */
export function lowerPriority(pid: number): void {
  try {
    setPriority(pid, PRIORITY_BELOW_NORMAL);
    // Linux may share the CPU among sessions first, and each has a priority of its own.
    if (process.platform === 'linux') {
      writeFileSync(`/proc/${pid}/autogroup`, String(PRIORITY_BELOW_NORMAL));
    }
  } catch {
    // The system may lack the feature or refuse it, and the scan is right at any priority.
  }
}
