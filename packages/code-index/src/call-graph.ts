export interface CallLinks {
  /** The imported files that define a name which this file calls. */
  callees: string[];
  /** Called names that neither this file nor its imports define. */
  unresolvedCalls: string[];
}

interface Caller {
  symbols: readonly { name: string }[];
  calls: readonly string[];
  dependencies: readonly string[];
}

/** Links by name along direct imports: a guide for retrieval, never evidence. */
export function linkCalls(files: ReadonlyMap<string, Caller>): Map<string, CallLinks> {
  const defined = new Map(
    [...files].map(([path, file]) => [path, new Set(file.symbols.map((symbol) => symbol.name))]),
  );
  const graph = new Map<string, CallLinks>();
  for (const [path, { calls, dependencies }] of files) {
    const unresolved = new Set(calls.filter((name) => !defined.get(path)?.has(name)));
    const callees = dependencies.filter((dependency) => {
      const names = defined.get(dependency);
      const called = calls.filter((name) => names?.has(name));
      for (const name of called) unresolved.delete(name);
      return called.length > 0;
    });
    graph.set(path, { callees, unresolvedCalls: [...unresolved] });
  }
  return graph;
}
