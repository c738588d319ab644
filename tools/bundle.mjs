import { buildBundle } from './package-build.mjs';

await buildBundle();
