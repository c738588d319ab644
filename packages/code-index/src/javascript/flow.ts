import { createRequire } from 'node:module';
import { runInNewContext } from 'node:vm';

type RemoveTypes = (code: string, options: { all: boolean }) => { toString(): string };

/** The Flow parser is slow. In a larger file, syntax that only Flow has shows as parse errors. */
const MAX_CHARACTERS = 250_000;
/** It also backtracks without bound on nested `a ? (...) : b`, and only a clock can stop it. */
const SPARE_MS = 4000;
const CHARACTERS_PER_MS = 25;

/** The code with spaces in place of its Flow types, or undefined when it cannot be read as Flow. */
export function blankFlowTypes(code: string): string | undefined {
  if (code.length > MAX_CHARACTERS) return undefined;
  const load = createRequire(import.meta.url);
  const removeTypes = load('flow-remove-types') as RemoveTypes;
  const run = (): string => removeTypes(code, { all: true }).toString();
  try {
    const timeout = SPARE_MS + Math.ceil(code.length / CHARACTERS_PER_MS);
    // The script is this fixed call. The scanned code is only ever an argument.
    const plain = runInNewContext('run()', { run }, { timeout }) as string;
    return plain.length === code.length ? plain : undefined;
  } catch (error) {
    // Anything but a syntax error may have stopped the WebAssembly half-way, so start it afresh.
    if (!(error instanceof SyntaxError)) {
      for (const path of Object.keys(load.cache)) {
        if (/[/\\]flow-(?:parser|remove-types)[/\\]/.test(path))
          Reflect.deleteProperty(load.cache, path);
      }
    }
    return undefined;
  }
}
