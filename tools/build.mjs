// Usage: node tools/build.mjs [PACKAGE...]
// The quick build: JavaScript only, with no cache. Several may run at once.
import { basename } from 'node:path';
import { buildPackage } from './package-build.mjs';
import { findEntries, listPackages } from './workspace.mjs';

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

const built = [];
for (const item of packages) {
  if (names.length > 0 && !names.some((name) => isNamed(item, name))) continue;
  const { folder, directory } = item;
  if (Object.keys(findEntries(directory)).length === 0) {
    console.error(`Skipped ${folder}: src has no index.ts, internal.ts, main.ts or *-worker.ts`);
    continue;
  }
  try {
    await buildPackage(directory, { publishable: false });
    built.push(basename(folder));
  } catch (error) {
    console.error(`FAILED ${folder}: ${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = 1;
  }
}
if (built.length > 0) console.error(`Built ${built.join(', ')}`);
