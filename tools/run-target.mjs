// Usage: node tools/run-target.mjs TARGET [OPTIONS OF nx run-many]
import { createRequire } from 'node:module';
import { ensureInstalled, runNode } from './commands.mjs';

ensureInstalled();
const nx = createRequire(import.meta.url).resolve('nx/bin/nx.js');
process.exitCode = runNode([
  nx,
  'run-many',
  '--output-style=static',
  '-t',
  ...process.argv.slice(2),
]);
