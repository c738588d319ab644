/** Computes the answer for a key once, even when the answer is undefined. */
export function remember<K, T>(answers: Map<K, T>, key: K, compute: () => T): T {
  if (!answers.has(key)) answers.set(key, compute());
  return answers.get(key) as T;
}
