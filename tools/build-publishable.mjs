// The `build` target: builds the package in the current folder, with its types.
import { buildPackage } from './package-build.mjs';

await buildPackage(process.cwd(), { publishable: true });
