import { posix } from 'node:path';

/**
 * A path from an input file in our spelling: `/` for `\`, and no `.` or needless `..` segment.
 * It may still be absolute or lead outside the repository.
 */
export function normalizePath(path: string): string {
  return path === '' ? path : posix.normalize(path.replaceAll('\\', '/'));
}
