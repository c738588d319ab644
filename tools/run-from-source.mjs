import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { root } from './workspace.mjs';

/**
 * Runs a program of `evals` without a build: the paths of tsconfig.json lead to our packages' source.
 * @param {string} script Its npm script.
 * @param {string} entry
 * @returns {Promise<void>}
 */
export async function runFromSource(script, entry) {
  // The bundle lies as deep as its source, so the same relative path leads to the same files.
  const outfile = join(root, `evals/dist/${script}.js`);
  await build({
    entryPoints: [join(root, entry)],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  });

  // npm runs a script in the workspace root; paths start from where the user typed the command.
  if (process.env.npm_lifecycle_event === script) process.chdir(process.env.INIT_CWD ?? '.');
  await import(pathToFileURL(outfile).href);
}
