/** Takes a parameter as frameworks write it too: `:id`, `<int:id>` and `[id]`. */
export function withPlainParameters(path: string): string {
  return path.replace(/\/(?::(\w+)|<(?:\w+:)?(\w+)>|\[(\w+)\])/g, '/{$1$2$3}');
}

/** A path without its case, the names of its parameters and its last slash. */
export function pathShape(path: string): string {
  return withPlainParameters(path)
    .replace(/\{[^{}/]*\}/g, '{}')
    .replace(/(?<=.)\/$/, '')
    .toLowerCase();
}
