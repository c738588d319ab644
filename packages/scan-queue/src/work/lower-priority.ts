import { writeFileSync } from 'node:fs';
import { setPriority } from 'node:os';

/** Lets the server answer while scans fill every core. `pid` leads a session of its own. */
export function lowerPriority(pid: number, niceness: number): void {
  if (niceness === 0) return;
  try {
    setPriority(pid, niceness);
    // Where Linux shares the CPU by session, only the session's own niceness counts.
    if (process.platform === 'linux') writeFileSync(`/proc/${pid}/autogroup`, `${niceness}`);
  } catch {
    // The system may refuse it, and the scan is right at any priority.
  }
}
