import { writeFileSync } from 'node:fs';
import { setPriority } from 'node:os';

/** Lets the server answer while scans fill every core. `pid` must lead a session of its own. */
export function lowerPriority(pid: number, niceness: number): void {
  if (niceness === 0) return;
  try {
    setPriority(pid, niceness);
    // Linux may share the CPU among sessions first, and each has a priority of its own.
    if (process.platform === 'linux') {
      writeFileSync(`/proc/${pid}/autogroup`, String(niceness));
    }
  } catch {
    // The system may lack the feature or refuse it, and the scan is right at any priority.
  }
}
