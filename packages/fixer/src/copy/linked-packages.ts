import { existsSync, lstatSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { contains } from '@bug-hunter/subprocess';

const NEEDS = ['dependencies', 'optionalDependencies', 'peerDependencies'];
const PACKAGE_NAME = /^(@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*$/;
const PACKAGE_AROUND = /^.*[/\\]node_modules[/\\](@[^/\\]+[/\\])?[^/\\.][^/\\]*(?=[/\\])/;

/**
 * What must be copied for a dependency's link to `target` to work: that file or package, and the
 * packages that it would find above itself. Nothing for any other folder, which may be a whole disk.
 */
export function linkedPackages(target: string, root: string): string[] {
  const found = statSync(target, { throwIfNoEntry: false });
  if (found === undefined || contains(target, root)) return [];
  if (found.isFile()) {
    const owner = PACKAGE_AROUND.exec(target)?.[0];
    return [target, ...(owner === undefined ? [] : linkedPackages(owner, root))];
  }
  const isScope = found.isDirectory() && basename(target).startsWith('@');
  if (!isScope && !existsSync(join(target, 'package.json'))) return [];
  const all = new Set(isScope ? readdirSync(target).map((name) => join(target, name)) : [target]);
  for (const folder of all) {
    // What a link leads to is brought in when the link is laid out.
    if (lstatSync(folder).isSymbolicLink()) continue;
    for (const name of neededBy(folder)) {
      const place = installed(name, folder);
      if (place !== undefined) all.add(place);
    }
  }
  return [...all];
}

function neededBy(folder: string): string[] {
  try {
    const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const names = NEEDS.flatMap((field) => Object.keys(manifest[field] ?? {}));
    return names.filter((name) => PACKAGE_NAME.test(name));
  } catch {
    return [];
  }
}

function installed(name: string, from: string): string | undefined {
  const place = join(from, 'node_modules', name);
  if (existsSync(place)) return place;
  return dirname(from) === from ? undefined : installed(name, dirname(from));
}
