// `import { script, style } from './main.ts?bundled'` gives browser code as text, so that a page's
// source is checked like any other and still ships inside one JavaScript file.
import { resolve } from 'node:path';
import { build } from 'esbuild';

const SUFFIX = /\?bundled$/;

/** @param {string} id @returns {Promise<string>} */
async function moduleOf(id) {
  const { outputFiles } = await build({
    entryPoints: [id.replace(SUFFIX, '')],
    bundle: true,
    minify: true,
    format: 'iife',
    target: 'es2022',
    // A package's "sideEffects": false would drop its style sheets.
    ignoreAnnotations: true,
    outdir: 'unused',
    write: false,
  });
  /** @param {string} extension */
  const text = (extension) =>
    JSON.stringify(outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? '');
  return `export const script = ${text('.js')};\nexport const style = ${text('.css')};\n`;
}

/** @type {import('esbuild').Plugin} */
export const bundledPageForEsbuild = {
  name: 'bundled-page',
  setup(builder) {
    const namespace = 'bundled-page';
    // The output names each module, so the folder travels apart from the path.
    builder.onResolve({ filter: SUFFIX }, ({ path, resolveDir }) => ({
      path,
      namespace,
      pluginData: resolveDir,
    }));
    builder.onLoad({ filter: SUFFIX, namespace }, async ({ path, pluginData }) => ({
      contents: await moduleOf(resolve(pluginData, path)),
    }));
  },
};

/** @type {import('vitest/config').Plugin} */
export const bundledPageForVitest = {
  name: 'bundled-page',
  enforce: 'pre',
  load: (id) => (SUFFIX.test(id) ? moduleOf(id) : undefined),
};
