import { describe, expect, it } from 'vitest';
import { WrittenSecrets } from '../src/stages/written-secrets.js';

const LINE = "const password = 'k3Jx9-Qm2vTz81';\n";
const PADDING = 'count += 1;\n'.repeat(50_000);

function secretsOf(texts, entries = new Map(), threads = 1) {
  const cache = { get: (key) => entries.get(key), set: (key, value) => entries.set(key, value) };
  const files = Object.entries(texts).map(([path, text]) => [
    path,
    { path, key: text, result: { text } },
  ]);
  return new WrittenSecrets(cache, new Map(files), threads);
}

describe('the written secrets', () => {
  const large = { 'a.js': LINE + PADDING, 'b.js': PADDING + LINE };

  it('are the same from a second thread, which has cached them before anyone asks', async () => {
    const entries = new Map();
    expect(await secretsOf(large, entries, 2).searchDuring(async () => 'done')).toBe('done');
    const { places } = secretsOf(large);
    expect(places.map(({ file }) => file)).toEqual(['a.js', 'b.js']);
    expect([...entries.values()]).toEqual([places]);
  });

  it('are not searched ahead with one thread', async () => {
    const entries = new Map();
    await secretsOf(large, entries, 1).searchDuring(async () => 'done');
    expect(entries.size).toBe(0);
  });

  it('are searched again after an edit', () => {
    const entries = new Map();
    expect(secretsOf({ 'a.js': 'let a;' }, entries).places).toEqual([]);
    expect(secretsOf({ 'a.js': LINE }, entries).places).toHaveLength(1);
  });
});
