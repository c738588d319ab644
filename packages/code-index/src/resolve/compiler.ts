import { createRequire } from 'node:module';
import type { ts } from 'ts-morph';

export type Compiler = typeof ts;

/** Gives the compiler, which is loaded at the first call. Resolving is synchronous, hence `require`. */
export function compilerOnDemand(): () => Compiler {
  let compiler: Compiler | undefined;
  return () => (compiler ??= (createRequire(import.meta.url)('ts-morph') as { ts: Compiler }).ts);
}
