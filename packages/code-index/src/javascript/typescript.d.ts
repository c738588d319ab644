// ts-morph bundles one known compiler version, whichever TypeScript the user has installed.
export { ts } from 'ts-morph';
