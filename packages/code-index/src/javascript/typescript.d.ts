// ts-morph bundles one known compiler version, whichever TypeScript the user has installed.
export { SyntaxKind as Kind, ts } from 'ts-morph';
