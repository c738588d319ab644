import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { memoized, remember } from '@bug-hunter/contracts/internal';
import type * as TreeSitter from 'web-tree-sitter';

/** A loaded grammar. Neither it nor what it makes may be kept past `withGrammar`. */
export interface Grammar {
  parser: TreeSitter.Parser;
  /** Compiles a query once. */
  query(source: string): TreeSitter.Query;
}

/** One instance of tree-sitter's WebAssembly, with the grammars that were linked into it. */
interface Runtime {
  library: Promise<typeof TreeSitter>;
  grammars: Map<string, Promise<Grammar>>;
}

// Node's type definitions leave this global out.
declare const WebAssembly: {
  compile(bytes: Uint8Array): Promise<object>;
  Memory: new (pages: { initial: number; maximum: number }) => object;
};

/** 32 to 512 MiB. Ambiguous code, such as `a<a<a<...`, would otherwise take 2 GiB. */
const MEMORY_PAGES = { initial: 512, maximum: 8192 };

type WithGrammar = <T>(name: string, use: (grammar: Grammar) => T) => Promise<T>;

/** The library keeps its instance in a module variable, so a new one needs a new copy of the module. */
async function loadLibrary(): Promise<typeof TreeSitter> {
  const load = createRequire(import.meta.url);
  const file = load.resolve('web-tree-sitter');
  const cached = load.cache[file];
  Reflect.deleteProperty(load.cache, file);
  const library = load(file) as typeof TreeSitter;
  if (cached) load.cache[file] = cached;
  else Reflect.deleteProperty(load.cache, file);
  const silent = (): void => undefined;
  await library.Parser.init({
    print: silent,
    printErr: silent,
    wasmMemory: new WebAssembly.Memory(MEMORY_PAGES),
    onAbort: (): never => {
      throw new RangeError('over the memory limit');
    },
  });
  return library;
}

async function loadGrammar(runtime: Runtime, name: string): Promise<Grammar> {
  const { Language, Parser, Query } = await runtime.library;
  const file = createRequire(import.meta.url).resolve(
    `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`,
  );
  // Linking is synchronous, so two grammars that load at once cannot interleave.
  const language = Language.loadSync(await WebAssembly.compile(await readFile(file)));
  return {
    parser: new Parser().setLanguage(language),
    query: memoized((source: string) => new Query(language, source)),
  };
}

function createLoader(): WithGrammar {
  let current: Runtime | undefined;
  return async (name, use) => {
    for (;;) {
      const runtime = (current ??= { library: loadLibrary(), grammars: new Map() });
      try {
        const grammar = await remember(runtime.grammars, name, () => loadGrammar(runtime, name));
        if (runtime === current) return use(grammar);
      } catch (error) {
        // A trap or a stack overflow leaves the instance's memory in an unknown state.
        if (runtime === current) current = undefined;
        throw error;
      }
    }
  };
}

/**
 * Runs `use` with a grammar of @vscode/tree-sitter-wasm, which loads on first use. What is kept
 * between calls is only a cache: after any throw, the next call starts from a new instance.
 */
export const withGrammar: WithGrammar = createLoader();
