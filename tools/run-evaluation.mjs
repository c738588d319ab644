import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ensureInstalled, runNodeOrExit } from './commands.mjs';
import { root } from './workspace.mjs';

/**
 * Builds the packages unless `--no-build` is given, then compiles a program of `evals` and runs it.
 * @param {{ script: string, folder: string, entries: string[], builds: string[] }} program
 *   `script` is its npm script, and the first of `entries` is the one to run.
 * @returns {Promise<void>}
 */
export async function runEvaluation({ script, folder, entries, builds }) {
  if (!process.argv.includes('--no-build')) {
    ensureInstalled();
    for (const build of builds) runNodeOrExit([build]);
  }

  const evals = join(root, 'evals');
  const entry = entries.map((name) => [name, join(evals, folder, `${name}.ts`)]);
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
  if (process.env.npm_lifecycle_event === script) process.chdir(process.env.INIT_CWD ?? '.');
  await import(pathToFileURL(join(evals, 'dist', `${entries[0]}.js`)).href);
}
