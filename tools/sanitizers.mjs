// Usage: npm run sanitizers -- [OPTIONS]
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { root } from './workspace.mjs';

// The paths of tsconfig.json lead to our packages' source, so a row is tried without a build.
// The bundle lies as deep as its source, so the same relative path leads to the probes' files.
const outfile = join(root, 'evals/dist/sanitizers.js');
await build({
  entryPoints: [join(root, 'evals/sanitizers/main.ts')],
  outfile,
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
});

// npm runs a script in the workspace root; paths start from where the user typed the command.
if (process.env.npm_lifecycle_event === 'sanitizers') process.chdir(process.env.INIT_CWD ?? '.');
await import(pathToFileURL(outfile).href);
