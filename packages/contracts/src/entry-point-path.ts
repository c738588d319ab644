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

/** Whether the text is the parts in their order, with anything between them. */
export function consistsOf(text: string, [first = '', ...parts]: readonly string[]): boolean {
  const last = parts.pop();
  if (last === undefined) return text === first;
  let from = first.length;
  const hasAll = parts.every((part) => {
    const at = text.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
  return hasAll && text.startsWith(first) && text.slice(from).endsWith(last);
}
