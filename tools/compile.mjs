import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join, parse } from 'node:path';
import { build } from 'tsup';
import { bundledPageForEsbuild } from './bundled-page.mjs';

/**
 * Runs tsup beside `dist` and then renames each file into it, entries last, so that a process
 * which loads `dist` meanwhile never sees half a file or an entry without its chunks.
 * @param {string} directory
 * @param {import('tsup').Options & { entry: Record<string, string> }} options
 * @param {{ prune: boolean }} mode `prune` removes what earlier builds left in `dist`.
 * @returns {Promise<void>}
 */
export async function compile(directory, options, { prune }) {
  const dist = join(directory, 'dist');
  mkdirSync(dist, { recursive: true });
  const staging = mkdtempSync(join(directory, '.dist-'));
  try {
    await build({
      config: false,
      silent: true,
      format: 'esm',
      platform: 'node',
      target: 'node20',
      removeNodeProtocol: false,
      outDir: staging,
      ...options,
      esbuildPlugins: [bundledPageForEsbuild, ...(options.esbuildPlugins ?? [])],
    });
    /** @param {string} file */
    const rank = (file) => Number(Object.hasOwn(options.entry, parse(file).name));
    const files = readdirSync(staging).sort((a, b) => rank(a) - rank(b));
    for (const file of files) renameSync(join(staging, file), join(dist, file));
    if (!prune) return;
    for (const stale of readdirSync(dist).filter((file) => !files.includes(file))) {
      rmSync(join(dist, stale), { recursive: true, force: true });
    }
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
