import type { Resolution } from '../../resolve/resolution.js';

/** The first version of a Python library in which a default is safe. */
export type Fix = readonly [library: string, major: number, minor: number];

/** False where the project asks for a version that has the fix. */
export function mayLack({ versions }: Resolution, node: number, fix: Fix): boolean {
  return versions.allowsBefore(node, ...fix) !== false;
}

/** What stays to be asked where the project names no version. */
export function versionQuestion(
  { versions }: Resolution,
  node: number,
  fix: Fix,
): string | undefined {
  const [library, major, minor] = fix;
  return versions.allowsBefore(node, ...fix) === undefined
    ? `Is the installed ${library} older than ${major}.${minor}?`
    : undefined;
}
