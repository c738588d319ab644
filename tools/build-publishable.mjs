// The `build` target and the `prepack` script: builds the package in the current folder as its
// tarball holds it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ensureInstalled } from './commands.mjs';
import { root } from './workspace.mjs';

// A pack in a fresh clone comes here without the build tools.
if (!existsSync(join(root, 'node_modules/tsup'))) ensureInstalled();
const { buildPackage } = await import('./package-build.mjs');
await buildPackage(process.cwd(), { publishable: true });
