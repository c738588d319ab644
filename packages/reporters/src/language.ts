const BY_EXTENSION: ReadonlyMap<string, string> = new Map([
  ...['js', 'jsx', 'mjs', 'cjs'].map((name) => [name, 'javascript'] as const),
  ...['ts', 'tsx', 'mts', 'cts', 'vue', 'svelte'].map((name) => [name, 'typescript'] as const),
  ...['py', 'pyi', 'pyw', 'wsgi', 'asgi'].map((name) => [name, 'python'] as const),
  ['go', 'go'],
]);

/** The name by which highlighters know a file's language. */
export function languageOf(file: string): string | undefined {
  return BY_EXTENSION.get(file.slice(file.lastIndexOf('.') + 1).toLowerCase());
}
