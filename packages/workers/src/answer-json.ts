/** `JSON.parse` for text from a worker or a model. */
export function parseAnswer(text: string): unknown {
  return JSON.parse(text, refuseDeepNesting());
}

/** Whatever walks the answer later is recursive. */
function refuseDeepNesting(): (key: string, value: unknown) => unknown {
  const depths = new WeakMap<object, number>();
  return (_, value) => {
    if (typeof value !== 'object' || value === null) return value;
    const below = (Object.values(value) as object[]).map((item) => depths.get(item) ?? 0);
    const depth = 1 + below.reduce((a, b) => Math.max(a, b), 0);
    if (depth > 32) throw new Error('it is nested more than 32 deep');
    depths.set(value, depth);
    return value;
  };
}
