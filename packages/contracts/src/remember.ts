/** Computes the answer for a key once, even when the answer is undefined. */
export function remember<K, T>(answers: Map<K, T>, key: K, compute: () => T): T {
  if (!answers.has(key)) answers.set(key, compute());
  return answers.get(key) as T;
}

/** The same function, which keeps its answer for each argument. */
export function memoized<K = void, T = unknown>(compute: (key: K) => T): (key: K) => T {
  const answers = new Map<K, T>();
  return (key) => {
    let answer = answers.get(key);
    if (answer === undefined && !answers.has(key)) answers.set(key, (answer = compute(key)));
    return answer as T;
  };
}
