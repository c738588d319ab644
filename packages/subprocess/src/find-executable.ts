import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join, relative, sep } from 'node:path';

export type Environment = Readonly<Record<string, string | undefined>>;

const WINDOWS: boolean = process.platform === 'win32';

/**
 * Looks a program up in the absolute folders of `env.PATH`, and never in the current folder.
 * A program that lies in `outside`, or is reached through it, is passed over.
 */
export function findExecutable(
  name: string,
  env: Environment,
  outside?: string,
): string | undefined {
  const key = WINDOWS ? Object.keys(env).find((other) => /^path$/i.test(other)) : 'PATH';
  const search = env[key ?? 'PATH'] ?? (WINDOWS ? '' : '/usr/local/bin:/usr/bin:/bin');
  // Batch files are left out, because only a shell can run them.
  const names = WINDOWS && !/\.(exe|com)$/i.test(name) ? [`${name}.exe`, `${name}.com`] : [name];
  for (const entry of search.split(delimiter)) {
    const folder = WINDOWS ? entry.replaceAll('"', '') : entry;
    if (!isAbsolute(folder)) continue;
    const found = names.map((file) => join(folder, file)).find(isProgram);
    if (found === undefined) continue;
    if (outside === undefined) return found;
    const avoided = realpathSync.native(outside);
    const routes = [folder, realpathSync.native(folder), realpathSync.native(found)];
    if (!routes.some((route) => contains(avoided, route))) return found;
  }
  return undefined;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Whether the absolute `path` is `folder` or lies in it, going by the names alone. */
export function contains(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== '..' && !isAbsolute(route);
}
