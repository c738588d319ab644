// Usage: npm run eval -- MANIFEST [OPTIONS]
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ensureInstalled, runNodeOrExit } from './commands.mjs';
import { root } from './workspace.mjs';

const args = process.argv.slice(2);
if (!args.includes('--no-build')) {
  ensureInstalled();
  runNodeOrExit(['tools/build.mjs']);
}

const evals = join(root, 'evals');
const entry = ['main', 'scan-process'].map((name) => [name, join(evals, 'harness', `${name}.ts`)]);
const { compile } = await import('./compile.mjs');
await compile(
  evals,
  {
    entry: Object.fromEntries(entry),
    external: [/^@bug-hunter\//, 'commander', 'zod'],
    tsconfig: join(root, 'tsconfig.base.json'),
  },
  { prune: false },
);

// npm runs a script in the workspace root; paths start from where the user typed the command.
if (process.env.npm_lifecycle_event === 'eval') process.chdir(process.env.INIT_CWD ?? '.');
await import(pathToFileURL(join(evals, 'dist/main.js')).href);
