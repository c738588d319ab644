// Usage: npm run fuzz -- [FOLDER...] [OPTIONS]
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { root } from './workspace.mjs';

const outdir = join(root, 'evals/dist/fuzz');
// The paths of tsconfig.json lead to our packages' source, so a fix is tried without a build.
await build({
  entryPoints: ['main', 'examine-worker'].map((name) => join(root, `evals/fuzz/${name}.ts`)),
  outdir,
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
});

// npm runs a script in the workspace root; paths start from where the user typed the command.
if (process.env.npm_lifecycle_event === 'fuzz') process.chdir(process.env.INIT_CWD ?? '.');
await import(pathToFileURL(join(outdir, 'main.js')).href);
