import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { normalizePath } from '@bug-hunter/contracts/internal';
import { findExecutable } from '@bug-hunter/subprocess';
import type { Environment } from '@bug-hunter/subprocess';

/** The arguments that start the program `name`, or undefined when there is no such program. */
export function locateProgram(name: string, cwd: string, env: Environment): string[] | undefined {
  const path = normalizePath(name);
  if (basename(name) !== name || basename(path) !== path) {
    return existsSync(resolve(cwd, path)) ? [resolve(cwd, path)] : undefined;
  }
  const found = findExecutable(name, env);
  if (found !== undefined) return [found];
  // On Windows these two are batch files, which need a shell; the scripts behind them do not.
  if (process.platform !== 'win32' || (name !== 'npm' && name !== 'npx')) return undefined;
  const node = findExecutable('node', env) ?? process.execPath;
  const script = join(dirname(node), 'node_modules', 'npm', 'bin', `${name}-cli.js`);
  return existsSync(script) ? [node, script] : undefined;
}
