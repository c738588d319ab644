// npm runs this after an install in the checkout, before a pack, and in its clone of a Git URL.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ensureInstalled, runNodeOrExit } from './commands.mjs';
import { root } from './workspace.mjs';

// A global install from Git, or a pack in a fresh clone, comes here without the build tools.
if (!existsSync(join(root, 'node_modules/tsup'))) ensureInstalled();
runNodeOrExit(['tools/build.mjs']);
runNodeOrExit(['tools/bundle.mjs']);
