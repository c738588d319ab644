import { createRequire } from 'node:module';

// An `import` of this large CommonJS package would make Node scan its text twice more. Only the
// declarations beside this file can say that `ts` is both a value and a namespace of types.
export const { ts } = createRequire(import.meta.url)('ts-morph');
