import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sha256 } from '@bug-hunter/contracts/internal';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { evidenceKey, openEvidenceCache, type CacheOptions } from '../src/index.js';

const DAY = 86_400_000;
const text = z.string();
const key = (name: string | number) => sha256(String(name));

function setUp(limits: Partial<CacheOptions> = {}) {
  const directory = fs.mkdtempSync(join(tmpdir(), 'evidence-cache-'));
  onTestFinished(() => fs.rmSync(directory, { recursive: true, force: true }));
  const clock = { time: Date.now() };
  const cache = openEvidenceCache({ directory, now: () => (clock.time += 1000), ...limits });
  const fileOf = (name: string) => join(directory, key(name).slice(0, 2), `${key(name)}.json`);
  return { directory, clock, cache, fileOf };
}

describe('keys', () => {
  const sources = ['src/a.js', 'b.js'].map((path) => ({ path, hash: key(path) }));
  const base = { protocolVersion: '1', role: 'hunter', options: { a: 1, b: 2 }, sources };

  it('K1: each part of the descriptor changes the key', () => {
    const changes = [
      {},
      { protocolVersion: '2' },
      { role: 'skeptic' },
      { hypothesis: 'H1' },
      { options: { a: 1, b: 3 } },
      { sources: sources.map(({ path }) => ({ path, hash: key('edited') })) },
      { sources: sources.map(({ path, hash }) => ({ path: `x/${path}`, hash })) },
      { indexHash: key('index') },
      { model: 'm' },
      { promptVersion: '2' },
    ];
    const keys = changes.map((change) => evidenceKey({ ...base, ...change }));
    expect(new Set(keys).size).toBe(changes.length);
  });

  it('K1: order and path spelling do not', () => {
    const respelled = sources.map((s) => ({ ...s, path: `.\\${s.path.replace('/', '\\')}` }));
    const same = { options: { b: 2, a: 1, c: undefined }, sources: respelled.reverse() };
    expect(evidenceKey({ ...base, ...same })).toBe(evidenceKey(base));
  });

  it.each(['/repo/a.js', 'C:\\repo\\a.js', '../a.js'])('K1: refuses the path %s', (path) => {
    const outside = { ...base, sources: [{ path, hash: key('a') }] };
    expect(() => evidenceKey(outside)).toThrow(/sources\[0\]\.path/);
  });

  it('K1: refuses options that JSON would lose', () => {
    expect(() => evidenceKey({ ...base, options: { rules: new Set(['a']) } })).toThrow(/options/);
  });
});

describe('entries', () => {
  it("K3: a hit is given only if it passes the caller's schema", () => {
    const { cache } = setUp();
    expect(cache.set(key('a'), 'facts')).toEqual({ stored: true });
    expect(cache.get(key('a'), text)).toBe('facts');
    expect(cache.get(key('a'), z.number())).toBeUndefined();
    cache.delete(key('a'));
    expect(cache.get(key('a'), text)).toBeUndefined();
    expect(() => cache.get('../a', text)).toThrow(/The key is not valid/);
  });

  it('K2: a cut, edited or misplaced entry is a miss, and prune removes it', () => {
    const { cache, fileOf } = setUp();
    const damaged = ['cut', 'edited', 'misplaced'];
    for (const name of [...damaged, 'good']) cache.set(key(name), 'facts');
    fs.truncateSync(fileOf('cut'), 40);
    const edited = fs.readFileSync(fileOf('edited'), 'utf8').replace('facts', 'fakes');
    fs.writeFileSync(fileOf('edited'), edited);
    fs.copyFileSync(fileOf('good'), fileOf('misplaced'));
    for (const name of damaged) expect(cache.get(key(name), text)).toBeUndefined();
    expect(cache.stats()).toMatchObject({ entries: 4, damaged: 3 });
    expect(cache.prune().removed).toBe(3);
    expect(cache.get(key('good'), text)).toBe('facts');
  });

  it('K2: an entry expires, however often it is used', () => {
    const { cache, clock } = setUp({ maxAgeDays: 2 });
    cache.set(key('a'), 'facts');
    clock.time += DAY;
    expect(cache.get(key('a'), text)).toBe('facts');
    clock.time += DAY;
    expect(cache.get(key('a'), text)).toBeUndefined();
    expect(cache.stats().expired).toBe(1);
    expect(cache.prune().removed).toBe(1);
  });

  it('K2: the limits hold after each write, and the least recently used go first', () => {
    for (const limits of [{ maxEntries: 5 }, { maxBytes: 1500 }]) {
      const { cache } = setUp(limits);
      for (let at = 0; at < 20; at++) {
        cache.set(key(at), 'facts');
        expect(cache.get(key(0), text)).toBe('facts');
        const { entries, bytes } = cache.stats();
        expect(entries).toBeLessThanOrEqual(limits.maxEntries ?? Infinity);
        expect(bytes).toBeLessThanOrEqual(limits.maxBytes ?? Infinity);
      }
      expect(cache.get(key(19), text)).toBe('facts');
    }
    expect(setUp({ maxBytes: 10 }).cache.set(key('a'), 'facts').stored).toBe(false);
  });

  it('clears its own files only, and does not write through a link', () => {
    const { cache, directory, fileOf } = setUp();
    cache.set(key('a'), 'facts');
    const notes = join(fileOf('a'), '..', 'notes.json');
    fs.writeFileSync(notes, '{}');
    fs.mkdirSync(join(directory, 'elsewhere'));
    fs.symlinkSync(join(directory, 'elsewhere'), join(fileOf('b'), '..'), 'junction');
    expect(cache.set(key('b'), 'facts').stored).toBe(false);
    expect(cache.clear().removed).toBe(1);
    expect(fs.existsSync(notes)).toBe(true);
    expect(fs.readdirSync(join(directory, 'elsewhere'))).toEqual([]);
  });

  it('K2: writers that race and are killed leave no torn entry', async () => {
    const { cache, clock, directory } = setUp({ maxEntries: 6 });
    const script = fileURLToPath(new URL('./fixtures/writer.mjs', import.meta.url));
    const writers = ['a', 'b', 'c'].map((letter) => {
      const child = spawn(process.execPath, [script, directory, letter]);
      onTestFinished(() => void child.kill('SIGKILL'));
      const ended = once(child, 'exit');
      return { child, ended, busy: Promise.race([once(child.stdout, 'data'), ended]) };
    });
    await Promise.all(writers.map(({ busy }) => busy));
    for (let look = 0; look < 10; look++) expect(cache.stats().damaged).toBe(0);
    for (const { child, ended } of writers) {
      child.kill('SIGKILL');
      expect(await ended).toEqual([null, 'SIGKILL']);
    }

    expect(cache.stats().damaged).toBe(0);
    const hits = [...'01234567'].flatMap((digit) => cache.get(digit.repeat(64), text) ?? []);
    expect(hits.length).toBeGreaterThan(0);
    for (const hit of hits) expect(hit === hit.charAt(0).repeat(200_000)).toBe(true);
    fs.writeFileSync(join(directory, '00', '.bug-hunter-abcdef.tmp'), 'half');
    clock.time += DAY;
    cache.prune();
    expect(fs.readdirSync(directory, { recursive: true }).join()).not.toContain('.tmp');
  }, 60_000);
});
