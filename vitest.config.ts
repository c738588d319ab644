import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { bundledPageForVitest } from './tools/bundled-page.mjs';

const packages = fileURLToPath(new URL('./packages', import.meta.url));

// Nx forces colour on its tasks, and the commands that tests start would inherit that.
delete process.env.FORCE_COLOR;

export default defineConfig({
  plugins: [bundledPageForVitest],
  resolve: {
    alias: [
      { find: /^@bug-hunter\/http$/, replacement: `${packages}/../apps/http/src/index.ts` },
      { find: /^@bug-hunter\/([\w-]+)\/internal$/, replacement: `${packages}/$1/src/internal.ts` },
      { find: /^@bug-hunter\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
    ],
  },
  test: {
    include: ['{packages,apps}/*/test/**/*.test.ts', '{evals,tools}/test/**/*.test.ts'],
    exclude: ['**/fixtures/**', '**/node_modules/**'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
