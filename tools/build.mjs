// Usage: node tools/build.mjs [PACKAGE...]
// The quick build: JavaScript only, with no cache. Several may run at once.
import { basename, join } from 'node:path';
import { compile } from './compile.mjs';
import { findEntries, listPackages, runtimeDependencies, scope } from './workspace.mjs';

/** @param {import('./workspace.mjs').WorkspacePackage} item @param {string} name */
function isNamed({ folder, manifest }, name) {
  return [folder, basename(folder), manifest.name].includes(name.replace(/\/$/, ''));
}

const names = process.argv.slice(2);
const packages = listPackages();
const unknown = names.filter((name) => !packages.some((item) => isNamed(item, name)));
if (unknown.length > 0) {
  const known = packages.map(({ folder }) => basename(folder)).join(', ');
  console.error(`No package is named ${unknown.join(', ')}. Choose from: ${known}.`);
  process.exit(2);
}

for (const item of packages) {
  if (names.length > 0 && !names.some((name) => isNamed(item, name))) continue;
  const { folder, directory, manifest } = item;
  const entry = findEntries(directory);
  if (Object.keys(entry).length === 0) {
    console.error(`skipped ${folder}: src has no index.ts, internal.ts, main.ts or *-worker.ts`);
    continue;
  }
  try {
    const external = [new RegExp(`^${scope}`), /^#/, ...Object.keys(runtimeDependencies(manifest))];
    const tsconfig = join(directory, 'tsconfig.json');
    await compile(directory, { entry, external, tsconfig }, { prune: false });
    console.error(`built   ${folder}`);
  } catch (error) {
    console.error(`FAILED  ${folder}: ${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = 1;
  }
}
