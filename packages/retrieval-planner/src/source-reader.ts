import { readFileSync, realpathSync, statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { decode, normalizePath, unlessThrown } from '@bug-hunter/contracts/internal';
import { isOutside } from './graph.js';

const MOST_BYTES: number = 16 * 1024 * 1024;

/** A `readSource` that gives regular files of up to 16 MiB whose real path is inside `root`. */
export function sourceReader(root: string): (path: string) => string | undefined {
  return (path) =>
    unlessThrown(() => {
      const real = realpathSync(resolve(root, path));
      if (isOutside(normalizePath(relative(realpathSync(root), real)))) return undefined;
      const stats = statSync(real);
      if (!stats.isFile() || stats.size > MOST_BYTES) return undefined;
      return decode(readFileSync(real)).text;
    });
}
