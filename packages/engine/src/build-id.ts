import { createHash, type Hash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const OURS = '@bug-hunter/';

/**
 * A digest of the code that is running: Node's version, the built files of our packages, and the
 * manifests of the libraries that they use. A version number would outlast a change to the code.
 */
export function buildId(): string {
  const hash = createHash('sha256').update(`${process.version} ${process.arch}`);
  addPackage(hash, dirname(fileURLToPath(import.meta.url)), new Set());
  return hash.digest('hex');
}

function addPackage(hash: Hash, built: string, seen: Set<string>): void {
  for (const name of readdirSync(built).sort()) {
    if (/\.[cm]?js$/.test(name)) hash.update(readFileSync(join(built, name)));
  }
  const manifest = join(built, '..', 'package.json');
  const { dependencies = {}, devDependencies = {} } = JSON.parse(
    readFileSync(manifest, 'utf8'),
  ) as Record<string, object | undefined>;
  // A quick build in the checkout imports the packages of ours that a tarball inlines.
  const ours = Object.keys(devDependencies).filter((name) => name.startsWith(OURS));
  const { resolve } = createRequire(manifest);
  for (const name of [...Object.keys(dependencies), ...ours]) {
    // `exports` may hide a manifest from `resolve` itself.
    const found = resolve
      .paths(name)
      ?.map((folder) => join(folder, name, 'package.json'))
      .find((path) => existsSync(path));
    if (found === undefined || seen.has(found)) continue;
    seen.add(found);
    if (name.startsWith(OURS)) addPackage(hash, join(realpathSync(dirname(found)), 'dist'), seen);
    else hash.update(readFileSync(found));
  }
}
