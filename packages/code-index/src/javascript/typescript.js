import { createRequire } from 'node:module';

// Loading the compiler takes long, so it waits for the first use of a member. An `import` would
// also make Node scan the text of this large CommonJS package twice more. Only the declarations
// beside this file can say that `ts` is both a value and a namespace of types.
export let ts = new Proxy({}, { get: (_, name) => load()[name] });
export let Kind = new Proxy({}, { get: (_, name) => load().SyntaxKind[name] });

function load() {
  ({ ts, SyntaxKind: Kind } = createRequire(import.meta.url)('ts-morph'));
  return ts;
}
